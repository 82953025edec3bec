import json
import shutil

import pytest

from tests.scratch import Home, Repo

THEIRS = """{
    "unknown": [1.10, "é"],
    "hooks": {
        "Stop": [
            {"hooks": [{"type": "command", "command": "other-tool"}]}
        ]
    }
}"""


def snapshot(repo):
    files = {x: x.is_file() and x.read_bytes() for x in repo.path.rglob("*") if ".git" not in x.parts}
    return files, (repo.path / ".git/info/exclude").read_bytes()


@pytest.mark.parametrize(
    "settings", [None, THEIRS, "\ufeff" + THEIRS.replace("\n", "\r\n"), "{\n}", '{"hooks":{"Stop":[]}}']
)
def test_wiring_twice_adds_one_entry_and_unwire_restores_every_byte(home, wire, settings):
    repo = home.repo()
    if settings:
        repo.write(".claude/settings.json", settings)
        repo.write("CLAUDE.local.md", "My own text, with no final newline")
    before = snapshot(repo)
    wire(repo)
    once = snapshot(repo), home.git("rev-parse", "HEAD")
    wire(repo)
    assert (snapshot(repo), home.git("rev-parse", "HEAD")) == once
    text = (repo.path / ".claude/settings.json").read_text("utf-8-sig")
    assert all(json.dumps(groups).count("aios/hook") == 1 for groups in json.loads(text)["hooks"].values())
    assert str(home.path) not in text
    repo.aios("unwire", ".")
    assert snapshot(repo) == before


def test_unwire_keeps_what_others_changed_meanwhile(repo):
    path = repo.path / ".claude/settings.local.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), "permissions": {"allow": ["Bash(ls)"]}}))
    repo.aios("unwire", ".")
    assert json.loads(path.read_text()) == {"permissions": {"allow": ["Bash(ls)"]}}


def test_invalid_settings_are_refused_with_their_line_and_nothing_changes(home):
    repo = home.repo()
    repo.write(".claude/settings.json", '{\n  "a": 1,\n  // why\n}')
    before = snapshot(repo), home.git("rev-parse", "HEAD")
    assert "settings.json, line 3" in repo.aios("wire", ".", code=1).stderr
    assert (snapshot(repo), home.git("rev-parse", "HEAD")) == before


def test_dry_run_shows_the_diff_and_local_leaves_git_status_clean(home):
    repo = home.repo()
    before = snapshot(repo)
    assert '+    "SessionStart": [' in repo.aios("wire", ".", "--dry-run").stdout
    assert snapshot(repo) == before
    repo.aios("wire", ".", "--local")
    assert repo.git("status", "--porcelain") == ""
    assert "main/app" in repo.session().context


def test_the_pointer_does_not_hide_agents_md(home, wire):
    repo = home.repo()
    repo.commit("Add", **{"AGENTS.md": "x"})
    wire(repo)
    assert not (repo.path / "CLAUDE.local.md").exists()
    assert str(home.vault) in (repo.path / ".claude/rules/aios.local.md").read_text()
    assert repo.git("status", "--porcelain", "-uall") == "?? .claude/settings.json"


def test_every_hook_runs_under_awkward_paths(tmp_path):
    home = Home(tmp_path / "My Work (new)/it's $HOME")
    home.aios("init")
    repo = home.repo("the app")
    repo.aios("wire", ".")
    assert [link for link in repo.json("wire", ".", "--check") if link["fault"]] == []
    repo.session().turn("Remember that paths hold spaces.")
    assert len(repo.digests()) == 1


def test_repos_of_one_name_never_share_memory(home, wire):
    one, two = wire(home.repo("one/api")), home.repo("two/api")
    one.log("Only in one.")
    one.aios("unwire", ".")
    assert wire(two).facts() == []
    assert wire(one).facts() == ["Only in one."]


def test_clones_of_one_origin_are_one_project_and_no_password_is_kept(home, wire):
    one, two = home.repo("one"), home.repo("two")
    one.git("remote", "add", "origin", "https://dev:hunter" + "2pass@example.com/Org/app.git")
    two.git("remote", "add", "origin", "git@example.com:org/app")
    wire(one).log("Shared.")
    assert wire(two).facts() == ["Shared."]
    assert "2pass" not in home.everything_stored()


