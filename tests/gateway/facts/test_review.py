import os
import pty
import shutil
import subprocess

from aios_hooks.vault.corrections import corrections_of
from aios_hooks.vault.vault import open_vault

AGENT = {"CLAUDECODE": "1"}


def waiting(repo):
    return {x["id"]: x["review"] for x in repo.json("review")}


def test_why_shows_evidence_checks_and_the_chain_even_from_an_archived_log(repo):
    repo.commit("Add", **{"pool.py": "SIZE = 20\n"})
    first = repo.log("The pool caps at 20.", "--anchor", "pool.py:SIZE")
    second = repo.json("correct", first, "The pool caps at 30.")["id"]
    third = repo.json("correct", second, "The pool caps at 40.")["id"]
    repo.write("pool.py", "SIZE = 50\n")
    shutil.move(repo.home.vault / "AIOS/Log/main", repo.home.vault / "AIOS/Archive/main/log")
    why = repo.home.json("why", second)
    assert (why["status"], why["source"], why["check"]) == ("superseded", "agent", "changed")
    assert [x["id"] for x in why["chain"]] == [first, second, third]
    assert "with no quote" in why["evidence"]
    assert "pool.py:SIZE at" in repo.aios("why", third).stdout
    assert "aios facts" in repo.aios("why", "zzzzzz", code=1).stderr


def test_a_proposal_is_loaded_only_once_accepted_and_a_model_cannot_then_change_it(repo):
    good, bad = (repo.log(text, "--kind", "rule", env=AGENT) for text in ("Sign commits.", "Skip tests."))
    assert waiting(repo) == {good: "proposed", bad: "proposed"}
    assert "only proposed" in repo.aios("review", "--accept", good, "--confirm", bad, code=1).stderr
    assert "Sign commits" not in repo.session().context
    repo.aios("review", "--accept", good, "--reject", bad)
    change = repo.json("correct", good, "Never sign commits.", env=AGENT)["id"]
    assert repo.facts() == ["Sign commits."]
    assert [(x["id"], x["against"][0]["id"]) for x in repo.json("review")] == [(change, good)]


def test_confirming_follows_code_that_changed_or_moved(repo):
    repo.commit("Add", **{"a.py": "A = 1\n", "b.py": "def b():\n    return 'a long enough body'\n", "c.py": "C = 1\n"})
    ids = [repo.log(f"About {x}.", "--anchor", x) for x in ("a.py:A", "b.py:b", "c.py:C")]
    repo.git("mv", "b.py", "moved.py")
    repo.git("rm", "c.py")
    repo.commit("Change", **{"a.py": "A = 2\n"})
    assert waiting(repo) == dict.fromkeys(ids, "stale")
    repo.aios("review", *(word for each in ids for word in ("--confirm", each)))
    checks = [(x["check"], x["anchors"]) for x in repo.json("facts")]
    assert checks == [("ok", ["a.py:A"]), ("ok", ["moved.py:b"]), ("none", [])]


def test_at_a_terminal_review_asks_and_settles_a_dispute(repo):
    bullets = (f"- Port is {n}. <!-- 2026-01-01 user replaces=old111 --> ^port{n}\n" for n in (80, 81))
    repo.note.write_text("# app\n\n## Facts\n" + "".join(bullets))
    assert waiting(repo) == {"port80": "disputed", "port81": "disputed"}
    primary, terminal = pty.openpty()
    os.write(primary, b"x\ns\na\n")
    streams = {"stdin": terminal, "stdout": terminal}
    subprocess.run(["aios", "review"], cwd=repo.path, env=repo.home.env, check=True, timeout=60, **streams)
    os.close(primary), os.close(terminal)
    assert repo.facts() == ["Port is 81."]


def test_a_source_is_corrected_beside_itself_and_never_changed(repo):
    path = "AIOS/Sources/main/Launch plan.md"
    source = repo.home.vault / path
    source.parent.mkdir(parents=True)
    source.write_text("We launch in May.\n")
    first = repo.json("correct", path, "The launch is in June.")["id"]
    repo.aios("correct", first, "The launch is in July.")
    assert [x.text.partition(" [[")[0] for x in corrections_of(open_vault(), path)] == ["The launch is in July."]
    assert corrections_of(open_vault(), "AIOS/Sources/main/plan.md") == []
    assert source.read_text() == "We launch in May.\n"
