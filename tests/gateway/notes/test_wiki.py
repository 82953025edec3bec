import pytest

from aios_hooks.formats.clock import today
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.notes.wiki import write_note
from aios_hooks.gateway.store.transaction import write
from aios_hooks.vault.sources import unread_count, unread_sources
from aios_hooks.vault.vault import open_vault

WIKI = "AIOS/Wiki/main"
MAP = "AIOS/Maps/main/Knowledge Map.md"


def put(name, text, area="Wiki"):
    return write(open_vault(), Caller(), "Write", lambda x: write_note(x, "main", area, name, text, replace=True))


def read(home, path):
    return (home.vault / path).read_text()


def by_hand(home, path, text):
    (home.vault / path).parent.mkdir(parents=True, exist_ok=True)
    (home.vault / path).write_text(text)


def test_the_map_the_log_and_hot_follow_a_note(repo):
    home, text = repo.home, "# Week\n\nWe shipped [[app|the export]] → 東京. Then rested.\n"
    assert repo.json("wiki", "write", "Reviews/2026-03-02", "-", stdin=text, env={"LC_ALL": "C"}) == {
        "path": f"{WIKI}/Reviews/2026-03-02.md",
        "result": "created",
    }
    note = read(home, f"{WIKI}/Reviews/2026-03-02.md")
    assert note == f"---\ntype: review\ncreated: {today()}\nupdated: {today()}\n---\n{text}"
    line = f"- [[{WIKI}/Reviews/2026-03-02|2026-03-02]] — We shipped the export → 東京."
    assert line in read(home, MAP)
    context = repo.session().context
    assert f"{line} ({today()})" in context and context.count(line) == 1
    assert "create `AIOS/Wiki/main/Reviews/2026-03-02.md`" in read(home, f"AIOS/Log/main/{today()}.md")
    assert home.git("status", "--porcelain") == ""
    repo.aios("undo")
    assert "Reviews" not in read(home, MAP)


def test_a_note_is_replaced_only_on_request_and_under_its_own_spelling(home):
    put("Pooling", "One.")
    assert home.json("wiki", "write", "pooling", "-", stdin="One.")["result"] == "unchanged"
    assert "--replace" in home.aios("wiki", "write", "pooling", "-", stdin="Two.", code=1).stderr
    assert put("POOLING", "Two.") == (f"{WIKI}/Pooling.md", "updated")
    assert [read(home, x).count("Pooling]] — Two.") for x in (MAP, f"{WIKI}/hot.md")] == [1, 1]
    assert "One." not in read(home, MAP) + read(home, f"{WIKI}/hot.md")


@pytest.mark.parametrize(("name", "text"), [("../x", "a"), ("/x", "a"), ("x", " "), ("x", "---\na: b: c\n---\nd")])
def test_a_bad_name_or_text_writes_nothing(home, name, text):
    home.aios("wiki", "write", name, "-", stdin=text, code=2)
    assert not (home.vault / "AIOS/Wiki").exists()


def test_projects_and_references_stay_at_the_head_of_the_map(home, wire):
    put("Reviews/2026-01-05", "A week.")
    put("Pooling", "A concept.")
    put("Tracker", "An API.", "References")
    wire(home.repo())
    names = [line.partition("|")[2].partition("]]")[0] for line in read(home, MAP).splitlines() if "[[" in line]
    assert names == ["app", "Tracker", "Pooling", "2026-01-05"]


def test_hot_stays_near_500_words_and_keeps_its_owners_text(home):
    by_hand(home, f"{WIKI}/hot.md", "# Now\n\nShipping the export.\n")

    def many(transaction):
        for number in range(30):
            write_note(transaction, "main", "Wiki", f"Note {number}", "a word " * 40)

    write(open_vault(), Caller(), "Write", many)
    hot = read(home, f"{WIKI}/hot.md")
    assert hot.startswith(f"# Now\n\nShipping the export.\n\n## Latest in the wiki\n- [[{WIKI}/Note 29|")
    assert 400 < len(hot.split()) <= 510


