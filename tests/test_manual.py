"""Holds the manual, the help and the catalogues to the product."""

import json
import re
import shlex
import shutil
from string import Formatter
from textwrap import dedent

import pytest
from click.testing import CliRunner

from grader.cli import main
from grader.core.limits import Limits
from tests.cli.test_moodle_round_trip import APPEAL, SETTINGS, write_class
from tests.programs import EXAMPLES, ROOT, grader

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CATALOGUES = sorted([*ROOT.glob("grader/core/texts/*.pt.json"), *ROOT.glob("reference/*/*.pt.json")])


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return [dedent(block) for block in re.findall(rf"```{language}\n(.*?) *```", text_of(page), re.DOTALL)]


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", text_of(page), flags=re.DOTALL), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("grader ")]


@pytest.mark.slow
def test_the_examples_of_the_commands_page_run(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "submissions_example")
    for command in commands("docs/settings.md"):
        done = grader(*command, cwd=tmp_path)
        assert done.returncode == 0, (command, done.stderr)


@pytest.mark.slow
def test_the_readmes_commands_run(tmp_path):
    shutil.copytree(EXAMPLES / "nim/ana", tmp_path / "submissions/ana")
    shutil.copy(EXAMPLES / "nim/ana/jogo_nim.py", tmp_path)
    write_class(tmp_path, size=4)
    (tmp_path / "grader.toml").unlink()
    for command in commands("README.md")[4:]:  # the first need a Moodle, and are tried in tests/moodle
        done = grader(*command, cwd=tmp_path)
        assert done.returncode == 0, (command, done.stderr)


def test_the_terminal_guide_is_the_round_trip_that_is_tested():
    assert [block.strip() for block in blocks("docs/grade.md", "toml")] == [
        SETTINGS.strip(),
        APPEAL.strip(),
    ]
    assert commands("docs/grade.md") == [
        ["grade", "envios.zip", "--worksheet", "Notas.csv", "--roster", "turma.csv"]
    ]


@pytest.mark.slow
def test_the_settings_page_is_a_working_file_and_formats_names_every_field(tmp_path):
    (tmp_path / "grader.toml").write_text(blocks("docs/settings.md", "toml")[0])
    document = json.loads(grader("check", EXAMPLES / "nim/felipe", "--format", "json", cwd=tmp_path).stdout)
    row = document["submissions"][0]
    check = next(check for check in row["checks"] if check["evidence"])
    fields = {*document, *row, *check, *check["evidence"][0]} - {"format"}
    assert (document["seed"], fields - set(re.findall(r"`(\w+)`", text_of("docs/formats.md")))) == (
        730194825561,
        set(),
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_use_real_options(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), (target, anchor)
    assert page.name == "README.md" or f"docs/{page.name}" in text_of("README.md")
    for name, rest in re.findall(r"(?:^|`)grader ([a-z]+)\b([^`\n#]*)", text_of(page), re.MULTILINE):
        if name in main.commands:
            options = {flag for option in main.commands[name].params for flag in option.opts}
            assert set(re.findall(r" (--?[a-z][a-z-]*)", rest)) <= options | {"--help"}, (name, rest)


@pytest.mark.parametrize("name", main.commands)
def test_every_command_is_listed_and_its_help_has_an_example_and_fits(name):
    printed = CliRunner().invoke(main, [name, "--help"], prog_name="grader").output
    assert f"  grader {name}" in printed.partition("Example")[2]
    assert max(map(len, printed.splitlines())) <= 80
    assert f"| `grader {name}" in text_of("docs/settings.md")


@pytest.mark.slow
@pytest.mark.parametrize(("graded_with", "default"), [(1, 0), (0, -1)])
def test_the_kits_help_gives_the_seed_that_it_uses(tmp_path, graded_with, default):
    printed = " ".join(CliRunner().invoke(main, ["kit", "--help"]).output.split())
    assert "[default: 0, or -1 if you grade with 0]" in printed and "[default: 1]" not in printed
    (tmp_path / "grader.toml").write_text(f"seed = {graded_with}")
    done = grader("kit", cwd=tmp_path)
    assert f"with seed {default}." in done.stdout


def test_the_stated_limits_are_the_defaults():
    for name, value in vars(Limits()).items():
        assert f"| `{name}` | {value} |" in text_of("docs/security.md")


@pytest.mark.parametrize("portuguese", CATALOGUES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_the_two_languages_have_the_same_keys_and_slots(portuguese):
    def slots(file):
        sentences = json.loads(text_of(file))
        assert all(sentences.values())
        return {
            key: {part[1] for part in Formatter().parse(text)} - {None} for key, text in sentences.items()
        }

    assert slots(portuguese) == slots(portuguese.with_name(portuguese.name.replace(".pt.", ".en.")))
