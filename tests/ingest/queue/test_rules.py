import pytest

from aios_hooks.ingest.queue.rules import remembered


@pytest.mark.parametrize(
    ("said", "lifted"),
    [
        ("Fix it. Also, remember that the API is v2. Thanks", [("fact", "The API is v2.")]),
        ("remember: never deploy on Friday", [("rule", "Never deploy on Friday")]),
        ("From now on, use pnpm, e.g. for CI.", [("rule", "Use pnpm, e.g. for CI.")]),
        ("Do you remember that the cache was slow?", []),
        ("I don't remember that being there.", []),
        ("Remember to run the tests.", []),
        ("Remember that we must not…", []),
        (
            "Fix it. Remember these: - never force-push - the API is v2. It is frozen. - staging is in Oslo. Now go.",
            [("rule", "Never force-push"), ("fact", "The API is v2. It is frozen."), ("fact", "staging is in Oslo.")],
        ),
        (
            "From now on: 1. use pnpm - not npm 2. sign commits",
            [("rule", "Use pnpm - not npm"), ("rule", "sign commits")],
        ),
        ("Some things to remember: * we ship on Mondays * is CI slow?", [("fact", "We ship on Mondays")]),
        ("I don't remember these: - the old flag - the new flag", []),
    ],
)
def test_only_an_explicit_request_is_lifted(said, lifted):
    assert [(x.kind, x.text) for x in remembered(said)] == lifted


def test_an_empty_queue_is_skipped(repo):
    assert repo.aios("ingest").stdout == "queue empty, skipping\n"


def test_every_turn_is_ingested_once_with_an_ingest_in_mid_session(repo):
    session = repo.session()
    for number in range(20):
        session.turn(f"Remember that limit {number} is known.")
        if number == 9:
            stale = repo.digests()[0], repo.digests()[0].read_bytes()
            repo.aios("ingest")
            stale[0].write_bytes(stale[1])  # as when a hook had read the digest just before the ingest took it
    repo.aios("ingest")
    assert repo.facts() == [f"limit {number} is known." for number in range(20)]
    (archived,) = (repo.home.vault / "AIOS/Archive/main/digests").rglob("*.md")
    assert archived.read_text().count("- user:") == 20
    assert (repo.digests(), repo.home.git("status", "--porcelain")) == ([], "")
    assert "limit 19" in repo.session().context.partition("Where you left off")[2]


def test_a_turn_that_arrives_after_the_brief_stays_queued(repo):
    session = repo.session()
    session.turn("The first request")
    batch = repo.aios("ingest", "--brief").stdout.partition('"batch": "')[2][:8]
    session.turn("The second request")
    repo.aios("ingest", "--apply", "-", stdin=f'{{"batch": "{batch}", "operations": []}}')
    (rest,) = repo.digests()
    assert "second request" in rest.read_text()
    assert "first request" not in rest.read_text()


def test_a_revert_retracts_its_commits_reason(repo):
    session = repo.session()
    repo.commit("Cache lookups\n\nNeeded because the API is slow.")
    session.stop()
    repo.aios("ingest")
    assert repo.facts() == ["Cache lookups: Needed because the API is slow."]
    repo.git("revert", "--no-edit", "HEAD")
    session.stop()
    repo.aios("ingest")
    assert repo.facts() == ['"Cache lookups" was tried and reverted.']


def test_recent_work_is_bounded_and_the_map_follows(repo):
    repo.home.configure("[ingest]\nrecent_work = 3")
    session = repo.session()
    for number in range(5):
        repo.commit(f"Step {number}")
    session.stop()
    repo.aios("ingest")
    assert [line.split()[3] for line in repo.note.read_text().partition("## Recent work\n")[2].splitlines()] == list(
        "234"
    )
    assert "Step 0" in next((repo.home.vault / "AIOS/Archive/main/work").rglob("*.md")).read_text()
    assert (repo.home.vault / "AIOS/Maps/main/Knowledge Map.md").read_text().count(
        "[[AIOS/Projects/main/app|app]]"
    ) == 1


def test_dry_run_and_undo_leave_the_digest_queued(repo):
    repo.session().turn("Remember that the queue is safe.")
    assert "The queue is safe." in repo.aios("ingest", "--dry-run").stdout
    assert (repo.facts(), len(repo.digests())) == ([], 1)
    repo.aios("ingest")
    repo.aios("undo")
    assert (repo.facts("--all"), len(repo.digests())) == ([], 1)
    repo.aios("ingest")
    assert repo.facts() == ["The queue is safe."]


def test_a_typed_list_gives_one_fact_a_bullet(repo):
    repo.session().turn("Remember these:\n- never force-push\n- the API is v2\n\nNow fix the build")
    repo.aios("ingest")
    assert repo.facts() == ["Never force-push", "The API is v2."]
