"""What is saved, what counts as a loss, and whose work it was."""

import os
import shutil
import stat
import time
from pathlib import Path

import pytest

from aios_hooks import machine
from aios_hooks.snapshots.records import losses
from aios_hooks.snapshots.store import Store

BASE = "".join(f"def old_{number}():\n    return {number}\n" for number in range(30))
WORK = "def invoice(customer, lines):\n    total = sum(line.price for line in lines)\n    return {'due': total}\n"


@pytest.fixture(autouse=True)
def users_work(repo):
    repo.commit("Base", **{"app.py": BASE, "clean.py": "one = 1\n", ".gitignore": ".env\nbuild/\n*.db\n"})
    repo.write("app.py", BASE + WORK)
    repo.write("notes.md", "Call the bank about the loan.\n")


def stored_bytes():
    return sum(path.stat().st_size for path in Path(machine.snapshots_dir()).glob("*/objects/*"))


def test_a_loss_is_told_by_the_hooks_listed_and_restored_and_so_is_what_that_replaced(repo):
    session = repo.session(start=False)
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    call = {"tool_name": "Bash", "tool_input": {"command": f"npm run nuke -- --token {token}"}, "tool_use_id": "1"}
    assert session.hook("PreToolUse", **call) == {}
    assert token not in repo.home.everything_stored()
    repo.write("app.py", BASE)
    (repo.path / "notes.md").unlink()
    reply = session.hook("PostToolUseFailure", error="Exit code 1", **call)
    [loss] = repo.json("restore")
    assert loss["lost"] == ["app.py", "notes.md"] and loss["command"].startswith("npm run nuke")
    assert token not in repo.home.everything_stored()
    for told in (reply["systemMessage"], reply["hookSpecificOutput"]["additionalContext"]):
        assert "app.py, notes.md" in told and f"aios restore {loss['id']}" in told
    assert session.hook("PostToolUse", **call) == {}

    repo.write("app.py", "later work\n")
    undo = repo.json("restore", loss["id"], "app.py")["undo"]
    assert (repo.path / "app.py").read_text() == BASE + WORK and not (repo.path / "notes.md").exists()
    repo.aios("restore", undo)
    assert (repo.path / "app.py").read_text() == "later work\n"
    assert [(record.lost, record.restored) for record in losses()] == [(["app.py", "notes.md"], ["app.py"])]
    assert "No snapshot has the id" in repo.aios("restore", "nosuch", code=1).stderr
    assert "holds nothing at" in repo.aios("restore", loss["id"], "other.py", code=1).stderr


@pytest.mark.parametrize(
    "effect",
    [
        "sed -i.bak -e \"s/'/\\\"/g\" -e 's/    /\\t/' -e 's/, /,  /' app.py",
        "sed -i.bak s/total/amount/g app.py",
        "echo 'and the insurer' >> notes.md",
        "mkdir docs; mv notes.md docs/todo.md; git mv app.py main.py",
        "git stash -u",
        "git checkout -b side; git add -A; git commit -m Save; git checkout main",
        "rm -r build run.log",
    ],
)
def test_an_ordinary_change_is_no_loss(effect, repo, agent):
    repo.write("build/out.js", "made by a tool")
    repo.write("run.log", "started")
    assert agent.call(effect) == ""
    assert losses() == []


def test_a_write_over_unsaved_work_is_a_loss_and_an_edit_can_be_undone_quietly(repo, agent):
    edit = {"file_path": "app.py", "old_string": WORK, "new_string": ""}
    assert agent.call(lambda: repo.write("app.py", BASE), "Edit", **edit) == ""
    assert "notes.md" in agent.call(lambda: repo.write("notes.md", "# Title"), "Write", file_path="notes.md")
    assert agent.call(lambda: repo.write("clean.py", "two"), "Write", file_path="clean.py") == ""
    outside = repo.home.path / ".zshrc"
    outside.write_text("alias g=git\n")
    assert ".zshrc" in agent.call(lambda: outside.write_text("new"), "Write", file_path=str(outside))
    for record in repo.json("restore", "--all"):
        repo.aios("restore", record["id"])
    assert (repo.path / "app.py").read_text() == BASE + WORK and outside.read_text() == "alias g=git\n"


