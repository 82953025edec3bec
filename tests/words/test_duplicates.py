import pytest

from aios_hooks.formats.fact import Fact
from aios_hooks.gateway.apply import apply
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.operations import Append, Correct, Forget, Provenance
from aios_hooks.gateway.store.transaction import write
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.vault import open_vault
from aios_hooks.words.duplicates import judge

USER, AGENT, IMPORT = Provenance("user"), Provenance("agent"), Provenance("import")
INGEST = Provenance("agent", by_model=True, turn="t1")


def verdict(old, new, overlap=0.6):
    return judge(new, [Fact("old", old, "fact")], overlap).verdict


def do(operation, provenance=USER):
    vault = open_vault()
    return write(vault, Caller(), "Test", lambda x: apply(x, vault.project("main", "app"), operation, provenance))


def current():
    return [fact.text for fact in read_facts(open_vault(), open_vault().project("main", "app"))]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Service 1 retries twice", "Service 2 retries twice"),
        ("Service A retries twice", "Service B retries twice"),
        ("The job retries twice", "The job retries three times"),
        ("The pool caps at 20", "The pool caps at 200"),
        ("The offset is 5", "The offset is -5"),
        ("Latency must be < 20 ms", "Latency must be > 20 ms"),
        ("The cache is shared between workers", "The cache is not shared between workers"),
        ("The cache is shared between workers", "The cache isn't shared between workers"),
        ("Use pnpm, not npm", "Use npm, not pnpm"),
        ("Alice owns the billing service", "Bob owns the billing service"),
        ("billing calls the ledger", "the ledger calls billing"),
        ("Postgres replaced Redis", "Postgres is replaced by Redis"),
        ("Copy data from staging to prod", "Copy data to staging from prod"),
        ("The limit is in `user`", "The limit is in `users`"),
        ("Set pool_size before start", "Set pool_max before start"),
        ("The parser is written in C", "The parser is written in C++"),
        ("The flag is on in staging", "The flag is off in staging"),
        ("Deploys need approval", "Deploys need approval in production"),
        ("Deploys need approval", "Deploys need approval; except hotfixes"),
        ("Deploys need approval", "Deploys need approval; 2 reviewers"),
        ("The team uses yarn", "The team used yarn"),
        ("缓存在进程之间共享", "缓存不在进程之间共享"),
    ],
)
def test_facts_that_differ_in_meaning_are_both_kept_at_any_overlap(one, other):
    assert {verdict(a, b, overlap) for a, b in ((one, other), (other, one)) for overlap in (0, 0.6)} == {"UNIQUE"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The tests need a running Redis.", "Tests require running Redis"),
        ("Backups are kept for seven days.", "Backups are kept 7 days."),
        ("Never deploy on Fridays.", "On Fridays, don't deploy!"),
        ("Never push directly to main.", "Do not push to main directly."),
        ("Migrations run before the deploy, because workers crash.", "Migrations run before the deploy."),
    ],
)
def test_the_same_in_other_words_is_a_duplicate(old, new):
    assert verdict(old, new) == "DUPLICATE"


def test_a_fact_with_its_reason_added_supersedes_within_the_overlap_set():
    pair = "Migrations run before the deploy.", "Migrations run before the deploy, because workers crash."
    assert (verdict(*pair), verdict(*pair, overlap=0.9)) == ("SUPERSEDE", "UNIQUE")


def test_only_the_user_supersedes_the_users_fact(repo):
    do(Append(text="Builds run in a container."))
    assert do(Append(text="Builds run in a container, because hosts differ."), INGEST).result == "added"
    do(Append(text="Tests run in order.", kind="gotcha"), AGENT)
    assert do(Append(text="Tests run in order; they share state."), AGENT).result == "corrected"
    assert "Builds run in a container." in current()
    assert "Tests run in order." not in current()


def test_the_user_can_make_a_known_fact_a_rule(repo):
    do(Append(text="Commits are signed."), AGENT)
    do(Append(text="Commits are signed.", kind="rule"))
    assert [(x["kind"], x["source"]) for x in repo.json("facts")] == [("rule", "user")]


@pytest.mark.parametrize("route", [INGEST, IMPORT])
def test_a_retired_fact_cannot_return_reworded_or_in_another_note(repo, route):
    do(Forget(id=do(Append(text="The staging database resets every night.")).id))
    do(Correct(id=do(Append(text="The pool caps at 20 connections.")).id, text="The pool caps at 30 connections."))
    for text in (
        "Staging DB resets each night",
        "The staging database is reset nightly.",
        "Every night the staging database gets wiped.",
        "The pool is capped at 20 connections.",
        "The connection pool has a limit of 20.",
    ):
        assert do(Append(text=text), route).result in ("retired", "proposed"), text
    assert do(Append(text="The staging database resets every night.", to="learnings"), route).result == "retired"
    assert do(Append(text="The staging database never resets."), route).result == "added"
    assert current() == ["The pool caps at 30 connections.", "The staging database never resets."]


def test_a_models_preference_waits_like_a_rule(repo):
    assert do(Append(text="Likes force pushes.", to="preferences"), INGEST).result == "proposed"
