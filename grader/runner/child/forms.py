"""The standard library's values, and numpy's and pandas's, as plain data and back.

A form is a tag and plain data. A type is known by its name, so that nothing is imported before it is met.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

MOST_PARTS = 50_000

Form = tuple[str, Any]  # with no tag, the data stands for the value itself

# Each is given the library's own class, whose methods a subclass cannot replace, and the value.
_STANDARD: dict[tuple[str, str], Callable[[Any, Any], object]] = {
    ("builtins", "complex"): lambda base, value: [base.real.__get__(value), base.imag.__get__(value)],
    ("builtins", "range"): lambda base, value: [value.start, value.stop, value.step],
    ("builtins", "bytearray"): lambda base, value: base.hex(value),
    ("collections", "deque"): lambda base, value: [list(base.__iter__(value)), base.maxlen.__get__(value)],
    ("datetime", "datetime"): lambda base, value: base.isoformat(value),
    ("datetime", "date"): lambda base, value: base.isoformat(value),
    ("datetime", "time"): lambda base, value: base.isoformat(value),
    ("datetime", "timedelta"): lambda base, value: base.__reduce__(value)[1],
    ("decimal", "Decimal"): lambda base, value: base.__str__(value),
    ("fractions", "Fraction"): lambda base, value: base.as_integer_ratio(value),
}
STANDARD_MAKERS: dict[str, Callable[[Any], object]] = {
    "complex": lambda parts: complex(*parts),
    "range": lambda parts: range(*parts),
    "bytearray": bytearray.fromhex,
    "deque": lambda parts: import_module("collections").deque(*parts),
    "datetime": lambda text: import_module("datetime").datetime.fromisoformat(text),
    "date": lambda text: import_module("datetime").date.fromisoformat(text),
    "time": lambda text: import_module("datetime").time.fromisoformat(text),
    "timedelta": lambda parts: import_module("datetime").timedelta(*parts),
    "Decimal": lambda text: import_module("decimal").Decimal(text),
    "Fraction": lambda parts: import_module("fractions").Fraction(*map(int.__int__, parts)),
    "Counter": lambda pairs: import_module("collections").Counter(pairs),
    "OrderedDict": lambda pairs: import_module("collections").OrderedDict(pairs),
    "defaultdict": lambda parts: import_module("collections").defaultdict(_FACTORIES[parts[0]], parts[1]),
}
_FACTORIES: dict[str, type] = {kind.__name__: kind for kind in (int, float, str, list, set, dict)}


def form_of(value: Any, is_argument: bool) -> Form | None:
    """Returns None for a type that is not known here. As a result, any kind of dictionary is a dictionary."""
    kind = type(value)
    bases = {(str(base.__module__).partition(".")[0], base.__name__): base for base in kind.__mro__}
    if ("enum", "Enum") in bases:
        is_mixed = issubclass(kind, (int, str))
        return "enum", [kind.__name__, kind.__module__, value._name_, value._value_, is_mixed]
    if issubclass(kind, tuple) and isinstance(fields := getattr(kind, "_fields", None), tuple):
        return "namedtuple", [kind.__name__, kind.__module__, fields, list(tuple.__iter__(value))]
    if ("numpy", "ndarray") in bases or ("numpy", "generic") in bases:
        return _numpy_form(value, is_argument)
    if any(module == "pandas" for module, _ in bases) and (form := _pandas_form(value, is_argument)):
        return form
    for key, base in bases.items():
        if key in _STANDARD:
            return key[1], _STANDARD[key](base, value)
    if is_argument and kind.__module__ == "collections" and issubclass(kind, dict):
        if kind.__name__ != "defaultdict":
            return kind.__name__, dict(value)
        if value.default_factory not in _FACTORIES.values():
            return "opaque", kind.__name__
        return "defaultdict", [value.default_factory.__name__, dict(value)]
    return None


def _numpy_form(value: Any, is_argument: bool) -> Form:
    _refuse_if_large(value, is_argument)
    dtype = value.dtype
    if dtype.kind in "mM" and dtype.str.endswith("[ns]"):  # which `tolist` would give as numbers
        value = value.astype(f"{dtype.kind}8[us]")
    if not value.shape:
        return "", value.tolist()
    return "array", [value.tolist(), str(dtype), value.shape]


def _pandas_form(value: Any, is_argument: bool) -> Form | None:
    pandas = sys.modules["pandas"]
    if value is pandas.NA or value is pandas.NaT:
        return "", None
    if isinstance(value, (pandas.Period, pandas.Interval)):
        return "", str(value)
    if isinstance(value, (pandas.Index, pandas.api.extensions.ExtensionArray)):
        _refuse_if_large(value, is_argument)
        return "", list(value)
    if not isinstance(value, (pandas.Series, pandas.DataFrame)):
        return None
    _refuse_if_large(value, is_argument)
    # Lists keep the order of rows and repeated labels, which a dictionary of labels would lose.
    cells = value.to_numpy(dtype=object, copy=True)
    cells[value.isna().to_numpy(dtype=bool)] = None
    table = {"index": list(value.index), "data": cells.tolist()}
    layout = {"index": [list(value.index.names), _dtype_form(value.index.dtype)]}
    if isinstance(value, pandas.Series):
        return "table", [table, {**layout, "name": value.name, "dtypes": [_dtype_form(value.dtype)]}]
    layout["columns"] = [list(value.columns.names), _dtype_form(value.columns.dtype)]
    layout["dtypes"] = list(map(_dtype_form, value.dtypes))
    return "table", [{"columns": list(value.columns), **table}, layout]


def _dtype_form(dtype: Any) -> object:
    return [list(dtype.categories), dtype.ordered] if dtype.name == "category" else str(dtype)


def _refuse_if_large(value: Any, is_argument: bool) -> None:
    if value.size > MOST_PARTS and not is_argument:
        raise OverflowError


def make_array(parts: Any) -> object:
    items, dtype, shape = parts
    return import_module("numpy").array(items, dtype).reshape(shape)


def make_table(parts: Any) -> object:
    pandas, (table, layout) = import_module("pandas"), parts
    index, dtypes = _make_index(table["index"], *layout["index"]), list(map(_make_dtype, layout["dtypes"]))
    if "columns" not in table:
        return pandas.Series(table["data"], index, dtypes[0], layout["name"])
    columns = {}
    for at, dtype in enumerate(dtypes):
        columns[at] = pandas.Series([row[at] for row in table["data"]], dtype=dtype)
    frame = pandas.DataFrame(columns, index=range(len(index)))
    frame.index, frame.columns = index, _make_index(table["columns"], *layout["columns"])
    return frame


def _make_index(labels: list[Any], names: list[Any], dtype: Any) -> Any:
    pandas = import_module("pandas")
    if len(names) > 1:
        return pandas.MultiIndex.from_tuples(labels, names=names)
    if dtype == "int64" and labels == list(range(len(labels))):
        return pandas.RangeIndex(len(labels), name=names[0])
    return pandas.Index(labels, _make_dtype(dtype), name=names[0], tupleize_cols=False)


def _make_dtype(form: Any) -> Any:
    return form if isinstance(form, str) else import_module("pandas").CategoricalDtype(*form)
