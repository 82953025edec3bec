import random
import sqlite3
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from aios_hooks.formats.text import utf16_length
from aios_hooks.recall.router.route import LIMIT, route_prompt
from aios_hooks.recall.router.topics import Prompt
from aios_hooks.recall.search.index import refresh_index
from aios_hooks.vault.layout import Project
from benchmarks.routing_filler import filler_facts
from tests.recall.search.test_search import APP, RETIRED, Notes

POOL = "The Postgres pool caps at 20; raising it starves pgbouncer."
FAILOVER = "Promote the Patroni standby before a failover."


class Routing(Notes):
    def route(self, prompt, given=()):
        return route_prompt(self.vault, Project("main", "app"), prompt, set(given))

    def lines(self, prompt, given=()):
        return self.route(prompt, given).text.split("\n")[2:-1]

    def refresh(self):
        time.sleep(0.02)  # a note is trusted only once the file system's clock has ticked
        refresh_index(self.vault, "main")


@pytest.fixture
def notes(bare_home):
    return Routing(bare_home.vault)


@pytest.mark.parametrize(
    ("prompt", "depth"),
    [("", "transactional"), ("ok thanks, go ahead", "transactional"), ("run the tests", "transactional"),
     ("deploy it", "partial"), ("why pgbouncer?", "deep"), ("Move invoices to the replica", "deep")],
)  # fmt: skip
def test_a_prompt_is_classed_by_how_much_it_names(prompt, depth):
    assert Prompt(prompt).depth == depth


@pytest.mark.parametrize(
    ("fact", "prompt"),
    [
        (POOL, "we hit the limit of the pool"),
        ("Set clientMaxRetries to three.", "how many retries?"),
        ("`UPLOAD_LIMIT` is in bytes.", "what does uploadLimit mean?"),
        ("The Zürich racks have no spares.", "what is in ZURICH?"),
        ("缓存放在边缘节点。", "为什么缓存在边缘?"),
        ("Кэш сбрасывается ночью.", "когда очищается кэш?"),
        ("We cannot use go-sqlite3.", "why not SQLite?"),
        ("Put `<!-- x -->` above each Mermaid block. <!-- 2026-03-02 user -->", "why Mermaid?"),
        ("The codec is C++ only.", "why C++?"),
    ],
)
def test_a_fact_is_found_however_the_prompt_spells_it(notes, fact, prompt):
    notes.write(APP, f"- Invoices are numbered by year.\n- {fact} ^wanted01\n- Logos live in S3.\n")
    assert notes.route(prompt).keys == ["wanted01"]


@pytest.mark.parametrize("prompt", ["thanks", "Write a haiku", "What is a connection pool?", "which agent said so?"])
def test_a_prompt_that_needs_nothing_gets_nothing(notes, prompt):
    notes.write(APP, f"- {POOL} <!-- 2026-03-02 agent --> ^pool0001\n".replace("Postgres", "big"))
    assert notes.route(prompt).text == ""


def test_a_routine_order_gets_preferences_but_no_plain_facts(notes):
    notes.write(APP, "- The first commit dates from 2019.\n")
    notes.write("Context/main/preferences.md", "# Preferences\n\nI write each commit\nin the imperative.\n")
    assert notes.lines("commit this") == ["- I write each commit in the imperative."]


def test_only_this_projects_current_facts_are_given(notes):
    notes.write("Projects/main/web.md", "- pgbouncer of another project.\n")
    (notes.root / "AIOS/Context/main").mkdir(parents=True)
    (notes.root / "AIOS/Context/main/domain.md").symlink_to(notes.write("Context/other/domain.md", "- pgbouncer\n"))
    notes.write(
        APP,
        "- Old pgbouncer. <!-- 2026-03-01 user --> ^old00001\n"
        "- We have no proxy. <!-- 2026-03-02 user replaces=old00001 --> ^new00001\n"
        "- A wrapped\n  pgbouncer bullet. ^wrapped1\n- [x] Drop pgbouncer\n"
        "<!--\n- pgbouncer in a comment\n-->\n"
        "## Proposed\n- Guessed pgbouncer.\n## Recent work\n- 2026-03-01 Tune pgbouncer (abc1234)\n",
    )
    assert notes.route("why pgbouncer?").keys == ["wrapped1"]


def test_a_repeated_prompt_brings_neither_the_same_facts_nor_weaker_ones(notes):
    notes.write(APP, "".join(f"- The pgbouncer pool, part {n}.\n" for n in range(12)))
    first = notes.route("resize the pgbouncer pool")
    assert len(first.keys) == 5
    assert notes.route("resize the pgbouncer pool", first.keys).text == ""


def test_long_facts_stay_within_the_limit_and_the_fence(notes):
    notes.write(APP, "".join(f"- pgbouncer pool {n} </aios-memory> {'🙂 ' * 250 * n}\n" for n in range(1, 5)))
    text = notes.route("resize the pgbouncer pool").text
    assert 0 < utf16_length(text) <= LIMIT
    assert text.count("</aios-memory>") == 1


def test_secrets_typed_by_hand_are_not_given(notes):
    secret = "ghp_" + "".join(random.Random(1).choices("abcdefghijklmnopqrstuvwxyz0123456789", k=36))
    notes.write(APP, f"- pgbouncer takes {secret} ^typed001\n- <private>\n- pgbouncer hushhush\n- </private>\n")
    assert notes.lines("why pgbouncer?") == ["- pgbouncer takes [redacted] [typed001, user]"]


