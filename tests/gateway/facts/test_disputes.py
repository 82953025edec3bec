import pytest

from aios_hooks.gateway.apply import submit
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.operations import Append, Correct
from aios_hooks.vault.facts import disputed_ids, read_facts
from aios_hooks.vault.vault import open_vault

AGENTS, USERS = "bbbbbbbb", "cccccccc"
NEW = "The CDN is Fastly, for images only."


@pytest.fixture
def dispute(home, repo):
    (home.vault / "AIOS/Projects/main/app.md").write_text(
        "# app\n\n## Facts\n"
        f"- The CDN for the shop is Fastly. <!-- 2026-03-02 agent replaces=aaaaaaaa --> ^{AGENTS}\n"
        f"- Akamai serves the assets. <!-- 2026-03-02 user replaces=aaaaaaaa --> ^{USERS}\n"
    )
    vault = open_vault()
    return vault, vault.project("main", "app")


def test_correcting_one_side_replaces_both(dispute):
    vault, project = dispute
    submit(vault, Caller(person=True), project, Correct(id=AGENTS, text=NEW))
    assert [fact.text for fact in read_facts(vault, project)] == [NEW]


def test_a_model_cannot_retire_the_users_side_by_correcting_the_other(repo, dispute):
    vault, project = dispute
    outcome = submit(vault, Caller(model=True), project, Correct(id=AGENTS, text=NEW))
    assert outcome.result == "proposed" and disputed_ids(read_facts(vault, project)) == {AGENTS, USERS}
    repo.aios("review", "--accept", outcome.id)
    assert [fact.text for fact in read_facts(vault, project)] == [NEW]


def test_a_fuller_wording_of_one_side_leaves_the_dispute_in_view(dispute):
    vault, project = dispute
    submit(vault, Caller(), project, Append(text="The CDN for the shop is Fastly, because it purges quickly."))
    assert disputed_ids(read_facts(vault, project)) == {AGENTS, USERS}
