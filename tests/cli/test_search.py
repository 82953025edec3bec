import sys

from tests.scratch import ROOT


def test_a_fact_is_shown_with_its_provenance_and_check(repo):
    repo.commit("Add", **{"pool.py": "SIZE = 20\n"})
    fact = repo.log("The pool is naïve → 東京.", "--anchor", "pool.py:SIZE")
    repo.commit("Grow", **{"pool.py": "SIZE = 40\n"})
    (hit,) = repo.json("search", "東京", env={"LC_ALL": "C", "LANG": "C"})
    assert (hit["id"], hit["text"], hit["check"]) == (fact, "The pool is naïve → 東京.", "changed")
    shown = repo.aios("search", "-", stdin="pool").stdout
    assert shown.startswith(f"AIOS/Projects/main/app.md ({fact}, fact, agent, ")
    assert shown.endswith("pool.py:SIZE: changed)\n  The pool is naïve → 東京.\n")


def test_plain_and_unusual_calls_agree_and_misuse_exits_2(repo):
    repo.note.write_text("- Never pass --force.\n- Never force a lock.\n")
    plain = repo.json("search", "--force", "-n", "1")
    assert len(plain) == 1
    assert repo.json("search", "force", "-n1", "--scope=main") == plain
    assert repo.json("search", "?!") == []
    for arguments in ([" "], ["force", "-n", "0"], ["force", "--jsno"], ["force", "--scope", "nope"]):
        assert repo.aios("search", *arguments, code=2).stderr


def test_a_plain_search_does_not_load_typer(repo):
    code = (
        f"import sys; sys.path.append({str(ROOT)!r}); from aios_hooks.cli.main import main; main(); print(*sys.modules)"
    )
    modules = repo.home.run(sys.executable, "-I", "-c", code, "search", "pool", cwd=repo.path).stdout.split()
    assert "aios_hooks.recall.search.passages" in modules
    assert {"typer", "pydantic", "git", "filelock"}.isdisjoint(modules)


def test_show_follows_links_within_the_scope_only(repo):
    wiki = repo.home.vault / "AIOS/Wiki"
    for path, text in (("main/Plan.md", "- One\n  - Two <private>hush</private>\n"), ("other/Theirs.md", "x")):
        (wiki / path).parent.mkdir(parents=True, exist_ok=True)
        (wiki / path).write_text(text)
    (wiki / "main/Link.md").symlink_to(wiki / "other/Theirs.md")
    assert "[[AIOS/Projects/main/app|app]]" in repo.aios("show").stdout
    assert repo.aios("show", "[[plan#Risks|p]]").stdout == "AIOS/Wiki/main/Plan.md\n\n- One\n  - Two [redacted]\n"
    for link in ("../../Wiki/other/Theirs.md", "Link"):
        assert "has no note" in repo.aios("show", link, code=1).stderr
