import json
import os
import shlex
import shutil
import sys

import pytest

from aios_hooks.errors import AiosError
from aios_hooks.formats.cues import read_cues
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.store.journal import Journal
from aios_hooks.gateway.store.undo import undo
from aios_hooks.sync import remote as network
from aios_hooks.sync.state import sync_state
from aios_hooks.vault import layout
from aios_hooks.vault.vault import open_vault
from tests.scratch import ROOT, Home

PLAN = "AIOS/Wiki/main/Plan.md"


def token():
    return "ghp" + "_" + "a1B2c3D4e5F6" * 3


def settle(one, two):
    """Returns what the clone that had to merge was told."""
    one.sync()
    synced = two.sync()
    one.sync()
    assert one.git("rev-parse", "HEAD") == two.git("rev-parse", "HEAD")
    one.assert_whole()
    two.assert_whole()
    return synced


def test_jammed_sync_keeps_both_additions_and_shows_the_disagreement(one, two):
    one.log("Deploys run on Tuesdays.")
    two.log("The cache is Redis.")
    rivals = one.correct(one.pool, "The pool caps at 30."), two.correct(one.pool, "The pool caps at 40.")
    one.sync()
    said = two.aios("sync").stdout
    assert "aios review" in said and all(rival in said for rival in rivals)
    assert json.loads(one.aios("sync", "--json").stdout)["disputed"] == sorted(rivals)
    assert one.facts() == [
        "Deploys run on Tuesdays.",
        "The cache is Redis.",
        "The pool caps at 30.",
        "The pool caps at 40.",
    ]
    assert one.facts("superseded") == ["The pool caps at 20."]
    assert rivals[0] in one.aios("review").stdout
    one.assert_whole()


def test_a_forgotten_fact_stays_forgotten_and_its_correction_waits_for_review(one, two):
    one.forget(one.pool)
    held = two.correct(one.pool, "The pool caps at 40.")
    assert held in settle(one, two).remarks[0]
    assert (one.facts(), one.facts("proposed")) == ([], ["The pool caps at 40."])
    assert one.facts("retracted") == ["The pool caps at 20."]


def test_a_forgetting_that_was_undone_does_not_win(one, two):
    one.forget(one.pool)
    settle(one, two)
    undo(one.vault, Caller())
    two.forget(two.log("The cache is Redis."))
    settle(one, two)
    assert (two.facts(), two.facts("retracted")) == (["The pool caps at 20."], ["The cache is Redis."])


def test_a_second_machine_needs_only_clone_init_and_wire(repo, home, remote, tmp_path):
    repo.git("remote", "add", "origin", "git@example.com:me/app.git")
    repo.aios("wire", ".")
    repo.log("The pool caps at 20.")
    home.aios("sync", "--remote", "remote.git")
    other = Home(tmp_path / "Other (new)")
    other.git("clone", "-q", remote, "notes", cwd=other.path)
    other.aios("init", "notes")
    checkout = other.repo("renamed")
    checkout.git("remote", "add", "origin", "https://example.com/me/app")
    checkout.aios("wire", ".")
    assert "The pool caps at 20." in checkout.session().context
    other.aios("sync")
    home.aios("sync")
    assert repo.facts() == ["The pool caps at 20."]


def test_vaults_that_were_made_apart_join_one_remote(one, made_apart, remote):
    made_apart.git("branch", "-m", "master")
    made_apart.log("The pool caps at 20.")
    made_apart.log("The cache is Redis.")
    assert made_apart.sync(remote).remarks == []
    one.sync()
    assert one.facts() == ["The cache is Redis.", "The pool caps at 20."]
    assert [scope.name for scope in one.vault.scopes] == ["main"]
    assert one.read(layout.knowledge_map("main")).count("[[") == 1
    assert one.git("branch", "-r") == "origin/main"


