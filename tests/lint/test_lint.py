import os
import time

import pytest

from aios_hooks.formats.link_targets import LinkTargets
from aios_hooks.lint import link_graph, lint
from aios_hooks.lint.markdown import links_in
from aios_hooks.vault.vault import open_vault

WIKI = "AIOS/Wiki/main"


def drop(home, folder=WIKI, **notes):
    for name, text in notes.items():
        path = home.vault / folder / (name if "." in name else f"{name}.md")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())


def found():
    return [(x.rule, x.path.rpartition("/")[2], x.line) for x in lint(open_vault())]


def test_a_new_vault_has_no_findings(repo):
    assert repo.json("lint") == []


def test_link_forms_give_exactly_one_finding_and_change_nothing(home):
    index = (
        "| a | b |\n|---|---|\n| [[Plan\\|p]] | x |\n\n[[Plan#Risks]] ![[map.png]]\n`[[In code]]` and\n[[Missing]]\n"
    )
    drop(home, Plan="# Plan\n## Risks\n", Index=index, **{"files/map.png": b"\x89PNG"})
    status = home.git("status", "--porcelain")
    [finding] = home.json("lint", code=1)
    assert (finding["rule"], finding["path"], finding["line"]) == ("broken-link", f"{WIKI}/Index.md", 7)
    assert "Missing" in finding["message"]
    assert home.git("status", "--porcelain") == status


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("[[A|b]] [[ C#d ]] ![[e.png|100]] [[#own]]", ["A", "C", "e.png", ""]),
        ("```\n[[A]]\n```\n\n    [[B]]\n\n``a ` [[C]]`` \\[[D]] <!-- [[E]] -->", []),
        (
            "[a](My%20Note.md#x) ![b](<p q.png>) [c](https://x.test/a.md) [d](mailto:a@b.test)",
            ["My Note.md", "p q.png"],
        ),
        ("Claim.[^1]\n\n[^1]: [[Source]]", ["Source"]),
        ("$$\n[[1,2],[3,4]]\n$$ and $[[x]]$, but $5 for [[A]] or $6", ["A"]),
        ("> [!note]\n> - [ ] **[[A]]** [[Sq]uare]] [[Outer [[Inner]] [[[B]]]", ["A", "Sq]uare", "Inner", "B"]),
    ],
)
def test_links_are_read_as_obsidian_reads_them(text, targets):
    assert [link.target for link in links_in(text, 0)] == targets


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("plan", "a/b/Plan.md"),  # the linking note's own folder first
        ("PLAN.MD", "a/b/Plan.md"),
        ("c/Plan", "c/Plan.md"),
        ("top", "Top.md"),  # but a whole path before that
        ("../../c/Plan", "c/Plan.md"),
        ("./Top", "a/b/Top.md"),
        ("/Top", "Top.md"),
        ("/Plan", ""),
        ("./v1.2", ""),
        ("v1.2", "c/v1.2.md"),
        ("x/Plan", ""),
        ("map", ""),
        ("map.png", "c/map.png"),
        ("Cafe\u0301", "c/Café.md"),
    ],
)
def test_links_resolve_as_in_obsidian(target, expected):
    files = ["c/Plan.md", "a/b/Plan.md", "Top.md", "a/b/Top.md", "c/v1.2.md", "c/map.png", "c/Café.md"]
    assert LinkTargets(files).resolve(target, "a/b/Here.md") == expected


def test_one_missing_note_is_one_finding_however_it_is_linked(home):
    home.aios("wiki", "write", "Gone", "-", stdin="See [[A]].")
    (home.vault / WIKI / "Gone.md").unlink()
    assert [rule for rule, *_ in found()] == ["map-drift"]
    drop(home, A="[[Gone]] and [[gone|again]]")
    assert found() == [("broken-link", "A.md", 1)]
    drop(home, B="\n[[Gone#Part]]")
    assert found() == [("gap", "A.md", 1)]


def test_an_alias_is_no_name_and_the_finding_says_what_to_write(home):
    drop(home, Postgres='---\naliases: [PG]\nsee: "[[Use]]"\n---\n', Use="[[PG]] [[Postgres#Nowhere]]")
    alias, heading = sorted(x.message for x in lint(open_vault()))
    assert f"Write [[{WIKI}/Postgres|PG]]" in alias
    assert "no such heading" in heading


def test_captured_text_and_sources_are_never_at_fault(repo):
    home, junk = repo.home, "---\ntitle: a: b\n---\n[[Nowhere]] [x](y.md)"
    for area in ("Sources", "Log", "Archive", "Queue"):
        drop(home, f"AIOS/{area}/main", Junk=junk)
    repo.log("Use [[ -n $x ]], [[tool.mypy.overrides]], [[bin]] and [the docs](docs/a.md).")
    assert found() == []
    repo.log("See [[Release checklist]].")
    assert [rule for rule, *_ in found()] == ["broken-link"]


