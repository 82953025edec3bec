import random
import stat
from pathlib import Path

import pytest

from aios_hooks.background import ingest_runs
from aios_hooks.formats.clock import instant
from aios_hooks.health.report.content import page_content
from aios_hooks.health.report.page import render
from aios_hooks.health.sessions import days_ago
from aios_hooks.vault.vault import open_vault
from tests.harness.browser import Browser
from tests.health.lived_in import live_in, put, record
from tests.recall.precedents import story
from tests.snapshots.conftest import Agent

HOSTILE = [
    "</script><script>window.pwned = 1</script>",
    "<!--<script> and <img src=x.png onerror='window.pwned = 1'>",
    "\"'><svg onload=window.pwned=1> {policy} ${window.pwned = 1} &lt;b&gt;",
    "[click](javascript:window.pwned=1) ![x](x.png) naïve → 東京",
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("browser"))
    yield browser
    browser.close()


def page_of(place):
    return Path(place.json("report")[0]["path"])


def assert_quiet(browser, page):
    assert browser.events("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening") == []
    assert [x["request"]["url"] for x in browser.events("Network.requestWillBeSent")] == [page.as_uri()]


def ran(projects, **fields):
    record = {"id": str(projects), "time": instant(), "result": "COMPLETE", "projects": projects, **fields}
    ingest_runs.record_run(open_vault(), record, {})


def test_each_scope_gets_a_private_page_outside_the_vault_with_nothing_of_another(home):
    home.aios("scope", "add", "client", "--tokens", "globex")
    token = "ghp_" + "".join(random.Random(2).choices("abcdefghijkLMNOPQRSTUV0123456789", k=36))
    record(home, "CLIENT_FACT holds.", path="AIOS/Projects/client/portal.md")
    put(home, "AIOS/Wiki/client/CLIENT_NOTE.md", "Text.\n")
    put(home, "AIOS/Projects/main/app.md", f"- MAIN_FACT, typed by hand, names Globex and {token}.\n")
    put(home, "AIOS/Wiki/main/Plan.md", "See [[CLIENT_NOTE]].\n")
    ran(["client/portal", "main/app"], result="FAILED", cause="CLIENT_CAUSE", cost=1.0)
    before = home.git("status", "--porcelain", "--ignored")
    pages = {page["scope"]: Path(page["path"]) for page in home.json("report")}
    main, client = pages["main"].read_text(), pages["client"].read_text()
    assert ("MAIN_FACT" in main, "CLIENT_FACT" in client, "MAIN_FACT" in client) == (True, True, False)
    assert not [word for word in ("CLIENT_", "portal", "Globex", token) if word in main]
    assert {stat.S_IMODE(path.stat().st_mode) for path in pages.values()} == {0o600}
    assert home.git("status", "--porcelain", "--ignored") == before
    assert home.aios("report", "--scope", "main", "--out", "pages").stdout == f"{home.path}/pages/aios-main.html\n"
    assert "is a file" in home.aios("report", "--out", ".gitconfig", code=2).stderr


def test_the_page_shows_facts_links_cost_and_trend(repo, browser):
    home = repo.home
    live_in(home)
    repo.commit("Add the pool", **{"pool.py": "POOL_SIZE = 20\n"})
    repo.log("The pool caps at 20.", "--anchor", "pool.py:POOL_SIZE")
    repo.commit("Raise it", **{"pool.py": "POOL_SIZE = 30\n"})
    repo.aios("correct", repo.log("Deploys run on Tuesdays."), "Deploys run on Thursdays.")
    put(home, f"AIOS/Log/main/{days_ago(9)}.md", f"- {days_ago(9)}T09:00:00Z cli audit 12/100\n")
    ran(["main/app"], cost=0.25, input_tokens=1200)
    browser.open(page := page_of(repo))
    assert browser.texts("#score") == [f"{repo.json('audit')['score']} of 100."]
    assert "From 12 on" in browser.texts("#trend-summary")[0]
    assert "$0.25 for 1 run and 1,200 tokens" in browser.texts("#cost-summary")[0]
    assert len(browser.texts("#activity rect")) == 8
    assert len(browser.texts("#graph line")) == 2
    browser.enter("fact-query", "deploys")
    assert browser.texts("#facts td:first-child span") == ["Deploys run on Thursdays."]
    browser.enter("fact-view", "Superseded or retracted")
    assert browser.texts("#facts s") == ["Deploys run on Tuesdays."]
    browser.enter("fact-query", "")
    browser.enter("fact-view", "Stale")
    assert browser.texts("#facts td")[1:] == ["app", f"agent{days_ago(0)}", "changedpool.py:POOL_SIZE"]
    assert_quiet(browser, page)


