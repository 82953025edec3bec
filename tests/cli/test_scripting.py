"""What a script meets, with no terminal and from outside the repo."""

from aios_hooks.redact.text import REDACTED


def test_a_project_names_its_scope(home, repo):
    home.aios("scope", "add", "work")
    assert "Name one with --scope" in home.aios("audit", code=2).stderr
    assert home.json("audit", "--project", "app")["scope"] == "main"
    assert home.json("lint", "--project", "app") == []
    assert [page["scope"] for page in home.json("report", "--project", "main/app")] == ["main"]
    assert home.json("source", "add", "-", "--project", "app", stdin="# Plan")["path"] == "AIOS/Sources/main/Plan.md"


def test_a_command_is_judged_in_the_named_project_under_its_rules(home, repo):
    repo.write("README.md", "unsaved")
    assert "README.md" in home.json("guard", "explain", "git reset --hard", "--project", "app", code=1)["reason"]
    home.configure('[[project."main/app".guard.rules]]\ncommand = "make deploy"\nverdict = "deny"\n')
    assert home.json("guard", "explain", "make deploy", "--project", "app", code=1)["verdict"] == "deny"


def test_a_second_client_is_refused_rather_than_dropped(home):
    repo = home.repo()
    assert "one client" in repo.aios("wire", ".", "--client", "gemini", "--client", "codex", code=2).stderr
    assert repo.git("status", "--short", "--ignored") == ""


def test_log_says_when_it_stored_other_words(repo):
    assert REDACTED in repo.aios("log", "The door code is <private>four</private> digits long.").stderr


def test_why_tells_of_changed_code_once(repo):
    repo.commit("Add", **{"pool.py": "SIZE = 20\n"})
    fact = repo.json("log", "The pool is small.", "--anchor", "pool.py:SIZE")["id"]
    repo.write("pool.py", "SIZE = 50\n")
    assert repo.aios("why", fact).stdout.count("changed") == 1


def test_a_missing_vault_is_traced_to_the_variable_that_names_it(home):
    assert "AIOS_VAULT" in home.aios("facts", env={"AIOS_VAULT": str(home.path / "gone")}, code=1).stderr


def test_a_fact_that_is_all_secret_is_refused(repo):
    assert "nothing was recorded" in repo.aios("log", "<private>The door code</private>", code=1).stderr
    assert repo.json("facts") == []