def test_a_faulty_note_is_one_schema_drift(home):
    cases = [
        ("---\na: 1\ntitle: Ops: runbook\n---\n", 3),
        ("\ufeff---\r\ntype: concept\r\nupdated: soon\r\n---\r\n", 3),
        ("---\ncreated: 2026-13-45\n---\n", 1),
        ("---\ntitle: open\n", 1),
        ("---\ntype: source\n---\n", 2),
        ("---\na: " + "[" * 30_000 + "\n---\n", 1),
        ("<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n", 1),
        (b"caf\xe9 ", 1),
        ("---\na: !!bool maybe\n---\n", 1),
        ("---\nk0: &k0 [x]\n" + "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(40)) + "---\n", 1),
    ]
    for text, line in cases:
        drop(home, Bad=text, Good="\ufeff---\r\ntags: [a]\r\n---\r\n[[Bad]]")
        assert found() == [("schema-drift", "Bad.md", line)], text[:80]


def test_orphans_duplicates_and_old_notes(home):
    body = "Connections are pooled by pgbouncer, see [[Rate limits]].\n"
    drop(home, Alone="x", A=f"# A\n{body}", B=f"# B\n{body}", Old="---\nupdated: 2001-01-01\n---\n[[A]]")
    drop(home, **{"Rate limits": "1", "rate-limits": "[[A]]", "Reviews/2001-01-01": "---\nupdated: 2001-01-01\n---\n"})
    drop(home, "AIOS/Learnings/main", learnings="- Measure first.\n- measure first\n")
    assert found() == [
        ("duplicate", "learnings.md", 2),
        ("orphan", "Alone.md", 1),
        ("duplicate", "B.md", 1),
        ("stale-note", "Old.md", 2),
        ("duplicate", "rate-limits.md", 1),
    ]


def test_a_note_is_map_drift_once_it_has_waited_a_week_or_lost_its_line(home):
    home.aios("wiki", "write", "A", "-", stdin="[[B]]")
    drop(home, B="[[A]]")
    assert found() == []
    os.utime(home.vault / WIKI / "B.md", (time.time() - 8 * 86400,) * 2)
    drop(home, "AIOS/Maps/main", **{"Knowledge Map": "# Map\n"})
    assert found() == [("map-drift", "A.md", 1), ("map-drift", "B.md", 1)]
    home.aios("wiki", "update")
    assert found() == []


def test_changed_code_and_corrected_facts_make_things_stale(repo):
    repo.commit("Add", **{"pool.py": "SIZE = 20\n"})
    fact = repo.log("The pool caps at 20.", "--anchor", "pool.py:SIZE")
    drop(repo.home, Quotes="[[Cites]]\n\nMind that the pool *caps* at 20!", Cites=f"Small: [[app#^{fact}]]")
    drop(repo.home, Other="[[Cites]] The pool caps at 200.")
    assert found() == []
    repo.commit("Raise", **{"pool.py": "SIZE = 50\n"})
    assert [rule for rule, *_ in found()] == ["stale-fact"]
    repo.aios("correct", fact, "The pool caps at 50.")
    assert found() == [("stale-note", "Cites.md", 1), ("stale-note", "Quotes.md", 3)]


def test_scopes_are_linted_and_graphed_apart(repo):
    home = repo.home
    home.aios("scope", "add", "work")
    drop(home, "AIOS/Wiki/work", Deal="[[Nowhere]]")
    drop(home, "AIOS/Wiki", Stray="x")
    drop(home, "AIOS/Sources/main", Paper="x")
    drop(home, A="[[Deal]] [[app]] [[Paper]] [[A]]")
    assert [x["rule"] for x in repo.json("lint", code=1)] == ["cross-scope-link"]
    assert [rule for rule, *_ in found()] == ["schema-drift", "cross-scope-link", "broken-link"]
    linked = ["AIOS/Projects/main/app.md", "AIOS/Sources/main/Paper.md"]
    assert link_graph(open_vault(), "main") == {f"{WIKI}/A.md": linked, linked[0]: [], linked[1]: []}


def test_a_later_run_sees_what_changed_in_notes_and_in_facts(repo):
    fact = repo.log("The replica lags by 30 seconds at night")
    drop(repo.home, A="[[B]]\nThe replica lags by **30** seconds at night.\n", B="Text\n")
    time.sleep(0.02)  # a note is cached only once it has settled
    assert found() == found() == []
    repo.aios("forget", fact)
    drop(repo.home, B="[[C]]\n")
    assert found() == found() == [("stale-note", "A.md", 2), ("broken-link", "B.md", 1)]


def test_a_secret_in_a_link_is_not_cached(home):
    token = "ghp_" + "Zq7Lw2Xv9Kp4" * 3
    drop(home, A="[[B]]", B=f"[[{token}]]")
    assert found() == [("broken-link", "B.md", 1)]
    (cache,) = home.path.glob(".local/state/aios/vaults/*/cache/lint/*")
    assert token.encode() not in cache.read_bytes()
