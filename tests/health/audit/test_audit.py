import random
import string

from aios_hooks.health.audit.run import audit
from aios_hooks.health.sessions import days_ago
from aios_hooks.vault.vault import open_vault
from tests.health.lived_in import FACTS, PROFILES, SKILL, WIKI, live_in, put, record, session
from tests.scratch import Home


def graded():
    return audit(open_vault(), "main")


def points(name):
    return next(item["score"] for item in graded()["rubric"] if item["name"] == name)


def test_an_empty_vault_scores_nothing_and_each_lost_point_has_a_fix(home):
    report = home.json("audit")
    assert report["score"] == 0
    assert {name: area["max"] for name, area in report["areas"].items()} == dict.fromkeys(
        ("context", "connections", "capabilities", "cadence"), 25
    )
    lost = [finding["points"] for finding in report["findings"]]
    assert (sum(lost), lost) == (100, sorted(lost, reverse=True))
    assert all(finding["fix"] for finding in report["findings"])


def test_a_working_memory_scores_well_with_no_optional_feature_and_hears_first_of_what_is_wrong(repo):
    for days, (kind, text) in enumerate([*FACTS, ("rule", "Write commit subjects in the imperative mood.")]):
        record(repo.home, text, kind, days + 1)
        session(repo.home, days + 1, f"user: {text}")
    names = ("pool", "cache", "queue", "mailer", "router", "ledger", "search")
    repo.commit("Add modules", **{f"{name}.py": "LIMIT = 20\n" for name in names})
    for name in names:
        repo.log(f"Restart {name}.", "--anchor", f"{name}.py")
    repo.log("The pool caps at twenty connections.", "--anchor", "pool.py:LIMIT")
    report = repo.json("audit")
    assert report["score"] >= 65
    assert "Facts anchored to code: 8;" in repo.aios("audit").stdout
    assert [finding["name"] for finding in report["findings"][:3]] == ["facts", "checks", "decisions"]
    assert "aios engine" in report["findings"][0]["fix"]

    repo.commit("Raise it", **{"pool.py": "LIMIT = 30\n"})
    assert repo.json("audit")["findings"][0]["name"] == "stale"
    record(repo.home, "The mailer retries twice before it gives up.", status="proposed")
    assert points("verdicts") == 4


def test_a_clone_on_another_machine_gets_the_same_audit(repo, tmp_path):
    live_in(repo.home)
    report = repo.json("audit")
    assert 65 <= report["score"] <= 80
    assert repo.home.git("status", "--porcelain") == ""
    other = Home(tmp_path / "other")
    other.run("git", "clone", "-q", repo.home.vault, other.vault)
    repo.path.rename(repo.path.with_name("gone"))
    assert other.json("audit") == report


def test_saving_keeps_a_trend_and_changes_no_score(repo):
    home = repo.home
    live_in(home)
    put(home, f"AIOS/Archive/main/log/{days_ago(40)}.md", f"- {days_ago(40)}T09:00:00Z cli audit 12/100: context 8\n")
    before, saved = graded(), repo.json("audit", "--save")
    assert saved["trend"] == [{"date": days_ago(40), "score": 12}, {"date": days_ago(0), "score": before["score"]}]
    assert {**saved, "trend": []} == {**before, "trend": []} == {**graded(), "trend": []}
    head = home.git("rev-parse", "HEAD")
    assert f"today (+{before['score'] - 12})" in repo.aios("audit", "--save").stdout
    assert home.git("rev-parse", "HEAD") == head


def test_stubs_and_copies_buy_nothing(repo):
    home = repo.home
    live_in(home)
    before = {item["name"]: item["score"] for item in graded()["rubric"]}
    for n in range(30):
        record(home, f"Fact {n}.", "rule", n)
        record(home, f"Never edit a migration that has already been merged, part {n}.", "decision", n % 3)
        put(home, f"AIOS/Wiki/main/Stub {n}.md", f"# Stub {n}\n\nSee [[Dunning]], [[Empty {n}]].\n")
        put(home, f"AIOS/Wiki/main/Proration {n}.md", f"Copy {n}. {WIKI['Proration']}\n")
        put(home, f"AIOS/Sources/main/Empty {n}.md", "Nothing.\n")
        put(home, f"AIOS/Skills/copy-{n}/SKILL.md", SKILL.replace("release-notes", f"copy-{n}"))
        put(home, f"AIOS/References/main/api-{n}.md", "---\ncalls: none\n---\n")
    for days in (13, 20, 27, -7):
        put(home, f"AIOS/Wiki/main/Reviews/{days_ago(days)}.md", "# Review\n\nFine.\n")
    assert {item["name"]: item["score"] for item in graded()["rubric"]} == {**before, "tidiness": 0}


def test_one_days_burst_of_facts_counts_as_a_few(repo):
    chance = random.Random(1)
    for _ in range(60):
        record(repo.home, " ".join("".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(6)))
    assert points("facts") == 4


def test_one_text_in_every_profile_counts_once(home):
    for name in PROFILES:
        put(home, f"AIOS/Context/main/{name}.md", PROFILES["identity"])
    assert points("profiles") == 1


def test_each_skill_is_rated_with_what_it_lacks(home):
    put(home, "AIOS/Skills/release-notes/SKILL.md", SKILL)
    put(home, "AIOS/Skills/hidden/skill.md", SKILL)
    home.aios("skill", "new", "stub", "--description", "Tidy the changelog. Use before a release.")
    assert {x["name"]: x["rating"] for x in graded()["skills"]} == {"hidden": 0, "release-notes": 4, "stub": 0}
    home.aios("skill", "enable", "release-notes")
    assert points("skills") == 5
    put(home, "AIOS/Skills/release-notes/SKILL.md", SKILL.replace("## Anti-Goals", ""))
    assert graded()["skills"][1] == {"name": "release-notes", "rating": 4, "faults": ["Add an Anti-Goals section."]}


def test_neglect_and_broken_notes_cost_points(repo):
    live_in(repo.home)
    assert (points("ingest"), points("tidiness")) == (9, 2)
    session(repo.home, 9, "user: Still waiting", queued=True)
    put(repo.home, "AIOS/Wiki/main/Broken.md", b"\xff\xff\xff")
    assert (points("ingest"), points("tidiness")) == (0, 1)
