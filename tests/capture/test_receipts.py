from aios_hooks.capture import receipts
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.store.transaction import write
from aios_hooks.ingest.queue.aging import age_out
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import open_vault

POOL = "The pgbouncer pool caps at 20."
PROJECT = Project("main", "app")


def ask(repo, prompt):
    repo.session(start=False).hook("UserPromptSubmit", prompt=prompt)


def test_why_and_status_tell_when_a_fact_was_given_and_what_called_for_it(repo):
    fact = repo.log(POOL)
    assert repo.json("why", fact)["given"] == []
    repo.session()
    ask(repo, "why is the pgbouncer pool small?")
    given = [(receipt["occasion"], receipt["cause"]) for receipt in repo.json("why", fact)["given"]]
    assert given == [("start", ""), ("prompt", "why is the pgbouncer pool small?")]
    assert "with a prompt: why is the pgbouncer pool small?" in repo.aios("why", fact).stdout
    status = repo.aios("status").stdout
    assert "given at 1 start, and 1 time when the work called for it" in status
    assert f"pool small? ({fact})" in status


def test_a_receipt_keeps_no_secret_and_no_words_where_excerpts_are_off(repo):
    fact = repo.log(POOL)
    token = "ghp_" + "Zq7Lw2Xv9Kp4" * 3
    ask(repo, f"does the pgbouncer pool take {token}?")
    repo.home.configure("[digest]\nexcerpts = false")
    ask(repo, "is the pgbouncer pool a zebra?")
    causes = [receipt["cause"] for receipt in repo.json("why", fact)["given"]]
    assert causes == ["does the pgbouncer pool take [redacted]?", ""]


def test_a_purge_takes_the_words_out_of_receipts(repo):
    fact = repo.log(POOL)
    ask(repo, "is it true that the pgbouncer pool caps at 20?")
    repo.aios("forget", fact, "--purge")
    assert [receipt["cause"] for receipt in repo.json("why", fact)["given"]] == [""]


def test_the_oldest_receipts_drop_off(repo, monkeypatch):
    monkeypatch.setattr(receipts, "_LOG_BYTES", 1000)
    vault = open_vault()
    for number in range(200):
        receipts.add_receipt(vault, PROJECT, "session", [f"fact{number}"], receipts.START)
    kept = receipts.read_receipts(vault, PROJECT)
    assert 20 < len(kept) < 50
    assert kept[-1].ids == ["fact199"]


def test_facts_that_were_never_given_age_out_first(repo):
    repo.home.configure("[ingest]\nmax_facts = 1")
    facts = {"asked001": "2020-01-01", "loaded01": "2020-02-01", "unused01": "2020-03-01"}
    repo.note.write_text("".join(f"- Fact {key}. <!-- {day} git --> ^{key}\n" for key, day in facts.items()))
    vault = open_vault()
    receipts.add_receipt(vault, PROJECT, "session", ["asked001", "loaded01"], receipts.START)
    receipts.add_receipt(vault, PROJECT, "session", ["asked001"], receipts.FILE, "pool.py")
    write(vault, Caller(), "Age", lambda transaction: age_out(transaction, PROJECT))
    assert repo.facts() == ["Fact asked001."]