def test_the_agent_may_revert_and_delete_its_own_work_and_not_the_users(repo, agent):
    agent.call(lambda: repo.write("clean.py", "two = 2\n"), "Edit", file_path="clean.py")
    agent.call("echo running > state.json; echo 'x = 1' >> app.py; echo more >> clean.py")
    for command in ("git restore clean.py", "git checkout -- clean.py", "rm state.json"):
        assert agent.decision(command) is None, command
    for command in ("git restore app.py", "git reset --hard", "git clean -fd", "rm notes.md"):
        assert agent.decision(command) == "deny", command
    assert type(agent)(repo, "another session").decision("git restore clean.py") == "deny"
    assert agent.call("rm state.json") == ""
    repo.write("clean.py", "two = 2\nmore\nthe_users = 3\n")
    assert agent.decision("git restore clean.py") == "deny"


def test_the_users_work_stays_theirs_when_the_agent_moves_it_or_takes_it_from_a_stash(repo, agent):
    agent.call("cp notes.md moved.md; rm notes.md")
    assert agent.decision("rm moved.md") == "deny"
    agent.call("git stash", command="git stash")
    agent.call("git stash pop", command="git stash pop")
    assert agent.decision("git restore app.py") == "deny"


def test_a_version_that_only_the_index_had_comes_back_to_the_index(repo, agent):
    repo.git("add", "app.py")
    repo.write("app.py", BASE)
    assert "app.py" in agent.call("git reset --hard")
    repo.aios("restore", losses()[0].id)
    assert repo.git("show", ":app.py") == (BASE + WORK).strip() and (repo.path / "app.py").read_text() == BASE
    repo.write("app.py", BASE + "rewritten = True\n")
    assert agent.call("git add app.py") == ""


def test_work_outlives_the_loss_of_the_whole_repo(repo, agent):
    repo.write(".env", "KEY=made-up\n")
    (repo.path / os.fsdecode(b"caf\xe9.txt")).write_text("Not named in UTF-8.")
    assert "app.py" in agent.call(lambda: shutil.rmtree(repo.path))
    [loss] = repo.home.json("restore")
    assert "caf\\xe9.txt" in repo.home.aios("restore", loss["id"]).stdout
    assert (repo.path / "app.py").read_text() == BASE + WORK and (repo.path / ".env").exists()
    assert "notes.md" in agent.call("rm notes.md")


def test_calls_side_by_side_keep_their_own_snapshots(repo, agent):
    first = agent.begin()
    repo.write("second.md", "Written between the two.")
    second = agent.begin()
    (repo.path / "second.md").unlink()
    assert agent.end(first) == "" and "second.md" in agent.end(second)


def test_a_call_that_never_reports_back_is_not_blamed_aloud_but_can_be_undone(repo, agent):
    assert agent.decision("rm notes.md") == "deny"
    assert not machine.names_in(f"{machine.snapshots_dir()}/calls")
    agent.begin()
    (repo.path / "notes.md").unlink()
    assert agent.call("true") == ""
    assert "never reported back" in repo.aios("restore").stdout
    repo.aios("restore", repo.json("restore")[0]["id"])
    assert (repo.path / "notes.md").exists()


def test_what_is_too_large_to_save_is_guarded_strictly_and_its_loss_is_told(repo, agent):
    repo.home.configure("[snapshots]\nmax_file_mb = 0.01")
    agent.call("head -c 20000 /dev/zero > big.dat")
    assert agent.decision("rm big.dat") == "deny"
    agent.begin("Write", file_path="big.dat", content="x")
    assert agent.before.decision == "ask" and "too large" in agent.before.reason
    assert "no snapshot could hold: big.dat (too large)" in agent.call("rm big.dat")


def test_an_unchanged_file_is_not_read_again(repo, agent, monkeypatch):
    time.sleep(0.02)
    agent.call("true")
    monkeypatch.setattr("aios_hooks.snapshots.store.chunks_of", None)
    assert agent.call("true") == "" and agent.before is None


