"""`wire --all`, and the offer of other clients."""

import os
import pty
import subprocess


def test_all_wires_each_repo_once_and_goes_on_past_a_broken_one(home, repo):
    home.repo("client/it's api")
    home.repo("other/app").git("worktree", "add", "-q", home.path / "work/app-fix")
    home.repo("broken").write(".claude/settings.json", "{nope")
    untouched = [home.repo(name) for name in ("app/vendor/lib", ".cache/tool", "web/node_modules/left-pad")]

    assert "Would wire 2 repos" in home.aios("wire", "--all", "work", "--dry-run", code=1).stdout
    assert not (home.path / "work/other/app/.claude").exists()
    said = home.aios("wire", "--all", home.path, code=1).stdout
    assert "Found 4 repos" in said
    assert "Wired 2 repos; 1 wired already; 1 not wired." in said
    assert "broken/.claude/settings.json" in said
    projects = {row["project"] for row in home.json("wire", "--all", "work", code=1) if row["was_wired"]}
    assert projects == {"main/app", "main/it-s-api", "main/other-app"}
    assert not [each for each in untouched if (each.path / ".claude").exists()]


def test_wiring_ends_with_what_it_found(home):
    for name in ("one", "two"):
        repo = home.repo(name)
        repo.commit("Add", **{"pay.py": "TRIES = 1\n", "AGENTS.md": "Cards are charged in `pay.py`.\n"})
        repo.git("mv", "pay.py", "checkout.py")
        repo.commit("Rename")
    assert repo.aios("wire", ".").stdout.endswith("AGENTS.md:1: pay.py moved to checkout.py.\n")
    assert "1 line in main/one, 1 line in main/two" in home.aios("wire", "--all", "work").stdout.splitlines()[-1]


def test_all_says_when_there_is_nothing_to_wire(home):
    (home.path / "empty").mkdir()
    assert "no git repo under" in home.aios("wire", "--all", "empty", code=1).stderr
    assert "is not a folder" in home.aios("wire", "--all", "nowhere", code=2).stderr


def test_several_repos_as_arguments_are_explained_and_none_is_wired(home):
    paths = [home.repo(name).path for name in ("a", "b", "main")]
    for several in (paths[:2], paths):
        assert "aios wire --all DIR" in home.aios("wire", *several, code=2).stderr
    assert not (paths[0] / ".claude").exists()
    assert "main/a" in home.aios("wire", "a", "main", cwd=home.path / "work").stdout  # a scope, though a folder too


def test_a_person_is_offered_the_clients_that_are_installed(home):
    repo, programs = home.repo(), home.path / ".local/bin"
    for name in ("codex", "gemini"):
        (programs / name).symlink_to("/bin/false")
    assert "too?" not in repo.aios("wire", ".").stdout
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\nn\nn\n")
    env = {**home.env, "PATH": f"{programs}:{os.defpath}"}
    said = subprocess.check_output(["aios", "wire", "."], cwd=repo.path, env=env, stdin=terminal, timeout=60)
    assert b"It stays off." in said  # the one question about a model comes last
    assert [(repo.path / name).exists() for name in (".claude", ".codex", ".gemini")] == [True, True, False]
