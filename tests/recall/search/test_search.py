import os
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from aios_hooks.recall.search.index import index_fingerprint, rebuild_index
from aios_hooks.recall.search.index_file import index_path
from aios_hooks.recall.search.passages import search
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

APP = "Projects/main/app.md"
RETIRED = "Archive/main/facts/Projects/app.md"


class Notes:
    def __init__(self, root):
        self.root = root
        self.write("Systems/layers.tsv", "main\nother\n")
        self.vault = Vault(str(root))

    def write(self, path, text):
        file = self.root / "AIOS" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    def search(self, query, **options):
        return search(self.vault, Project("main", "app"), query, **options)

    def paths(self, query, **options):
        return [hit["path"].removeprefix("AIOS/") for hit in self.search(query, **options)]

    def text(self, query, **options):
        return "\n".join(hit["text"] for hit in self.search(query, **options))

    @property
    def index(self):
        return Path(index_path(self.vault, "main"))


@pytest.fixture
def notes(bare_home):
    return Notes(bare_home.vault)


WANTED = [
    ("C++", "The codec is written in C++17."),
    ("C#", "The tray icon is C# code."),
    ("C", "The driver is plain C."),
    ("2031-04-05", "The licence ends on 2031-04-05."),
    ("4 May 2031", "The lease ends on 2031-05-04."),
    ("2029-03-02", "We moved on March 2nd, 2029."),
    ("do NOT push /", "Do not push to main."),
    ("缓存", "我们决定把缓存放在边缘节点。"),
    ("猫", "子猫がいます"),
    ("데이터", "데이터베이스는 매일 초기화된다"),
    ("naive cafe", "A naïve take on the Café."),
    ("Zu\u0308rich", "The racks are in Zurich."),
    ("STRASSE", "Die Straße ist gesperrt."),
    ("пароль", "Пароль меняется ежемесячно."),
    ("max retries", "Set maxRetries to three."),
    ("httpTimeout", "HTTP_TIMEOUT is in seconds."),
    ("db/pool.py", "See db/pool.py for limits."),
    ("migrating", "Two migrations are pending."),
    ("3f2a9c1", "Fixed by 3f2a9c1d88e0."),
    ("postgres", "We run PostgreSQL."),
    ("to be or not to be", "To be, or not to be."),
    ('"unbalanced NEAR( AND *', "An unbalanced tree."),
]


@pytest.mark.parametrize(("query", "wanted"), WANTED)
def test_the_note_is_found_first(notes, query, wanted):
    for number, (_, text) in enumerate(WANTED):
        notes.write(f"Wiki/main/note-{number + 100}.md", text)
    assert notes.search(query)[0]["text"] == wanted


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.text(st.characters() | st.sampled_from("\"'*^:(){}+-#_ \n\0"), max_size=30))
def test_any_text_is_a_valid_note_and_a_valid_query(notes, text):
    notes.write("Wiki/main/a.md", f"marker\n\n{text}".encode("utf-8", "replace"))
    assert notes.paths(f"marker {text}") == ["Wiki/main/a.md"]


def test_edits_by_hand_are_seen_at_once_even_with_size_and_time_put_back(notes):
    file = notes.write("Wiki/main/a.md", "alpha")
    assert notes.paths("alpha") == ["Wiki/main/a.md"]
    before = file.stat()
    file.write_text("gamma")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (notes.paths("alpha"), notes.paths("gamma")) == ([], ["Wiki/main/a.md"])
    file.rename(file.with_name("b.md"))
    assert notes.paths("gamma") == ["Wiki/main/b.md"]
    file.with_name("b.md").unlink()
    assert notes.paths("gamma") == []


def test_every_area_of_the_scope_is_searched_but_the_log(notes):
    wanted = ["Archive/main/work/app/2025.md", "Context/main/x.md", "Queue/main/app/d.md", "Sources/main/a/b.TXT"]
    for path in [*wanted, "Log/main/2026-01-01.md", "Wiki/other/a.md", "Wiki/main2/a.md", "Wiki/main/.trash/a.md"]:
        notes.write(path, "zebra")
    assert sorted(notes.paths("zebra")) == wanted


def test_no_symlink_leads_out_of_the_scope(notes):
    private = notes.write("Wiki/other/private.md", "zebra")
    folder = notes.write("Wiki/main/a.md", "horse").parent
    (folder / "file.md").symlink_to(private)
    (folder / "folder").symlink_to(private.parent)
    (notes.root / "AIOS/Sources").mkdir()
    (notes.root / "AIOS/Sources/main").symlink_to(private.parent)
    assert notes.paths("zebra horse") == ["Wiki/main/a.md"]


def test_only_takes_whole_names_and_is_applied_before_the_limit(notes):
    for number in range(80):
        notes.write(f"Queue/main/app2/{number}.md", "zebra zebra")
    notes.write("Queue/main/app/a.md", "a zebra among many other words")
    notes.write(APP, "- A zebra.")
    assert notes.paths("zebra", limit=2, only=["AIOS/Queue/main/app", f"AIOS/{APP}"]) == [APP, "Queue/main/app/a.md"]
    assert notes.paths("zebra", only=[]) == []


def test_a_bad_note_costs_only_itself(notes):
    folder = notes.write("Wiki/main/good.md", "zebra").parent
    notes.write("Wiki/main/latin.md", b"zebra caf\xe9")
    notes.write("Wiki/main/wide.md", "zebra".encode("utf-16"))
    os.truncate(notes.write("Wiki/main/huge.md", "zebra"), 11 << 20)
    os.mkfifo(folder / "pipe.md")
    problems = []
    assert sorted(notes.paths("zebra", problems=problems)) == [f"Wiki/main/{x}.md" for x in ("good", "latin", "wide")]
    assert problems == ["AIOS/Wiki/main/huge.md is over the limit of 10 MB. Split it."]


def test_a_long_note_gives_the_passage_that_matches(notes):
    filler = "".join(f"Paragraph {n} says little.\n\n" for n in range(2000))
    notes.write("Sources/main/long.md", f"{filler}The zebra crossing\nis closed.\n\n{filler}")
    (hit,) = notes.search("zebra")
    assert "The zebra crossing is closed." in hit["text"]
    assert len(hit["text"]) < 200


def test_facts_that_do_not_stand_come_back_only_when_asked_for(notes):
    notes.write(
        APP,
        "- The pool caps at 30. <!-- 2026-03-02 user replaces=old00001 --> ^new00001\n"
        "## Proposed\n- Never drain the pool on Fridays. <!-- 2026-03-02 agent --> ^held0001\n",
    )
    notes.write(
        RETIRED,
        "- The pool caps at 20. <!-- 2026-03-01 user by=new00001 status=superseded --> ^old00001\n"
        "- Warm the pool: cold starts drop requests. <!-- 2026-03-01 git status=retracted --> ^gone0001\n",
    )
    notes.write(
        "Archive/main/digests/app/2026-03/a.md",
        "- user: Remember that the pool caps at 20\n- closing: Noted: the pool is capped at 20 connections.\n"
        "- user: Resize the pool\n- body: Cold starts drop requests.\n- closing: Never drain the pool on Fridays.\n",
    )
    fact, digest = notes.search("pool caps 20 cold Fridays")
    assert (fact["id"], fact["source"], fact["date"], fact["check"]) == ("new00001", "user", "2026-03-02", "none")
    assert digest["text"] == "- user: Resize the pool"
    statuses = {hit["id"]: hit["status"] for hit in notes.search("pool", everything=True) if "id" in hit}
    assert statuses == {
        "new00001": "current",
        "old00001": "superseded",
        "gone0001": "retracted",
        "held0001": "proposed",
    }


def test_a_source_is_served_with_its_corrections(notes):
    notes.write("Sources/main/spec.md", "Uploads stop at five gigabytes.")
    notes.write("Learnings/main/corrections.md", "- [[spec]] is wrong: it is two.\n")
    (hit,) = notes.search("uploads")
    assert [fact["text"] for fact in hit["corrections"]] == ["[[spec]] is wrong: it is two."]
    assert "corrections" not in notes.search("uploads", only=["AIOS/Sources/main"])[0]


def test_secrets_typed_by_hand_are_in_neither_results_nor_index(notes):
    secret = "ghp_" + "".join(random.Random(1).choices("abcdefghijklmnopqrstuvwxyz0123456789", k=36))
    notes.write("Wiki/main/a.md", f"---\ntoken: {secret}\n---\nDeploy with {secret}.")
    notes.write(f"Wiki/main/{secret}.md", "Deploy")
    notes.write(APP, f"- Deploy using {secret}\n\n<private>\n\n- Deploy hushhush\n\n</private>\n")
    assert sorted(notes.text("deploy").split("\n")) == ["Deploy using [redacted]", "Deploy with [redacted]."]
    assert secret[4:].encode() not in notes.index.read_bytes()
    assert b"hushhush" not in notes.index.read_bytes()


@pytest.mark.parametrize("damage", ["missing", "empty", "garbage", "cut", "middle"])
def test_concurrent_searches_recover_from_a_damaged_index(notes, damage):
    for number in range(30):
        notes.write(f"Wiki/main/{number}.md", f"zebra number{number}")
    expected = notes.search("zebra number7")
    data = notes.index.read_bytes()
    notes.index.unlink()
    if damage != "missing":
        broken = {"garbage": b"x" * 9000, "cut": data[:9000], "middle": data[:8192] + b"\7" * (len(data) - 8192)}
        notes.index.write_bytes(broken.get(damage, b""))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(notes.search, ["zebra number7"] * 4)) == [expected] * 4


def test_search_works_where_no_index_can_be_kept(notes):
    notes.write("Wiki/main/a.md", "zebra")
    Path(notes.vault.cache_folder).mkdir(parents=True)
    Path(notes.vault.cache_folder, "index").write_text("in the way")
    assert notes.paths("zebra") == ["Wiki/main/a.md"]


def test_a_rebuilt_index_equals_one_that_grew(notes):
    for name in "dbcab":
        notes.write(f"Wiki/main/{name}.md", f"zebra {len(notes.search('zebra'))}")
        notes.write(APP, f"- A zebra called {name}.\n- A zebra.\n- A zebra.\n")
    grown = notes.search("zebra"), index_fingerprint(notes.vault, "main")
    assert rebuild_index(notes.vault) == 5
    assert (notes.search("zebra"), index_fingerprint(notes.vault, "main")) == grown