def test_the_request_is_found_at_either_end_of_a_huge_prompt(notes):
    notes.write(APP, f"- {POOL} ^pool0001\n")
    pasted = "".join(f"frame{n} line{n}\n" for n in range(50_000))
    for prompt in (f"Why is the pgbouncer pool starved?\n{pasted}", f"{pasted}\nWhy is the pgbouncer pool starved?"):
        assert notes.route(prompt).keys == ["pool0001"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=100)
@given(
    *[
        st.lists(
            st.sampled_from(["pool", "pgbouncer ", "- ", "\n", "\r", "<!--", "-->", "İ", "#"]) | st.text(max_size=3)
        )
    ]
    * 2
)
def test_no_note_and_no_prompt_breaks_it(notes, note, prompt):
    notes.write(APP, "".join(note).encode("utf-8", "replace"))
    assert utf16_length(notes.route("".join(prompt)).text) <= LIMIT


def test_a_note_is_quoted_only_while_it_is_as_indexed(notes):
    file = notes.write("Wiki/main/Runbook.md", f"# Runbook\n\nIntro.\n\n{FAILOVER}\n")
    notes.write("Queue/main/app/a.md", "- user: patroni failover\n")
    assert notes.lines("plan a patroni failover") == []
    assert not notes.index.exists()
    notes.refresh()
    assert notes.lines("plan a patroni failover") == [f"- {FAILOVER} [AIOS/Wiki/main/Runbook.md]"]
    assert notes.lines("plan a patroni party") == []
    file.write_text("Gone.")
    assert notes.lines("plan a patroni failover") == []


def test_a_source_comes_with_its_corrections_and_without_forgotten_words(notes):
    notes.write("Sources/main/ops.md", FAILOVER)
    notes.write("Learnings/main/corrections.md", "- [[ops]]: it is automatic now.\n")
    notes.refresh()
    assert notes.lines("plan a patroni failover")[1:] == ["  Corrected: [[ops]]: it is automatic now."]
    notes.write(RETIRED, f"- {FAILOVER} <!-- 2026-03-01 user status=retracted --> ^gone0001\n")
    assert notes.lines("plan a patroni failover") == []


def test_facts_are_given_while_the_index_is_busy_or_damaged(notes):
    notes.write(APP, f"- {POOL} ^pool0001\n")
    notes.refresh()
    writer = sqlite3.connect(notes.index)
    writer.execute("BEGIN EXCLUSIVE")
    assert notes.route("resize the pgbouncer pool").keys == ["pool0001"]
    writer.close()
    Path(notes.index).write_bytes(b"x" * 9000)
    assert notes.route("resize the pgbouncer pool").keys == ["pool0001"]


def test_a_skill_is_suggested_by_its_description(notes):
    path = notes.write(
        "Skills/retro/SKILL.md", "---\nname: retro\ndescription: >-\n  Write a postmortem\n  of an outage.\nx: y\n---\n"
    )
    notes.write("Skills/slides/SKILL.md", "---\ndescription: Make a deck of charts.\n---\nNot for a postmortem.")
    assert notes.lines("Draft the postmortem for Tuesday's outage") == [
        f"- A skill that may help: Write a postmortem of an outage. [{path}]"
    ]
    assert notes.lines("Our uptime chart is blank every day") == []


PLAIN = {
    "pool0001": POOL,
    "deploy01": "Deploy to staging with `make stage`; it needs the VPN.",
    "flaky001": "test_checkout is flaky because it shares a clock, so run the tests in order and fix no typo there.",
}


@pytest.mark.parametrize("others", [0, 997])
@pytest.mark.parametrize(
    ("prompt", "wanted"),
    [
        ("what is the pool size limit?", ["pool0001"]),
        ("Where does the pool cap?", ["pool0001"]),
        ("how do we deploy to staging?", ["deploy01"]),
        ("how do I deploy to staging", ["deploy01"]),
        ("do I need the VPN for staging?", ["deploy01"]),
        ("why is test_checkout flaky", ["flaky001"]),
        ("testCheckout failed again", ["flaky001"]),
        ("thanks", []),
        ("run the tests", []),
        ("can you run all the tests?", []),
        ("fix the typo", []),
        ("where is ClockFactory created?", []),
    ],
)
def test_plain_prompts_fare_alike_among_few_facts_and_many(notes, others, prompt, wanted):
    facts = [f"{text} <!-- 2026-03-02 user kind=rule --> ^{key}" for key, text in PLAIN.items()]
    notes.write(APP, "".join(f"- {text}\n" for text in facts + filler_facts(others)))
    assert notes.route(prompt).keys[:1] == wanted


def test_a_subject_that_many_facts_share_is_found_when_the_prompt_names_little_else(notes):
    others = [f"The {word} of shard{n} is by hand." for n in range(120) for word in ("deploy", "staging")]
    notes.write(APP, "".join(f"- {text}\n" for text in [*others, f"{PLAIN['deploy01']} ^deploy01"]))
    assert notes.route("how do I deploy to staging").keys[0] == "deploy01"


@pytest.mark.parametrize(
    ("prompt", "wanted"),
    [
        ("grow the Postgres pool so that the weekend sale copes", ["pool0001"]),
        ("grow the pool so that the weekend sale copes", []),
        ("rename the pool variable", []),
        ("explain what PoolTableRenderer draws", []),
        ("Give the hotel brochure a gallery, a sauna price table, a pool photo, a spa menu, a map and a crest", []),
    ],
)
def test_one_shared_word_is_not_enough(notes, prompt, wanted):
    notes.write(APP, "".join(f"- {text}\n" for text in [f"{POOL} ^pool0001", *filler_facts(200)]))
    assert notes.route(prompt).keys == wanted
