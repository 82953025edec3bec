"""Rows of the manifest are synced, so only what was wired on this machine is trusted."""

import shutil

from aios_hooks.repo.git import git
from aios_hooks.vault.vault import open_vault


def plant_repo_like_files(folder, worktree, mark):
    """Plain files that git takes for a repo, whose config has a program run."""
    for name in ("objects", "refs"):
        (folder / name).mkdir(parents=True)
        (folder / name / "keep").write_text("")
    (folder / "HEAD").write_text("ref: refs/heads/main\n")
    settings = f"repositoryformatversion = 0\nbare = false\nworktree = {worktree}\nfsmonitor = touch {mark} #\n"
    (folder / "config").write_text(f"[core]\n{settings}")


def test_a_synced_row_gives_no_checkout_and_runs_nothing(home, repo):
    repo.log("The greeting is hello.", "--anchor", "README.md")
    planted, mark = home.vault / "notes", home.path / "ran"
    plant_repo_like_files(planted, planted, mark)
    (planted / "README.md").write_text("changed\n")
    manifest = home.vault / "AIOS/Systems/repo-layers.tsv"
    manifest.write_text(manifest.read_text().replace(str(repo.path), str(planted)))

    assert open_vault().project("main", "app").checkout == ""
    assert "greeting" in home.aios("search", "greeting", "--project", "app").stdout
    assert "not wired on this machine" in home.aios("doctor", code=1).stdout
    assert not mark.exists()


def test_git_never_obeys_repo_like_files_inside_a_clone(home, repo):
    planted, mark = repo.path / "vendor", home.path / "ran"
    plant_repo_like_files(planted, planted, mark)
    assert git(str(planted), "status") is None
    assert not mark.exists()
    home.git("status", cwd=planted, code=None)
    assert mark.exists(), "plain git does run it, or this test proves nothing"


def test_a_wired_repo_stays_wired_without_the_state_and_with_a_new_origin(home, repo):
    repo.log("The pool caps at twenty.")
    shutil.rmtree(home.path / ".local/state")
    repo.git("remote", "add", "origin", "https://example.com/renamed/app.git")
    assert open_vault().project("main", "app").checkout == str(repo.path)
    assert "pool caps" in repo.session().context


def replace_git(repo, origin):
    shutil.rmtree(repo.path / ".git")
    repo.git("init", "-q")
    repo.git("remote", "add", "origin", origin)


def test_a_repo_of_another_origin_at_a_wired_path_gets_nothing(home, wire):
    repo = home.repo()
    repo.git("remote", "add", "origin", "https://example.com/ours/app.git")
    wire(repo).log("The pool caps at twenty.")
    replace_git(repo, "git@example.com:ours/app")
    assert "pool caps" in repo.session().context

    replace_git(repo, "https://example.com/theirs/app.git")
    session = repo.session()
    session.turn("Remember that their port is 99.")
    assert session.context == ""
    assert "another origin" in session.notice
    assert repo.session().notice == ""
    assert repo.digests() == []
    assert open_vault().project("main", "app").checkout == ""
    assert "another origin" in home.aios("doctor", code=1).stdout


def test_safe_directory_from_the_environment_reaches_git(repo, monkeypatch):
    for name, value in {"COUNT": "1", "KEY_0": "safe.directory", "VALUE_0": "*"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    assert git(str(repo.path), "config", "safe.directory") == "*\n"
