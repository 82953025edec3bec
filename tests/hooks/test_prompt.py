import re
import time
from pathlib import Path

from aios_hooks.recall.search.index_file import index_folder
from aios_hooks.vault.vault import open_vault
from tests.scratch import real_modules, wait_for

QUESTION = "Why is the pgbouncer pool so small?"


def context(session, prompt, **options):
    reply = session.hook("UserPromptSubmit", prompt=prompt, **options)
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def write(home, path, text):
    (home.vault / "AIOS" / path).parent.mkdir(parents=True, exist_ok=True)
    (home.vault / "AIOS" / path).write_text(text)


def days_ago(days):
    return time.strftime("%Y-%m-%d", time.localtime(time.time() - days * 86400))


def test_a_fact_is_seen_as_it_stands_a_moment_after_each_change(repo):
    session = repo.session()
    old = repo.log("The pgbouncer pool caps at 20.")
    assert "caps at 20" in context(session, QUESTION)
    assert "caps at" not in context(session, QUESTION)
    new = repo.json("correct", old, "The pgbouncer pool caps at 30.")["id"]
    assert re.findall(r"caps at \d+", context(repo.session(start=False), QUESTION)) == ["caps at 30"]
    assert "caps at" not in context(repo.session(), QUESTION)  # the start has given it
    repo.aios("forget", new)
    assert "caps at" not in context(repo.session(start=False), QUESTION)


def test_a_paragraph_that_the_start_gave_is_not_given_again(repo):
    write(repo.home, "Context/main/domain.md", "## Data\n\nThe pgbouncer pool is shared.\n")
    assert "is shared" in context(repo.session(start=False), QUESTION)
    assert "is shared" not in context(repo.session(), QUESTION)


def test_the_time_is_local_and_each_part_can_be_switched_off(repo):
    repo.note.write_text("- The pgbouncer pool caps at 20.\n")
    session = repo.session(start=False)
    assert context(session, f"<task-notification>{QUESTION}") == ""
    assert re.fullmatch(r"Local time: \w{3} [-\d]{10} \d\d:\d\d JST", context(session, "ok", env={"TZ": "JST-9"}))
    repo.home.configure("[hooks]\nclock = false")
    assert context(session, QUESTION).startswith("AIOS memory")
    repo.home.configure("prompt = false")
    assert context(repo.session(start=False), QUESTION) == ""


def test_what_is_overdue_is_told_once_and_again_when_it_changes(repo):
    repo.aios("engine", "command", "--command", "true")
    session = repo.session(start=False)
    write(repo.home, f"Queue/main/app/{days_ago(0)}-120000-b.md", "")
    assert "Overdue" not in context(session, "ok")
    write(repo.home, f"Queue/main/app/{days_ago(4)}-120000-a.md", "")
    write(repo.home, "Sources/main/paper.md", "Words.")
    for days in (30, 9):
        write(repo.home, f"Wiki/main/Reviews/{days_ago(days)}.md", "")
    repo.note.write_text("- A guess. <!-- 2026-03-02 agent status=proposed --> ^held0001\n")
    assert context(session, "ok").endswith(
        "waited 4 days (/aios-ingest); 1 unread source; 9 days since the weekly review; 1 fact to review (aios review)."
    )
    assert "Overdue" not in context(session, "ok")
    write(repo.home, f"Wiki/main/Reviews/{days_ago(0)}.md", "Read [[paper]].")
    assert context(session, "ok").endswith("waited 4 days (/aios-ingest); 1 fact to review (aios review).")


def test_the_index_is_built_in_the_background_and_not_at_every_prompt(repo):
    write(repo.home, "Wiki/main/Pooling.md", "The pgbouncer pool is small to spare the primary.")
    session = repo.session(start=False)
    assert "spare" not in context(session, QUESTION, env={"AIOS_BACKGROUND": ""})
    marker = Path(index_folder(open_vault(), "main"), ".refreshed")
    first = marker.stat().st_mtime_ns
    wait_for(lambda: "spare the primary" in context(session, QUESTION))
    assert marker.stat().st_mtime_ns == first


def test_it_loads_no_dear_module(repo):
    repo.note.write_text("- The pgbouncer pool caps at 20.\n")
    write(repo.home, "Wiki/main/Pooling.md", "The pgbouncer pool is small.")
    time.sleep(0.02)  # a note that was written within this tick of the clock is not quoted
    repo.aios("search", "pool")
    launcher = repo.home.path / ".local/share/aios/hook"
    launcher.write_text(launcher.read_text().replace("-I -S", "-I -S -X importtime"))
    payload = repo.session(start=False).payload("UserPromptSubmit", prompt=QUESTION)
    done = repo.home.run(launcher, "prompt", cwd=repo.path, stdin=payload)
    assert "Pooling.md" in done.stdout
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not loaded & real_modules("re", "json", "typing", "datetime", "hashlib", "aios_hooks.recall.search.index")


def test_facts_to_review_include_the_disputed_and_those_last_seen_stale(repo):
    repo.commit("Add the pool", **{"pool.py": "SIZE = 20\n"})
    stale = repo.log("The pool caps at 20.", "--anchor", "pool.py:SIZE")
    with repo.note.open("a") as note:
        for key, value in (("rival001", "Oslo"), ("rival002", "Lund"), ("alone001", "Bern")):
            note.write(f"- It runs in {value}. <!-- 2026-03-02 user replaces={key[:5]}old --> ^{key}\n")
    repo.commit("Grow the pool", **{"pool.py": "SIZE = 50\n"})
    session = repo.session()
    assert f"{len(repo.json('review'))} facts to review" in (said := context(session, "ok"))
    assert "3 facts" in said
    repo.aios("review", "--confirm", stale)
    assert "2 facts to review" in context(session, "ok")
    repo.note.write_text(repo.note.read_text().replace("- It runs in Oslo", "- [x] It runs in Oslo"))
    assert "to review" not in context(repo.session(), "ok")
