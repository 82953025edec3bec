import json
import shutil
import sys
from pathlib import Path

import pytest

from aios_hooks import machine
from aios_hooks.gateway.apply import submit
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.operations import Correct
from aios_hooks.hooks.guarding.stop_log import log_path
from aios_hooks.sync.run import sync
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import open_vault
from tests.ingest.conftest import Bench

FILTER_REPO = Path(shutil.which("git-filter-repo") or Path(sys.executable).with_name("git-filter-repo"))


def test_purge_forgets_and_says_how_without_rewriting_anything(repo, home):
    fact = repo.log("The merger with Initech closes in May.")
    head = home.git("rev-parse", "HEAD")
    said = repo.aios("forget", fact, "--purge").stdout
    assert "git filter-repo" in said and "AIOS/Archive/main/facts/Projects/app.md" in said and "Initech" not in said
    assert "Initech" not in repo.note.read_text() and home.git("rev-parse", "HEAD^") == head


@pytest.mark.skipif(not FILTER_REPO.exists(), reason="needs git-filter-repo, from the dev extra")
def test_the_steps_as_printed_leave_the_words_nowhere(repo, home):
    repo.session(start=False).turn("Remember: the merger with <Initech> closes in May")
    repo.aios("ingest", "--engine", "rules")
    home.git("init", "-q", "--bare", "remote.git", cwd=home.path)
    sync(open_vault(), Caller(), "remote.git")
    repo.log("The pool caps at 20.")
    fact = next(each["id"] for each in repo.json("facts") if "Initech" in each["text"])
    repo.aios("cues", "--apply", "-", stdin=f"{fact}: when is the takeover")
    (home.vault / "AIOS/Maps/main/cues/Projects/app.tsv").write_text(f"^{fact}:  takeover date\r\n")
    repo.aios("cues", "--apply", "-", stdin=f"{fact}: Initech deal date")
    steps = [line for line in repo.json("forget", fact, "--purge")["purge"] if line.startswith("  ")]
    (home.path / ".local/bin/git-filter-repo").symlink_to(FILTER_REPO)
    home.run("sh", "-e", "-c", "\n".join(steps))
    assert "Initech" not in home.everything_stored() + home.git("log", "-p", cwd=home.path / "remote.git")
    assert "takeover" not in home.everything_stored()
    assert "The pool caps at 20." in repo.note.read_text()


@pytest.mark.skipif(not FILTER_REPO.exists(), reason="needs git-filter-repo, from the dev extra")
def test_a_corrected_facts_quote_and_cues_go_too_and_so_do_this_machines_copies(repo, home):
    session = repo.session()
    session.turn("Please never run the Initech export, it leaks 100% of the <deal> terms.")
    rule = {"op": "append", "kind": "rule", "text": "Never run the Initech export.", "evidence": "run the Initech"}
    Bench(repo).run([rule])
    [fact] = repo.json("facts")
    assert "quote=" in repo.note.read_text()
    repo.aios("cues", "--apply", "-", stdin=f"{fact['id']}: takeover data")
    repo.session().hook("UserPromptSubmit", prompt="How do I run the export, and does it leak the terms?")
    repo.aios("search", "export")
    repo.aios("report")
    machine.append_log(log_path(), json.dumps({"reason": f"It breaks the rule: {fact['text']}"}))
    submit(open_vault(), Caller(person=True), Project("main", "app"), Correct(id=fact["id"], text="Exports are off."))
    steps = [line for line in repo.json("forget", fact["id"], "--purge")["purge"] if line.startswith("  ")]
    (home.path / ".local/bin/git-filter-repo").symlink_to(FILTER_REPO)
    home.run("sh", "-e", "-c", "\n".join(steps))
    stored = home.everything_stored().lower()
    assert [word for word in ("initech", "takeover") if word in stored] == []
    assert repo.facts() == ["Exports are off."]
