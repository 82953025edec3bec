import pytest

from aios_hooks.formats.fact import fact_id
from benchmarks.routing import score
from tests.recall.router.test_route import POOL, Routing
from tests.recall.search.test_search import APP

CUES = "Maps/main/cues/Projects/app.tsv"
SMS = "The SMS vendor drops messages to landlines."
ROW = "patient never got text; reminder missing; delivery receipt; 短信没有收到"
PROMPT = "a patient never got her reminder text"


@pytest.fixture
def notes(bare_home):
    notes = Routing(bare_home.vault)
    notes.write(APP, f"- {POOL} ^pool0001\n- {SMS} <!-- 2026-03-02 user --> ^sms00001\n")
    notes.write(CUES, f"sms00001\t{ROW}\n")
    return notes


@pytest.mark.parametrize(
    ("prompt", "wanted"),
    [
        (PROMPT, ["sms00001"]),
        ("为什么短信没有收到", ["sms00001"]),
        ("why landlines?", ["sms00001"]),
        ("resize the pgbouncer pool", ["pool0001"]),
        (f"{PROMPT}; is the pgbouncer pool starved?", ["pool0001", "sms00001"]),
        ("rename the patient variable", []),
        ("what is a delivery pipeline?", []),
        ("thanks", []),
    ],
)
def test_a_fact_comes_by_its_cues_or_by_its_own_words(notes, prompt, wanted):
    assert sorted(notes.route(prompt).keys) == wanted


@pytest.mark.parametrize(
    ("bullet", "given"),
    [
        (f"- {SMS} ^sms00001", True),
        (f"- {SMS} <!-- 2026-03-02 user --> ^sms00001  \r\n  More.", True),
        (f"- [x] {SMS} ^sms00001", False),
        (f"## Proposed\n- {SMS} <!-- 2026-03-02 agent --> ^sms00001", False),
        (f"```\n- {SMS} <!-- 2026-03-02 user --> ^sms00001\n```", False),
        (f"- {SMS} ^sms00001\n- No more. <!-- 2026-03-03 user replaces=sms00001 --> ^new00001", False),
        ("- Another fact.", False),
    ],
)
def test_cues_bring_only_a_fact_that_stands(notes, bullet, given):
    notes.write(APP, bullet + "\n")
    assert notes.route(PROMPT).keys == ["sms00001"] * given


def test_an_edit_to_the_cues_counts_at_once_and_their_index_may_be_damaged(notes):
    assert notes.route(PROMPT).keys == ["sms00001"]
    notes.write(APP, "- Logos live in S3.\n")
    typed = fact_id(f"AIOS/{APP}", "Logos live in S3.")
    notes.write(CUES, f"{typed}\t{ROW}; more\r\n".encode("utf-16"))
    assert notes.route(PROMPT).keys == [typed]
    [index] = notes.root.parent.glob(".local/state/aios/vaults/*/cache/cues/*")
    index.write_bytes(b"junk")
    assert notes.route(PROMPT).keys == [typed]


def test_cues_behind_a_symlink_are_not_read(notes):
    (file := notes.root / "AIOS" / CUES).unlink()
    file.symlink_to(notes.write("Maps/other/cues/Projects/app.tsv", f"sms00001\t{ROW}\n"))
    assert notes.route(PROMPT).keys == []


def test_the_model_written_projects_keep_the_targets():
    counts = [score(name, "own")[0] for name in ("backup", "ferries", "firmware")]
    right, needed, needless, others = (sum(x[key] for x in counts) for key in ("right", "needed", "needless", "others"))
    assert (right / needed >= 0.85, needless / others <= 0.05) == (True, True)


@pytest.mark.parametrize("rival", [f"- {SMS} ^sms00001", f"## Proposed\n- {SMS} ^sms00001", ""])
def test_one_facts_cues_do_not_hide_another_that_the_prompt_quotes(notes, rival):
    notes.write(APP, f"- {POOL} ^pool0001\n{rival}\n")
    notes.write(CUES, f"sms00001\t{ROW}\npool0001\ttoo many connections\n")
    assert "pool0001" in notes.route(f"{PROMPT}; does raising the Postgres pool past 20 starve pgbouncer?").keys