@pytest.mark.parametrize("command", [("correct", "The pool caps at 50."), ("forget",)])
def test_a_retired_fact_leaves_hot_and_the_map_and_stays_out(repo, command):
    fact = repo.log("The pool caps at 20.")
    by_hand(repo.home, f"{WIKI}/hot.md", "Keep this.\n\nRemember, the pool\ncaps at 20.\n")
    put("Quote", "The pool caps at 20.")
    put("Cite", f"Twenty connections at most. See [[app#^{fact}]].")
    put("api", f"Twenty calls at once, by [[app#^{fact}]].", "References")
    put("Other", "Unrelated words.")
    repo.aios(command[0], fact, *command[1:])
    assert "Twenty" not in read(repo.home, MAP) + read(repo.home, f"{WIKI}/hot.md")
    put("Later", "The pool caps at 20, I believe.")
    context = repo.session().context
    assert "Keep this." in context and "Unrelated words." in context
    assert "at 20" not in context and "Twenty" not in context


def test_update_takes_in_edits_by_hand_but_no_secret(home):
    put("Edited", "Before.")
    put("Removed", "Soon gone.")
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    by_hand(home, f"{WIKI}/Edited.md", "---\nupdated: 2020-01-01 \nx: 3.10 # why\n---\nAfter.")
    by_hand(home, f"{WIKI}/Deep/New.md", "Dropped in.")
    by_hand(home, f"{WIKI}/Leak.md", f"Use {token}")
    (home.vault / WIKI / "Removed.md").unlink()
    update = home.json("wiki", "update", code=1)
    assert update["taken_in"] == [f"{WIKI}/Deep/New.md", f"{WIKI}/Edited.md"]
    assert update["removed"] == [f"{WIKI}/Removed.md"]
    assert "Leak.md, line 1" in update["refused"][0]
    assert read(home, f"{WIKI}/Edited.md") == f"---\nupdated: {today()}\nx: 3.10 # why\n---\nAfter."
    for text in (read(home, MAP), read(home, f"{WIKI}/hot.md")):
        assert "After." in text and "Dropped in." in text and "Removed" not in text
    (home.vault / WIKI / "Leak.md").unlink()
    assert token not in home.everything_stored()
    head = home.git("rev-parse", "HEAD")
    home.aios("wiki", "update")
    assert (home.git("rev-parse", "HEAD"), home.git("status", "--porcelain")) == (head, "")


def test_update_follows_an_edit_that_was_already_committed(home):
    put("Edited", "Before.")
    by_hand(home, f"{WIKI}/Edited.md", "After.")
    home.git("commit", "-qam", "Edit")
    home.aios("wiki", "update")
    assert "Edited]] — After." in read(home, MAP)


def test_a_source_is_unread_until_a_wiki_note_of_its_scope_links_to_it(home):
    vault = open_vault()
    assert unread_count(vault, "main") == 0
    for name in ("A.md", "B b.md", "Twin.md", "picture.png"):
        by_hand(home, f"AIOS/Sources/main/{name}", "[[A]]")
    by_hand(home, "AIOS/Wiki/work/Note.md", "[[A]]")
    by_hand(home, f"{WIKI}/Twin.md", "`[[A]]`\n```\n[[A]]\n```\n[[Twin]]")
    assert unread_count(vault, "main") == 3
    by_hand(home, f"{WIKI}/Note.md", "| [[a#Part\\|x]] | [b](../../Sources/main/B%20b.md) |")
    assert unread_count(vault, "main") == 1
    assert unread_sources(vault, "main") == ["AIOS/Sources/main/Twin.md"]


def test_in_a_large_wiki_the_count_opens_no_note(home, monkeypatch):
    vault = open_vault()
    for number in range(400):
        by_hand(home, f"AIOS/Sources/main/{number}.md", "x")
        by_hand(home, f"{WIKI}/Note {number}.md", f"[[{number // 2}]]")
    assert len(unread_sources(vault, "main")) == 200
    monkeypatch.setattr(vault, "read", None)
    assert unread_count(vault, "main") == 200