def test_files_of_every_kind_merge_and_none_is_lost(one, two):
    one.write(PLAN, "# Plan\n\nShip in May.\n")
    one.write("gone.md", "Old.\n")
    settle(one, two)
    for clone, word in ((one, "June"), (two, "July")):
        clone.write(PLAN, f"# Plan\n\nShip in {word}.\n")
        clone.write("map.png", b"\x89PNG\0\0" + word.encode())
        clone.write("AIOS/Sources/main/talk.md", f"Said in {word}.\n")
    (one.path / "gone.md").unlink()
    two.write("gone.md", "New.\n")
    one.write("run.sh", "#!/bin/sh\n")
    (one.path / "run.sh").chmod(0o755)
    assert len(settle(one, two).remarks) == 4
    assert one.read(PLAN) == "# Plan\n\nShip in June.\n\nShip in July.\n"
    assert {path.read_bytes()[-4:] for path in one.path.glob("map*.png")} == {b"June", b"July"}
    assert {path.read_text() for path in one.path.glob("AIOS/Sources/main/*")} == {"Said in June.\n", "Said in July.\n"}
    assert one.read("gone.md") == "New.\n"
    assert os.access(two.path / "run.sh", os.X_OK)


def test_a_turn_that_a_hook_adds_during_a_sync_stays_queued(one, two, monkeypatch):
    one.say("Remember: alpha needs beta.")
    settle(one, two)
    two.ingest()
    two.sync()
    finish, late = Journal.finish, []

    def finish_after_a_hook(journal):
        if (one.path / ".git/aios/journal").exists():
            late.append(one.say("Remember: gamma is slow."))
        return finish(journal)

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "finish", finish_after_a_hook)
        one.sync()
    (digest,) = one.path.glob("AIOS/Queue/**/*.md")
    assert late[0] in digest.read_text() and "alpha" not in digest.read_text()


_KILLED_SYNC = """
import os, sys
sys.path.insert(0, sys.argv[1])
from aios_hooks.gateway.caller import Caller
from aios_hooks.sync.run import sync
from aios_hooks.vault.vault import Vault
left, staged = int(sys.argv[3]), False
def die_at_a_step(event, args):
    global left, staged
    staged = staged or (event == "os.rename" and str(args[1]).endswith("aios/journal"))
    if staged and (event == "os.rename" or (event == "subprocess.Popen" and "update-ref" in args[1])):
        left -= 1
        if left < 0:
            os._exit(9)
sys.addaudithook(die_at_a_step)
sync(Vault(sys.argv[2]), Caller())
"""


@pytest.mark.parametrize(("step", "edited"), [(0, False), (2, False), (2, True), (5, False)])
def test_a_sync_killed_at_any_step_is_finished_by_the_next_write(one, two, step, edited):
    one.correct(one.pool, "The pool caps at 30.")
    one.sync()
    two.log("The cache is Redis.")
    two.home.run(sys.executable, "-c", _KILLED_SYNC, ROOT, two.path, step, code=9)
    if edited:
        two.note.write_text(two.note.read_text() + "- Typed after the crash.\n")
    two.log("Logged after the crash.")
    settle(one, two)
    expected = ["Logged after the crash.", "The cache is Redis.", "The pool caps at 30."]
    assert one.facts() == expected + ["Typed after the crash."] * edited
    assert one.facts("superseded") == ["The pool caps at 20."]


def test_being_offline_loses_nothing_and_is_on_record(one, two, remote):
    two.write(PLAN, "Typed offline.\n")
    remote.rename(away := remote.with_name("away"))
    with pytest.raises(AiosError, match=r"Cannot reach .* Nothing is lost"):
        two.sync()
    state = sync_state(two.vault)
    assert "Cannot reach" in state.failure and state.unpushed == 1
    away.rename(remote)
    settle(one, two)
    assert one.read(PLAN) == "Typed offline.\n"
    assert (sync_state(two.vault).failure, sync_state(two.vault).unpushed) == ("", 0)


