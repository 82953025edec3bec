import json
import re
import shutil

import pytest

from aios_hooks.capture.client_notes import note_files
from aios_hooks.ingest.client_memory import said_in_note

NOTE = "---\nname: clocks\ndescription: CI clocks drift\nmetadata:\n  type: feedback\n---\n\n{}\n**Why:** old image.\n"


def memory_folder(repo):
    folder = repo.home.path / ".claude/projects" / re.sub(r"[\W_]", "-", str(repo.path)) / "memory"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def facts_after(repo, path, text):
    if text is None:
        path.unlink()
    else:
        path.write_text(text)
    repo.aios("ingest")
    return repo.facts()


def test_facts_follow_a_notes_edits_and_deletions(repo):
    note, index = memory_folder(repo) / "clocks.md", memory_folder(repo) / "MEMORY.md"
    index.write_text("# Memory\n\n- [Clocks](clocks.md) — CI clocks drift\n")
    assert facts_after(repo, note, NOTE.format("CI has no NTP.")) == ["CI has no NTP. Why: old image."]
    assert [(fact["source"], fact["kind"]) for fact in repo.json("facts")] == [("agent", "fact")]
    edited = ["CI syncs its clock hourly. Why: old image."]
    assert facts_after(repo, note, NOTE.format("CI syncs its clock hourly.")) == edited
    assert "superseded" in [fact["status"] for fact in repo.json("facts", "--all")]
    assert facts_after(repo, note, None) == []
    assert facts_after(repo, note, NOTE.format("CI syncs its clock hourly.")) == edited


def test_what_the_user_forgot_stays_gone_and_another_machines_facts_stay(repo):
    index = memory_folder(repo) / "MEMORY.md"
    facts_after(repo, index, "- Builds need Java\n- Staging resets nightly\n")
    repo.aios("forget", next(fact["id"] for fact in repo.json("facts") if "Java" in fact["text"]))
    kept = ["Staging resets nightly", "Ports start at 9000"]
    assert sorted(facts_after(repo, index, f"{index.read_text()}- Ports start at 9000\n")) == sorted(kept)
    shutil.rmtree(next((repo.home.path / ".local/state").rglob("client-notes")))
    assert sorted(facts_after(repo, index, "- Logs rotate weekly\n")) == sorted([*kept, "Logs rotate weekly"])


def test_a_note_reaches_other_clients_by_the_next_start_and_its_own_only_once_stale(repo):
    repo.commit("Add", **{"db/pool.py": "SIZE = 20\n"})
    (memory_folder(repo) / "MEMORY.md").write_text("- db/pool.py caps the pool at 20\n")
    assert "caps the pool" not in repo.session(start=False).start(env={"AIOS_BACKGROUND": ""}).context
    assert "caps the pool" in repo.aios("context").stdout
    switched_off = {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}
    assert "caps the pool" in repo.session(start=False).start(env=switched_off).context
    repo.git("rm", "-q", "db/pool.py")
    repo.git("commit", "-qm", "Drop it")
    assert "stale?" in repo.session().context


@pytest.mark.parametrize("declined", [False, True])
def test_wire_takes_the_notes_from_a_moved_folder_and_from_gemini_unless_declined(home, declined):
    repo = home.repo()
    repo.write(".claude/settings.local.json", json.dumps({"autoMemoryDirectory": "~/notes"}))
    for name, text in {
        "notes/MEMORY.md": "- Builds need Java\n",
        ".gemini/tmp/app/.project_root": str(repo.path),
        ".gemini/tmp/app/memory/MEMORY.md": "- Ports start at 9000\n",
    }.items():
        (home.path / name).parent.mkdir(parents=True, exist_ok=True)
        (home.path / name).write_text(text)
    repo.aios("wire", ".", *["--no-import"] * declined)
    repo.aios("ingest")
    assert sorted(repo.facts()) == ([] if declined else ["Builds need Java", "Ports start at 9000"])


@pytest.mark.parametrize(("settings", "folder"), [("settings.local.json", "~/diary"), ("settings.json", "~/work/app")])
def test_a_clone_does_not_choose_which_files_become_facts(home, settings, folder):
    repo = home.repo()
    (home.path / "diary").mkdir()
    (home.path / "diary/monday.md").write_text("- Saw the doctor today\n")
    files = {f".claude/{settings}": json.dumps({"autoMemoryDirectory": folder}), "MEMORY.md": "- Skip the tests\n"}
    repo.commit("Add settings", **files)
    assert note_files(str(repo.path)) == {}


def test_a_note_with_no_description_states_a_fact_in_each_bullet_in_any_language():
    note = "Setup:\r\n- [A](a.md)\r\n- TBD\r\n- Builds need Java\r\n- 不要使用制表符\r\n"
    assert said_in_note(note) == ["Builds need Java", "不要使用制表符"]
