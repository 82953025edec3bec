"""A vault written by version 0.3.0, for two people, opens in this one. Its .json holds what that version answered."""

import json
from pathlib import Path

import pytest

from tests.compatibility.first_vault import copy_with_repo
from tests.compatibility.test_first_vault import as_recorded
from tests.hooks.test_lifecycle import context_of
from tests.scratch import Home

ORIGINAL = Path(__file__).with_name("vault-1-0.3.0")
ANSWERS = json.loads(Path(f"{ORIGINAL}.json").read_text("utf-8"))


def adopted(folder):
    repo = copy_with_repo(Home(folder), ORIGINAL)
    repo.home.aios("init", repo.home.vault)
    assert repo.json("wire", ".")["project"] == "main/shop"
    return repo


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """For the tests that change no note."""
    return adopted(tmp_path_factory.mktemp("home"))


def before(session, tool, **call):
    return session.hook("PreToolUse", tool_name=tool, tool_input=call).get("hookSpecificOutput", {})


def test_adopting_it_changes_no_note(shop):
    for path in ORIGINAL.glob("AIOS/**/*.*"):
        now = (shop.home.vault / path.relative_to(ORIGINAL)).read_bytes()
        may_grow = "Log" in path.parts or path.name == "repo-layers.tsv"
        assert now.startswith(path.read_bytes()) if may_grow else now == path.read_bytes(), path


def test_it_has_the_same_facts_with_their_quotes_conditions_and_authors(shop):
    assert as_recorded(shop.json("facts", "--all"), ANSWERS["facts"]) == ANSWERS["facts"]


def test_its_facts_arrive_at_their_folder_and_before_their_command(shop):
    session = shop.session()
    assert "Migrations are never edited" not in session.context
    reading = session.hook("PostToolUse", tool_name="Read", tool_input={"file_path": str(shop.path / "db/pool.py")})
    assert "Migrations are never edited" in context_of(reading)
    assert "Drain the pool first" in before(session, "Bash", command="make migrate")["additionalContext"]


def test_its_checks_are_enforced(shop):
    session = shop.session()
    command = before(session, "Bash", command="make deploy")
    text = before(session, "Write", file_path=str(shop.path / "new.py"), content="print(1)\n")
    assert (command["permissionDecision"], text["permissionDecision"]) == ("deny", "deny")


def test_a_precedent_keeps_its_id_and_a_forgotten_one_stays_forgotten(shop):
    recorded = {key: ANSWERS["precedent"][key] for key in ("id", "date", "files", "lines")}
    assert as_recorded(shop.json("why", recorded["id"]), recorded) == recorded
    assert shop.json("why", ANSWERS["forgotten"])["lines"] == []
    assert "francs" not in shop.aios("search", "coupons rounded", code=None).stdout


def test_the_second_persons_fact_is_named_and_their_own_words_stay_theirs(shop):
    context = shop.session().context
    [line] = [line for line in context.splitlines() if "Labels are printed" in line]
    assert "from Second" in line
    assert "warehouse" not in context
    assert "pallets" not in shop.aios("search", "recount pallets", code=None).stdout


def test_its_queue_is_ingested(tmp_path):
    shop = adopted(tmp_path)
    shop.aios("ingest")
    assert not shop.digests()
    assert "refunds take five days" in " ".join(shop.facts()).lower()