def test_a_lost_push_race_is_merged_and_the_vault_is_not_locked_meanwhile(one, two, monkeypatch):
    one.log("Deploys run on Tuesdays.")
    two.log("The cache is Redis.")
    push = network.Remote.push

    def push_too_late(remote, commit):
        monkeypatch.setattr(network.Remote, "push", push)
        one.sync()
        two.aios("log", "Logged during the push.", "--project", "app")
        return push(remote, commit)

    monkeypatch.setattr(network.Remote, "push", push_too_late)
    two.sync()
    one.sync()
    assert len(one.facts()) == 4


def test_a_remote_that_refuses_the_push_is_quoted(one, remote):
    (remote / "hooks/pre-receive").write_text("#!/bin/sh\necho closed for the night >&2\nexit 1\n")
    (remote / "hooks/pre-receive").chmod(0o755)
    one.log("The cache is Redis.")
    with pytest.raises(AiosError, match="closed for the night"):
        one.sync()


def test_an_unattended_sync_has_no_way_to_prompt(one, home):
    seen = home.path / "seen"
    probe = "import os; print(os.getsid(0), os.environ['GIT_TERMINAL_PROMPT'], os.environ['SSH_ASKPASS_REQUIRE'])"
    one.git(
        "config", "remote.origin.uploadpack", f"{shlex.join([sys.executable, '-c', probe])} >'{seen}'; git-upload-pack"
    )
    one.sync()
    session, *flags = seen.read_text().split()
    assert int(session) != os.getsid(0) and flags == ["0", "never"]


def test_a_secret_in_any_unpushed_commit_stops_the_push_until_it_is_dropped(one, remote, home):
    one.write(PLAN, f"The key is {token()}\n")
    one.commit()
    one.write(PLAN, "The key is elsewhere.\n")
    with pytest.raises(AiosError, match=f"line 1 of {PLAN} in commit") as caught:
        one.sync()
    assert token() not in str(caught.value)
    home.run("sh", "-c", str(caught.value).splitlines()[-1])
    published = home.git("cat-file", "--batch-all-objects", "--batch", cwd=remote)
    assert "The key is elsewhere." in published and token() not in published


def test_a_secret_that_only_a_merge_commit_holds_is_found(one, two):
    one.log("The cache is Redis.")
    one.sync()
    two.write(PLAN, "Plain.\n")
    two.commit()
    two.git("pull", "-q", "--no-rebase", "--no-commit")
    two.write(PLAN, f"Plain.\n{token()}\n")
    two.commit()
    with pytest.raises(AiosError, match=f"line 2 of {PLAN}"):
        two.sync()


def test_edits_by_hand_that_may_not_be_committed_stop_the_sync(one):
    one.write(layout.SCOPES, one.read(layout.SCOPES) + "work\tWork\tacme\t-\n")
    one.write(PLAN, f"Acme pays.\n{token()}\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n")
    head = one.git("rev-parse", "HEAD")
    with pytest.raises(AiosError) as caught:
        one.sync()
    assert all(words in str(caught.value) for words in ("holds a secret", "word of scope work", "conflict markers"))
    assert one.git("rev-parse", "HEAD") == head