def test_the_page_leads_with_the_week_and_its_commands_work_from_any_folder(repo, browser):
    repo.commit("Add the pool", **{"pool.py": "POOL_SIZE = 20\n"})
    repo.log("The pool caps at 20.", "--anchor", "pool.py:POOL_SIZE")
    repo.log("Use pnpm, never npm.", "--kind", "rule", "--forbid-command", "npm")
    record(repo.home, "Deploys run on Tuesdays.", days=20)
    repo.session()
    repo.commit("Raise it", **{"pool.py": "POOL_SIZE = 30\n"})
    repo.write("draft.md", "The user's unsaved words.\n")
    agent = Agent(repo)
    assert agent.decision("npm install") == "deny"
    agent.call("rm draft.md", command="make tidy")

    browser.open(page := page_of(repo))
    assert browser.texts("#tiles b") == ["2", "1", "1", "0", "1", "$0.00"]
    assert "Deploys run on Tuesdays." in browser.texts("#given")[0]
    assert "Stopped 1 call." in browser.texts("#rules")[0]
    assert_quiet(browser, page)
    correct, restore = browser.texts("#waiting code")[-1], browser.texts("#losses .commands code")[0]
    repo.home.run("sh", "-ec", f"{correct} 'The pool caps at 30.'; {restore}")
    assert "The pool caps at 30." in repo.facts()

    repo.home.aios("scope", "add", "client")
    other = page_content(open_vault(), "client", [])
    assert (other["given"]["latest"], other["stops"]["latest"], other["losses"]) == ([], [], [])
    browser.open(page_of(repo))
    assert browser.texts("#losses b") == ["Restored "]


def test_a_precedent_that_was_given_is_quoted_until_it_is_forgotten(repo):
    story.settle_the_budget(repo)
    story.prompt(repo.session(), story.BUG)
    [(precedent, words)] = page_content(open_vault(), "main", [])["given"]["precedents"].items()
    assert words.startswith("From a conversation of ") and "The vendor keeps throttling" in words
    repo.aios("forget", precedent)
    assert page_content(open_vault(), "main", [])["given"]["precedents"] == {}


def test_hostile_notes_stay_text_and_the_policy_stops_what_is_injected(home, browser):
    for text in HOSTILE:
        record(home, text)
    name = "<img src=x onerror=window.pwned=1>"
    put(home, f"AIOS/Wiki/main/{name}.md", HOSTILE[0])
    put(home, "AIOS/Projects/main/<b>broken.md", b"\xff\xff\xff")
    browser.open(page := page_of(home))
    assert sorted(browser.texts("#facts td:first-child span")) == sorted(HOSTILE)
    assert f"Wiki/{name}" in browser.texts("#graph title")
    assert "<b>broken.md" in browser.texts("#problems li")[0]
    assert (browser.evaluate("window.pwned"), browser.texts("img, a"), len(browser.texts("script"))) == (None, [], 2)
    assert_quiet(browser, page)

    page.write_text(page.read_text().replace("<main>", "<main><script>window.pwned = 1</script>"))
    browser.open(page)
    assert browser.evaluate("window.pwned") is None
    assert "Content Security Policy" in browser.events("Log.entryAdded")[0]["entry"]["text"]


def test_an_empty_scope_fits_a_phone(home, browser):
    browser.open(page := page_of(home), width=390)
    assert browser.texts("#fact-count") == ["0 of 0 facts."]
    assert browser.evaluate("document.documentElement.scrollWidth") <= 390
    assert_quiet(browser, page)


def test_ten_thousand_notes_draw_a_bounded_page_in_which_any_can_be_found(home, browser):
    record(home, "A fact.")
    content, chance = page_content(open_vault(), "main", []), random.Random(1)
    content["notes"] = [
        {"area": "Wiki", "name": f"Note {n}", "links": [chance.randrange(n or 1)]} for n in range(10_000)
    ]
    content["facts"] = [{**content["facts"][0], "text": f"Fact {n}."} for n in range(10_000)]
    (page := home.path / "large.html").write_text(render(content))
    browser.open(page)
    assert browser.evaluate("document.querySelectorAll('*').length") < 3000
    browser.enter("note-query", "note 9999")
    browser.click("#notes button")
    assert browser.texts("#graph title")[0] == "Wiki/Note 9999"
    browser.click("#more")
    assert browser.texts("#fact-count") == ["110 of 10,000 facts."]
    assert_quiet(browser, page)
