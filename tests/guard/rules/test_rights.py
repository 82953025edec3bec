"""Which `aios` commands an agent may run without the user being asked. None is ever run by the guard."""

import re

import pytest
import typer

from aios_hooks.cli.app import build_app
from aios_hooks.guard.check import check_command
from aios_hooks.guard.scene import Scene
from tests.scratch import ROOT

ASKED = [
    "grant bot main",
    "revoke bot",
    "token list",
    "mcp",
    "engine claude",
    "ingest --engine claude",
    "ingest --engine=openai --dry-run",
    "schedule install",
    "schedule run",
    "schedule cloud",
    "skill enable notes",
    "skill disable notes",
    "review --reject abc234",
    "profile identity -",
    "forget abc234 --purge",
    "import sessions",
    "import vault old",
    "scope add work",
    "sync --remote elsewhere",
    "wire .",
    "init other",
]


@pytest.fixture
def asks(home):
    def asks(command):
        verdict = check_command(command, Scene(str(home.path), {"HOME": str(home.path)}))
        assert not verdict or (verdict.decision, verdict.rule) == ("ask", "aios"), command
        return bool(verdict)

    return asks


def test_the_user_decides_on_rights_programs_bills_and_their_own_words(asks):
    assert [line for line in ASKED if not asks(f"aios {line}")] == []
    assert asks('aios skill "$ACTION" notes') and asks("aios sync $FLAGS")


def test_a_profile_that_begins_with_a_dash_is_still_text(asks):
    assert asks("aios profile identity '- hates tabs'") and asks("aios profile --replace style '--dry-run first'")
    assert not asks("aios profile style --scope=work") and not asks("aios profile style --scope work --json")


def test_the_alternative_shows_what_the_user_would_decide_on(home, asks):
    scene = Scene(str(home.path), {"HOME": str(home.path)})
    instead = {line.split()[0]: check_command(f"aios {line}", scene).instead for line in ASKED}
    assert (instead["scope"], instead["grant"]) == ("aios scope list", "aios grants")
    assert not any(map(asks, instead.values()))


def test_looking_and_ordinary_work_pass(asks):
    lines = ["grants", "engine", "schedule install --dry-run", "skill new notes", 'forget "$ID"', "profile style"]
    lines += ["sync", "import notes old", 'search "$WORDS"', "grant bot main --help", "connection call tracker me"]
    assert [line for line in lines if asks(f"aios {line}")] == []


def test_an_options_value_is_never_taken_for_a_call_for_help(asks):
    tried, cli = [], typer.main.get_command(build_app())
    for line in ASKED:
        command = cli
        for word in line.split():
            command = getattr(command, "commands", {}).get(word, command)
        options = [x.opts[0] for x in command.params if x.opts[0].startswith("-") and not x.is_flag]
        tried += [f"aios {line} {option} --help" for option in options if option != "--apply"]
    assert len(tried) > 20 and [command for command in tried if not asks(command)] == []


def test_ingest_is_asked_about_only_once_it_would_call_a_model(home, asks):
    assert not asks("aios ingest")
    home.aios("engine", "command", "--command", "cat")
    assert asks("aios ingest") and asks("aios ingest --again --dry-run")
    assert not any(asks(f"aios ingest {flags}") for flags in ("--engine rules", "--list", "--brief", "--apply -"))
    home.aios("engine", "rules")
    assert not asks("aios ingest")


def test_a_recipe_is_stopped_only_where_it_speaks_for_the_user(asks):
    recipes = [path for folder in ("commands", "agents", "skills") for path in (ROOT / folder).rglob("*.md")]
    steps = {step for path in recipes for step in re.findall(r"(?m)(?:`|^ +)(aios [^`\n<]+)", path.read_text())}
    asked = {step.split()[1] for step in steps if asks(step)}
    assert len(steps) > 30 and asked == {"review", "profile", "scope", "skill", "wire"}
