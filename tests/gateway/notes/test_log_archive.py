from aios_hooks.health.sessions import days_ago
from tests.health.lived_in import put


def test_old_logs_move_and_why_still_finds_their_evidence(repo):
    home, fact = repo.home, repo.log("The pool caps at 20.")
    history = repo.json("why", fact)["history"]
    logs, old = home.vault / "AIOS/Log/main", f"{days_ago(31)}.md"
    (logs / f"{days_ago(0)}.md").rename(logs / old)
    put(home, f"AIOS/Log/main/{days_ago(30)}.md", "# Log\n")
    assert repo.json("archive", "--dry-run") == {"archived": [f"AIOS/Log/main/{old}"]}
    assert (logs / old).exists()
    repo.aios("archive")
    assert sorted(path.stem for path in logs.iterdir()) == [days_ago(30), days_ago(0)]
    assert home.git("ls-files", "AIOS/Archive/main/log") == f"AIOS/Archive/main/log/{old}"
    assert repo.json("why", fact)["history"] == history != []


def test_a_day_that_is_archived_already_gains_only_the_new_lines(home):
    name = f"{days_ago(40)}.md"
    archived = put(home, f"AIOS/Archive/main/log/{name}", "# Log\n- one\n")
    put(home, f"AIOS/Log/main/{name}", "# Log\n- one\n- two\n")
    home.aios("archive")
    assert archived.read_text() == "# Log\n- one\n- two\n"
    head = home.git("rev-parse", "HEAD")
    assert home.json("archive") == {"archived": []}
    assert home.git("rev-parse", "HEAD") == head