def test_a_fact_logged_in_a_worktree_outlives_it(repo):
    tree = repo.home.path / "elsewhere"
    repo.git("worktree", "add", "-q", tree)
    (tree / "sub").mkdir()
    Repo(repo.home, tree / "sub").log("From the worktree.")
    repo.git("worktree", "remove", "--force", tree)
    assert repo.facts() == ["From the worktree."]


def test_an_unrelated_repo_nested_in_a_wired_one_is_not_wired(repo):
    assert repo.session(repo.home.repo("app/vendor/lib").path).context == ""


def test_hook_entries_that_outlive_unwire_do_nothing(repo):
    settings = (repo.path / ".claude/settings.local.json").read_text()
    repo.aios("unwire", ".")
    repo.write(".claude/settings.local.json", settings)
    session = repo.session()
    session.turn("Remember that this is off.")
    assert (session.context, session.notice, repo.digests()) == ("", "", [])


def test_the_entries_are_silent_for_a_teammate_without_aios(repo, tmp_path):
    assert repo.session(start=False).hook("SessionStart", env={"HOME": str(tmp_path)}) == {}


def test_wire_seeds_the_note_from_history(home):
    repo = home.repo()
    repo.commit("Cap the pool\n\nTwenty, because pgbouncer starves above that.\n\nSigned-off-by: Dev")
    printed = repo.aios("wire", ".").stdout
    assert "Cap the pool: Twenty, because pgbouncer starves above that. [" in printed
    assert "Start (" in repo.note.read_text()


@pytest.mark.parametrize(
    ("damage", "link"),
    [
        (lambda repo: (repo.home.path / ".local/share/aios/hook").unlink(), "launcher"),
        (lambda repo: repo.write(".claude/settings.json", "{}"), ".claude/settings.json"),
        (
            lambda repo: (repo.home.path / ".claude/settings.json").write_text('{"disableAllHooks": true}'),
            "user settings",
        ),
    ],
)
def test_check_names_the_broken_link(repo, damage, link):
    damage(repo)
    assert [x["name"] for x in repo.json("wire", ".", "--check", code=1) if x["fault"]] == [link]
    assert repo.digests() == []


def test_init_warns_once_and_refuses_a_folder_that_holds_other_things(bare_home):
    (bare_home.path / "notes").mkdir()
    (bare_home.path / "notes/a.md").touch()
    assert "not empty" in bare_home.aios("init", "notes", code=1).stderr
    assert "private" in bare_home.aios("init", "--scope", "Work").stdout
    assert "private" not in bare_home.aios("init").stdout
    assert [row["scope"] for row in bare_home.json("scope", "list")] == ["work"]
    assert bare_home.git("status", "--porcelain") == ""


def test_with_two_scopes_wire_does_not_guess(home):
    home.aios("scope", "add", "work")
    assert "main, work" in home.repo().aios("wire", ".", code=2).stderr


def test_a_command_that_the_user_changed_is_kept_and_uninstall_leaves_the_rest_clean(repo):
    home = repo.home
    mine = home.path / ".claude/commands/aios-log.md"
    mine.write_text("mine")
    assert "Kept your own" in home.aios("init").stdout
    home.aios("uninstall")
    assert repo.git("status", "--porcelain", "--ignored") == ""
    shutil.rmtree(home.vault)
    shutil.rmtree(home.path / "work")
    left = {str(x.relative_to(home.path)) for x in home.path.rglob("*") if x.is_file()}
    assert left == {".gitconfig", ".local/bin/aios", ".claude/commands/aios-log.md"}


def test_the_user_is_told_of_the_one_file_that_git_will_show(home):
    repo, told = home.repo(), "Added hooks to .claude/settings.json. They are safe to commit"
    assert [told in repo.aios("wire", ".").stdout for _ in range(2)] == [True, False]
    assert told not in home.repo("other").aios("wire", ".", "--local").stdout
