import shutil
import sqlite3
from pathlib import Path

import pytest

from aios_hooks.gateway.apply import submit
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.operations import Append, Correct
from aios_hooks.health.rebuild import rebuild, rebuild_and_verify
from aios_hooks.recall.search.index_file import index_path
from aios_hooks.recall.search.passages import search
from aios_hooks.vault.vault import open_vault


@pytest.fixture
def vault(repo):
    vault = open_vault()
    project, person = vault.project("main", "app"), Caller(person=True)
    old = submit(vault, person, project, Append(text="The pool caps at 20.", anchors=["README.md"]))
    submit(vault, person, project, Correct(id=old.id, text="The pool caps at 30."))
    return vault


def test_verify_finds_that_a_clone_gives_the_same_answers(vault, repo, home):
    repo.session().turn("Remember: deploys run on Tuesdays.")
    (home.vault / "AIOS/Wiki/main").mkdir(parents=True)
    (home.vault / "AIOS/Wiki/main/Pool.md").write_text("The pool is typed by hand.\n")
    rebuilt = home.json("rebuild", "--verify")
    assert (rebuilt["verified"], rebuilt["facts"], rebuilt["repaired"], len(rebuilt["uncommitted"])) == (True, 1, [], 2)
    assert len(list(Path(vault.state).parent.iterdir())) == 1


def test_verify_fails_for_a_note_that_no_clone_would_have(vault, home):
    (home.vault / ".git/info").mkdir(exist_ok=True)
    (home.vault / ".git/info/exclude").write_text("backlog.md\n")
    (home.vault / "AIOS/Learnings/main").mkdir(parents=True)
    (home.vault / "AIOS/Learnings/main/backlog.md").write_text("- Split the pool.\n")
    assert "A clone differs in the facts of main" in home.aios("rebuild", "--verify", code=1).stdout


def test_an_index_that_went_wrong_is_repaired_and_named(vault):
    rebuild(vault)
    database = sqlite3.connect(index_path(vault, "main"))
    with database:
        database.execute("UPDATE parts SET status = 'current'")
    database.close()
    rebuilt = rebuild_and_verify(vault)
    assert rebuilt.verified and "the index of main" in rebuilt.repaired


def test_all_of_this_machines_state_can_be_lost(vault):
    before = search(vault, vault.project("main", "app"), "pool")
    shutil.rmtree(vault.state)
    assert rebuild(vault).facts == 1
    assert search(vault, vault.project("main", "app"), "pool") == before != []


def test_a_newer_vault_is_refused(home):
    (home.vault / "AIOS/Systems/aios.toml").write_text("format = 99\n")
    assert "Upgrade AIOS" in home.aios("rebuild", code=1).stderr
