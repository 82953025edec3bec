"""The manual cannot drift: its examples run, and its commands, settings and links exist."""

import re
import sys

import pytest

from aios_hooks.cli.app import SECTIONS
from aios_hooks.formats.settings import DEFAULTS, parse_settings
from tests import reference
from tests.scratch import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WRITTEN = [page for page in PAGES if page != reference.PAGE]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=[page.name for page in pages])


def undated(text):
    return re.sub(r"\d{4}-\d\d-\d\d(T[\d:]+Z)?", "DATE", text).strip()


@each([page for page in WRITTEN if blocks(page, "console")])
def test_a_console_example_prints_what_the_page_shows(page, repo):
    repo.commit("Add the pool", **{"db/pool.py": "POOL_SIZE = 20\n"})
    for block in blocks(page, "console"):
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, shown = example.partition("\n")
            done = repo.home.run("sh", "-c", command, cwd=repo.path, code=None)
            assert undated(done.stdout + done.stderr) == undated(shown), command


@each([page for page in WRITTEN if blocks(page, "python")])
def test_a_python_example_runs(page, repo):
    for block in blocks(page, "python"):
        assert repo.home.run(sys.executable, "-c", block, env={"PYTHONPATH": str(ROOT)}).stdout


@each(WRITTEN)
def test_its_shell_examples_parse_and_its_settings_are_known(page):
    for block in blocks(page, "sh"):
        for call in reference.calls_in(f"```\n{block}```"):
            reference.parse(call)
    for block in blocks(page, "toml"):
        assert parse_settings(block if "format = " in block else f"format = 1\n{block}", page.name)["unknown"] == []


@each(WRITTEN)
def test_the_commands_and_flags_that_it_names_exist(page):
    known = {
        name: {flag for x in command.params for flag in x.opts + x.secondary_opts}
        for name, command in reference.leaves()
    }
    for call in reference.calls_in(page.read_text()):
        words = re.match(r"aios(?: [a-z]+){0,2}", call)[0]
        names = [name for name in known if f"{words} ".startswith(f"{name} ") or name.startswith(f"{words} ")]
        assert names, call
        assert set(re.findall(r"--[a-z-]+", call.partition(" #")[0])) <= {"--help"}.union(*map(known.get, names)), call


@each(WRITTEN)
def test_its_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`(?!\])", "", page.read_text(), flags=re.DOTALL)
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        headings = re.findall(r"^#+ (.*)", (page.parent / (file or page.name)).read_text(), re.MULTILINE)
        assert heading in ["", *(re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings)], (
            file,
            heading,
        )


def test_the_command_reference_is_current():
    assert reference.PAGE.read_text() == reference.page(), "run: python -m tests.reference"


def test_every_command_setting_and_page_is_listed():
    listed = {word for title in filter(None, SECTIONS) for names in SECTIONS[title].values() for word in names.split()}
    assert listed == {name.split()[1] for name, _ in reference.leaves()}
    configuration = (ROOT / "docs/configuration.md").read_text()
    assert [key for key in DEFAULTS if f"`{key}`" not in configuration] == []
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []
