import pytest

TOKEN = "ghp_" + "Zq7Lw2Xv9Kp4" * 3


def commit(home, path, text, *options, code):
    (home.vault / path).parent.mkdir(parents=True, exist_ok=True)
    (home.vault / path).write_text(text)
    if not options:
        home.git("add", path)
    return home.run("git", "commit", "-m", "By hand", *options, cwd=home.vault, code=code).stderr


def test_a_secret_is_stopped_without_being_shown(home):
    said = commit(home, "AGENTS.md", f"one\n{TOKEN}\n", "-a", code=1)
    assert "AGENTS.md, line 2" in said
    assert TOKEN not in said


def test_the_wall_holds_one_way(home):
    home.aios("scope", "add", "main", "--tokens", "gardening")
    home.aios("scope", "add", "work", "--tokens", "roadrunner", "--allow-from", "main")
    commit(home, "AIOS/Wiki/work/a.md", "Gardening", code=0)
    assert "scope work" in commit(home, "AIOS/Wiki/main/a.md", "RoadRunner", code=1)
    assert home.json("scope", "check", "-", "--scope", "main", stdin="ok\nroadrunner", code=1) == [
        {"line": 2, "message": "a walled word of scope work"}
    ]


def test_the_wall_holds_in_a_folder_of_other_letter_case_and_refuses_a_list_with_commas(home):
    assert "'acme|globex'" in home.aios("scope", "add", "work", "--tokens", "acme, globex", code=2).stderr
    home.aios("scope", "add", "work", "--tokens", "acme|globex")
    commit(home, "AIOS/wiki/Work/a.md", "Acme", code=0)
    assert "scope work" in commit(home, "AIOS/wiki/Main/a.md", "Acme", code=1)


def test_a_source_can_be_added_and_never_changed(home):
    commit(home, "AIOS/Sources/main/a.md", "one", code=0)
    assert "never changes" in commit(home, "AIOS/Sources/main/a.md", "two", code=1)


@pytest.mark.parametrize("shared", [False, True])
def test_a_hook_that_was_there_still_runs_and_comes_back_at_uninstall(home, shared):
    folder = home.path / "hooks" if shared else home.vault / ".git/hooks"
    folder.mkdir(exist_ok=True)
    script = "#!/bin/sh\necho THEIRS >&2\n"
    (folder / "pre-commit").write_text(script)
    (folder / "pre-commit").chmod(0o755)
    if shared:
        home.git("config", "--global", "core.hooksPath", folder)
    home.aios("init")
    home.aios("init")
    assert commit(home, "a.md", TOKEN, code=1).count("THEIRS") == 1
    home.aios("uninstall")
    assert (folder / "pre-commit").read_text() == script
    assert commit(home, "a.md", "harmless", code=0) == "THEIRS\n"