@pytest.mark.parametrize(
    ("path", "mode", "text", "cause"),
    [
        (layout.SETTINGS, "100644", "format = 2\n", "format 2.*Upgrade AIOS"),
        (layout.SETTINGS, "100644", "format = \n", "not valid TOML"),
        ("link.md", "120000", "../outside", "symlink"),
        ("../escaped.md", "100644", "x", "no place for a note"),
        (".GIT/config", "100644", "x", "no place for a note"),
        ("linked/note.md", "100644", "x", "linked is a symlink"),
        (".env", "100644", "x", "git ignores a file"),
    ],
)
def test_a_remote_that_is_unsafe_or_newer_changes_nothing(one, remote, home, path, mode, text, cause):
    (home.path / "outside").mkdir()
    (one.path / "linked").symlink_to(home.path / "outside")
    one.write(".env", "mine")

    def git(*args, stdin=""):
        return home.git(*args, cwd=remote, stdin=stdin)

    def tree_with(tree, name, *rest):
        rows = {row.split("\t")[1]: row for row in git("ls-tree", tree).splitlines()} if tree else {}
        if rest:
            inner = tree_with(rows[name].split()[2] if name in rows else "", *rest)
            rows[name] = f"040000 tree {inner}\t{name}"
        else:
            rows[name] = f"{mode} blob {git('hash-object', '-w', '--stdin', stdin=text)}\t{name}"
        return git("mktree", stdin="\n".join([*rows.values(), ""]))

    git("update-ref", "HEAD", git("commit-tree", "-p", "HEAD", "-m", "Odd", tree_with("HEAD", *path.split("/"))))
    head = one.git("rev-parse", "HEAD")
    with pytest.raises(AiosError, match=cause):
        one.sync()
    assert one.git("rev-parse", "HEAD") == head and one.git("status", "--porcelain") == "?? linked"
    assert not os.listdir(home.path / "outside") and not (home.path / "escaped.md").exists()


def test_a_code_repo_is_refused_as_a_remote_and_not_remembered(home):
    code = home.repo()
    code.commit("Code", **{"main.py": "pass\n"})
    assert "not a vault" in home.aios("sync", "--remote", code.path, code=1).stderr
    assert "aios sync --remote URL" in home.aios("sync", code=1).stderr


def test_a_rewritten_history_is_not_merged_back(one, two, remote):
    two.sync()
    one.git("commit", "-q", "--amend", "--no-verify", "-m", "Rewritten")
    with pytest.raises(AiosError, match="vault's history was rewritten") as caught:
        one.sync()
    one.home.run("sh", "-c", str(caught.value).splitlines()[-1])
    one.sync()
    with pytest.raises(AiosError, match="remote's history was rewritten"):
        two.sync(remote)
    two.aios("sync", env={"AIOS_FORCE": "1"})


def test_unrelated_repos_of_one_name_do_not_come_to_share_memory(one, two):
    for clone in (one, two):
        clone.write("AIOS/Projects/main/api.md", f"---\norigin: example.com/{clone.path.name}/api\n---\n# api\n")
    one.sync()
    with pytest.raises(AiosError, match="Nothing was merged"):
        two.sync()


def test_a_repo_with_no_origin_is_known_on_another_machine_by_its_commits(repo, home, wire):
    unrelated = home.repo("unrelated", commit=False)
    unrelated.commit("Start")
    repo.path = repo.path.rename(home.path / "elsewhere")  # as on a machine where the wired path is not
    shutil.rmtree(home.path / ".local/state/aios/wired")
    wire(unrelated)
    wire(repo)
    assert [row.name for row in open_vault().repos] == ["app", "unrelated", "app"]


def test_a_digest_that_grew_while_another_clone_ingested_it_keeps_only_its_new_turn(one, two):
    one.say("Remember: alpha needs beta.")
    settle(one, two)
    two.ingest()
    late = one.say("Remember: gamma is slow.")
    settle(two, one)
    (digest,) = two.path.glob("AIOS/Queue/**/*.md")
    assert late in digest.read_text() and "alpha" not in digest.read_text()


def test_cues_merge_row_by_row_and_leave_with_a_fact_that_one_side_forgot(one, two):
    first, second = one.log("Logos live in S3.", cues="brand images"), two.log("Refunds take days.", cues="money back")
    settle(one, two)
    one.forget(first)
    one.forget(one.pool)
    two.aios("cues", "--apply", "-", stdin=f"{one.pool}: connections\n{first}: artwork\n{second}: reimburse")
    assert not settle(one, two).remarks
    assert read_cues(one.read(layout.cues_file("AIOS/Projects/main/app.md"))) == {second: "reimburse"}
