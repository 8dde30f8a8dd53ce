
// The student's files, which the browser keeps. Each exercise has one, under the name that the statement asks for.
// A file is {name, text, bytes, origin, isSaved}. `bytes` are those that were opened, until it is edited, `origin`
// is the name that it had then, and `text` is null for what cannot be edited.

const isAskedFor = (file) => SETTINGS.files.includes(file.name);
const isBlank = (file) => file.text?.trim() === "";
const isOnlyHere = (file) => !file.bytes && !isBlank(file) && !file.isSaved;
const isNotebook = (name) => /\.ipynb$/i.test(name);
const isPython = (file) => /\.(py|pyw|ipynb)$/i.test(file.name);
const namesOf = (files) => files.map((file) => file.name).join(", ");

// Whether the program imports the file of that name or its package, or names it in quotes.
function uses(program, name) {
  const text = program.text ?? "";
  const imported = (text.match(/^[ \t]*(import|from) .*/gm) ?? []).flatMap((line) => line.split(/[\s,;.]+/));
  const isNamed = ['"', "'"].some((quote) => text.toLowerCase().includes(name.toLowerCase() + quote));
  return isNamed || imported.includes(name.split("/")[0].replace(/\.py$/, ""));
}

// In base64: what is graded, and what is downloaded.
function bytesOf(file) {
  if (file.bytes) return file.bytes;
  const cell = { cell_type: "code", source: file.text, metadata: {}, outputs: [], execution_count: null };
  const notebook = { cells: [cell], metadata: {}, nbformat: 4, nbformat_minor: 4 };
  return toBase64(new TextEncoder().encode(isNotebook(file.name) ? JSON.stringify(notebook) : file.text));
}

class Draft {
  // `listener` hears of every change, and of another file being on show.
  constructor(listener) {
    this.listener = listener;
    this.key = `grader draft ${SETTINGS.name} ${SETTINGS.stated}`;
    this.restore();
    this.keep();
    // Another tab's work, which this one would otherwise write over. A tab that is asleep hears of no change.
    window.onstorage = document.onvisibilitychange = () => {
      if (!this.isKept || !stored(this.key)) return;
      this.restore();
      this.listener();
    };
  }

  named(name) {
    return this.files.find((file) => file.name === name);
  }

  // The exercises' files that have something in them, and all that those use.
  get graded() {
    const found = this.files.filter((file) => isAskedFor(file) && !isBlank(file));
    for (const program of found) found.push(...this.files.filter((file) => !found.includes(file) && uses(program, file.name)));
    return found;
  }

  get leftOut() {
    const graded = this.graded;
    return this.files.filter((file) => !isAskedFor(file) && !graded.includes(file));
  }

  // As the grader takes them.
  get written() {
    const files = this.files.filter((file) => !isAskedFor(file) || !isBlank(file));
    return files.map((file) => ({ name: file.name, bytes: bytesOf(file) }));
  }

  // Returns the text of each, to be given to `stillHas`.
  textsOf(files) {
    return new Map(files.map((file) => [file.name, file.text ?? file.bytes]));
  }

  stillHas(texts) {
    return [...texts].every(([name, text]) => (this.named(name)?.text ?? this.named(name)?.bytes) === text);
  }

  restore() {
    const kept = stored(this.key);
    this.arrange(kept?.files ?? [], kept?.current);
  }

  // Of two files with one name, the first stays.
  arrange(files, shown) {
    const names = new Set([...SETTINGS.files, ...files.map((file) => file.name)]);
    this.files = [...names].map((name) => files.find((file) => file.name === name) ?? { name, text: "" });
    this.current = this.named(shown) ?? this.files[0];
  }

  change(files, shown) {
    this.arrange(files, shown);
    this.keep();
    this.listener();
  }

  show(name) {
    this.change(this.files, name);
  }

  edit(file, text) {
    Object.assign(file, { text, bytes: undefined, isSaved: false });
    this.show(this.current.name);
  }

  remove() {
    this.change(this.files.filter((file) => file !== this.current), this.current.name);
  }

  // Returns the files with these added. One that gives way stays under its first name, if they use it by that name.
  with(opened, others = this.files) {
    const replaced = others.filter((file) => opened.some(({ name }) => name === file.name));
    const helpers = replaced.filter(({ origin }) => origin && opened.some((file) => uses(file, origin)));
    return [...opened, ...others, ...helpers.map((file) => ({ ...file, name: file.origin }))];
  }

  // Returns those that exist nowhere else, and would be replaced.
  lostTo(opened) {
    return this.files.filter((file) => isOnlyHere(file) && opened.some(({ name, text }) => name === file.name && text !== file.text));
  }

  keep() {
    const withoutOriginals = this.files.filter((file) => file.text !== null).map((file) => ({ ...file, bytes: undefined }));
    const kept = [this.files, withoutOriginals].find((files) => store(this.key, { files, current: this.current.name }));
    this.isKept = kept?.length === this.files.length;
  }

  download() {
    const file = this.current;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([fromBase64(bytesOf(file))], { type: "application/octet-stream" }));
    link.download = file.name;
    link.click();
    file.isSaved = true;
    this.keep();
  }
}

// Storage may be full, or turned off.
function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function store(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
