import os
import pty
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.store.transaction import write
from aios_hooks.vault.vault import open_vault

AGENT = {"CLAUDECODE": "1"}


def test_log_correct_forget_and_their_retries(repo):
    first = repo.log("The pool caps at 20.", "--kind", "gotcha")
    assert repo.log("the pool caps  at 20") == first
    second = repo.json("correct", first, "The pool caps at 30.")["id"]
    assert repo.json("correct", first, "The pool caps at 30.")["id"] == second
    assert "corrected or forgotten" in repo.aios("log", "The pool caps at 20.", code=1).stderr
    assert "20" not in repo.note.read_text().replace("2026", "").partition("# app")[2].partition("<!--")[0]
    repo.aios("forget", second)
    repo.home.aios("forget", second)
    assert {(x["id"], x["kind"], x["status"]) for x in repo.json("facts", "--all")} == {
        (first, "gotcha", "superseded"),
        (second, "gotcha", "retracted"),
    }
    assert repo.log("The pool caps at 20.", "--again") != first
    assert repo.home.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("args", "code", "cause"),
    [
        (["log", " "], 2, "empty"),
        (["log", "x" * 2001], 2, "2,000"),
        (["log", "x", "--kind", "opinion"], 2, "gotcha"),
        (["log", "x", "--anchor", "nowhere.py"], 2, "nowhere.py"),
        (["log", "x", "--project", "../other"], 2, "no scope"),
        (["correct", "zzzzzz", "x"], 1, "aios facts"),
        (["undo"], 1, "nothing to undo"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(repo, args, code, cause):
    head = repo.home.git("rev-parse", "HEAD")
    assert cause in repo.aios(*args, code=code).stderr
    assert (repo.home.git("rev-parse", "HEAD"), repo.home.git("status", "--porcelain")) == (head, "")


def test_the_user_is_credited_at_a_terminal_or_by_quote_and_a_models_rule_waits(repo):
    primary, terminal = pty.openpty()
    subprocess.run(["aios", "log", "Typed."], cwd=repo.path, env=repo.home.env, stdin=terminal, check=True)
    os.close(primary), os.close(terminal)
    repo.session().say("Never use tabs. Always use pnpm.")
    repo.log("Always use pnpm.", "--kind", "rule", env=AGENT)
    repo.log("Use tabs.", "--kind", "rule", env=AGENT)
    assert {x["text"]: (x["source"], x["status"]) for x in repo.json("facts", "--all")} == {
        "Typed.": ("user", "current"),
        "Always use pnpm.": ("user", "current"),
        "Use tabs.": ("agent", "proposed"),
    }


@pytest.mark.parametrize(
    "original",
    [
        b"---\ntitle: Ops: runbook\nv: 3.10 # keep\n---\n# app\n\n## Facts\n- By hand.\n",
        b"\xef\xbb\xbf---\r\na: b\r\n---\r\n## Facts\r\n- By hand.\r\n",
        b"---\nnever: closes\n## Facts\n- By hand.\n",
        "\ufeff## Facts\n- By hand.\n".encode("utf-16-le"),
    ],
)
def test_a_write_keeps_every_other_byte(repo, original):
    repo.note.write_bytes(original)
    repo.log("New.")
    assert repo.facts() == ["By hand.", "New."]
    assert repo.note.read_bytes().startswith(original)
    assert repo.note.read_bytes().endswith(original[-2:] if original[-2:] in (b"\r\n", b"\n\0") else b"\n")


def test_sixteen_writers_and_an_edit_by_hand_during_an_ingest_all_survive(repo):
    repo.session().turn("Remember that ingest is slow.")
    batch = repo.aios("ingest", "--brief").stdout.partition('"batch": "')[2][:8]
    repo.note.write_text(repo.note.read_text() + "\n## Facts\n- By hand.\n")
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(repo.log, [f"Fact {n}." for n in range(16)]))
    repo.aios("ingest", "--apply", "-", stdin=f'{{"batch": "{batch}", "operations": []}}')
    assert sorted(repo.facts()) == sorted(["By hand.", "ingest is slow.", *(f"Fact {n}." for n in range(16))])


def test_an_edit_made_while_the_lock_is_held_is_not_overwritten(repo):
    runs = []

    def work(transaction):
        text = transaction.read("AIOS/Projects/main/app.md")
        if not runs:
            repo.note.write_text(text + "by hand\n")
        runs.append(text)
        transaction.write("AIOS/Projects/main/app.md", text + "ours\n")

    write(open_vault(), Caller(), "Test", work)
    assert repo.note.read_text().endswith("by hand\nours\n")


def test_a_commit_holds_only_our_paths_whatever_gits_setup(repo):
    home = repo.home
    (home.path / ".gitconfig").write_text("[commit]\ngpgsign = true\n[gpg]\nprogram = false\n")
    (home.vault / "draft.md").write_text("staged by the user")
    home.git("add", "draft.md")
    head = repo.git("rev-parse", "HEAD")
    repo.log("A fact.", env={"GIT_DIR": str(repo.path / ".git"), "GIT_INDEX_FILE": str(repo.path / ".git/index")})
    assert home.git("status", "--porcelain") == "A  draft.md"
    assert repo.git("rev-parse", "HEAD") == head


def test_a_stale_git_lock_is_cleared(repo):
    (repo.home.vault / ".git/index.lock").touch()
    repo.log("A fact.")
    assert repo.home.git("status", "--porcelain") == ""


def test_undo_goes_back_step_by_step_and_leaves_edits_by_hand(repo):
    repo.aios("correct", repo.log("One."), "Two.")
    repo.note.write_text(repo.note.read_text().replace("## Facts\n", "## Facts\n- By hand.\n"))
    repo.aios("undo")
    assert sorted(repo.facts("--all")) == ["By hand.", "One."]
    repo.aios("undo")
    assert repo.facts("--all") == ["By hand."]


def test_a_profile_is_replaced_only_on_request_and_keeps_its_facts(repo):
    repo.log("Works in UTC.", "--to", "identity")
    repo.aios("profile", "identity", "-", stdin="Backend engineer.")
    assert "--replace" in repo.aios("profile", "identity", "Designer.", code=1).stderr
    repo.aios("profile", "identity", "Designer.", "--replace")
    context = repo.session().context
    assert "Designer." in context
    assert "Works in UTC." in context
    assert "Backend" not in context


def test_a_profile_that_an_agent_writes_is_not_credited_to_the_user(repo):
    for _ in range(2):
        repo.aios("profile", "style", "-", stdin="- Short\n  sentences.\n", env=AGENT)
    assert [(fact["text"], fact["source"]) for fact in repo.json("facts")] == [("Short sentences.", "agent")]


def test_the_wall_refuses_a_fact_and_masks_a_digest(repo):
    repo.aios("scope", "add", "work", "--tokens", "roadrunner")
    assert "wall" in repo.aios("log", "RoadRunner ships in May.", code=1).stderr
    repo.session().turn("Port the ROADRUNNER parser")
    assert "Port the [walled] parser" in repo.digests()[0].read_text()


def test_a_vault_of_a_newer_format_is_refused(repo):
    (repo.home.vault / "AIOS/Systems/aios.toml").write_text("format = 99\n")
    assert "Upgrade AIOS" in repo.aios("log", "x", code=1).stderr
    assert "Upgrade AIOS" in repo.session().notice