def test_the_store_keeps_to_its_size_and_age_and_drops_losses_last(repo, agent, monkeypatch):
    monkeypatch.setattr("aios_hooks.snapshots.prune._GRACE_SECONDS", -1)
    repo.home.configure("[snapshots]\nmax_total_mb = 1")
    agent.call("rm notes.md")
    for _ in range(25):
        agent.call(lambda: (repo.path / "own.bin").write_bytes(os.urandom(100_000)))
        assert stored_bytes() <= 1 << 20
    [loss] = losses()
    record = f"{loss.store.records}/{loss.id}"
    os.utime(record, (0, time.time() - 15 * 86400))
    agent.call("true")
    assert losses() == [] and not os.path.exists(loss.store.object_path(loss.files["notes.md"].digest))


def test_a_full_disk_is_told_once_and_stops_nothing(repo, agent, monkeypatch):
    monkeypatch.setattr("aios_hooks.snapshots.take._SPARE_DISK_BYTES", 1 << 60)
    agent.call("true")
    assert "disk is almost full" in agent.before.notice and agent.before.context
    agent.call("true")
    assert agent.before is None


def test_a_damaged_copy_replaces_nothing(repo, agent):
    agent.call(lambda: repo.write("notes.md", "other"))
    [loss] = losses()
    Path(loss.store.object_path(loss.files["notes.md"].digest)).write_text("rot")
    assert "damaged" in repo.aios("restore", loss.id, code=1).stderr
    assert (repo.path / "notes.md").read_text() == "other"


def test_the_store_is_private_leaves_git_alone_and_goes_with_aios(repo, agent):
    before = repo.git("count-objects"), repo.git("for-each-ref")
    agent.call("true")
    assert (repo.git("count-objects"), repo.git("for-each-ref")) == before
    assert stat.S_IMODE(os.stat(machine.snapshots_dir()).st_mode) == 0o700
    assert {stat.S_IMODE(path.stat().st_mode) for path in Path(Store(str(repo.path)).folder).glob("*/*")} == {0o600}
    assert "snapshots" in repo.aios("uninstall").stdout and not os.path.exists(machine.snapshots_dir())


def test_a_programs_state_file_may_be_deleted_by_name_once_it_is_saved(repo, agent):
    repo.write(".git/info/exclude", ".tool/\n")
    for name in (".tool/loop.md", "sync-state.json", "state.py", ".env", "app.db"):
        repo.write(name, "some text")
    assert [agent.decision(f"rm {name}") for name in (".tool/loop.md", "sync-state.json")] == [None, None]
    assert [agent.decision(f"rm {name}") for name in ("-r .tool", ".env", "app.db", "state.py")] == [
        *["ask"] * 3,
        "deny",
    ]
    repo.home.configure("[snapshots]\nenabled = false")
    assert agent.decision("rm sync-state.json") == "deny"


def test_what_replaced_the_users_work_is_the_agents_so_restoring_loses_nothing(repo, agent):
    agent.call(lambda: repo.write("notes.md", "# Title"), "Write", file_path="notes.md")
    command = f"aios restore {losses()[0].id}"
    assert agent.call(lambda: repo.aios(*command.split()[1:]), command=command) == ""
    assert agent.decision("rm notes.md") == "deny"


def test_what_a_command_loses_in_the_background_can_be_restored(repo, agent):
    agent.call("true", command="npm run job &")
    (repo.path / "notes.md").unlink()
    assert repo.json("restore")[0]["lost"] == ["notes.md"]


def test_a_submodules_work_is_saved_and_a_deleted_copy_is_made_again(repo, agent):
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(repo.home.repo("lib").path), "lib")
    repo.write("lib/README.md", "hello\nand the user's patch\n")
    time.sleep(0.02)
    agent.call("true")
    shutil.rmtree(f"{Store(str(repo.path)).folder}/objects")
    assert "lib/README.md" in agent.call("git -C lib checkout .")
    repo.aios("restore", losses()[0].id)
    assert "patch" in (repo.path / "lib/README.md").read_text()
