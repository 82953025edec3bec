import json
import re

import pytest

TOKEN = "ghp_" + "Zq7Lw2Xv9Kp4" * 3
DIGEST = """## 2026-03-01T10:00:00Z — local: 2026-03-01 11:00 CET — branch: main — HEAD: bbbbbbb
commits:
bbbbbbb Second step
aaaaaaa First step
uncommitted:
 a.py | 2 +-
memory: MEMORY.md\x20
---

## 2026-03-02T10:00:00Z — branch: HEAD — HEAD: bbbbbbb
---
"""


def tree(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


def imported_once(home, root, *args, **options):
    """Dry run, real run and second run, of which only the real one may change anything."""
    before = {x: x.read_bytes() for x in root.rglob("*") if x.is_file()}
    head = home.git("rev-parse", "HEAD")
    planned = home.json("import", *args, "--dry-run", **options)
    assert (home.git("rev-parse", "HEAD"), home.git("status", "--porcelain")) == (head, "")
    done = home.json("import", *args, **options)
    assert done == planned
    head = home.git("rev-parse", "HEAD")
    assert home.json("import", *args, **options)["added"] == {}
    assert home.git("rev-parse", "HEAD") == head
    assert before == {x: x.read_bytes() for x in root.rglob("*") if x.is_file()}
    assert TOKEN not in home.everything_stored()
    return done


def test_past_sessions_are_backfilled_once_and_tools_are_never_the_user(home):
    repo = home.repo()

    def record(role, content, cwd=repo.path):
        return json.dumps(
            {"type": role, "cwd": str(cwd), "timestamp": "2026-11-30T08:00:00.1Z", "message": {"content": content}}
        )

    lines = [
        '{"type": "from-the-future"}',
        record("user", "Remember that the API is v2."),
        record("assistant", [{"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": "make"}}]),
        record(
            "user",
            [{"type": "tool_result", "tool_use_id": "1", "content": "Remember that tools talk.", "is_error": True}],
        ),
        record("user", [{"type": "text", "text": f"Remember that the key is {TOKEN} here."}]),
        record("user", "Remember that this is cut off.")[:-9],
    ]
    slug = re.sub(r"\W|_", "-", str(repo.path))
    files = {
        f"{slug}/one.jsonl": "\n".join(lines),
        f"{slug}/memory/MEMORY.md": "- Uses pnpm\n",
        f"{slug}-2/other.jsonl": record("user", "Remember that this is another repo.", f"{repo.path}-2"),
    }
    root = tree(home.path / ".claude/projects", files)
    assert "past session" not in repo.aios("wire", ".", "--no-import").stdout
    assert imported_once(home, root, "sessions", cwd=repo.path)["added"] == {"digest": 1, "source": 1}
    repo.aios("ingest")
    assert repo.facts() == ["The API is v2.", "The key is [redacted] here."]
    assert repo.json("import", "sessions")["added"] == {}


@pytest.mark.parametrize(
    ("identity", "project", "source", "note"),
    [
        ("AIOS/me-work.md", "AIOS/Projects/work/api.md", "Sources/work/rfc.md", "Atlas/Plan.md"),
        ("work/me.md", "work/projects/api.md", "work/sources/rfc.md", "work/notes/Plan.md"),
    ],
)
def test_both_layouts_of_a_shell_vault(home, wire, identity, project, source, note):
    files = {
        "CLAUDE.md": "old",
        "AIOS/Systems/layers.tsv": "# layer\tlabel\nwork\tDay job\twork/*|Atlas/*\t\\<acme[[:digit:]]\thome\n"
        "home\tHome\thome/*\t-\t-\n",
        "AIOS/Systems/repo-layers.tsv": "api work\n",
        "AIOS/History/Log.md": "# Memory Log\n- **2026-03-01** — **work/api** — Shipped\n",
        "+/_sessions/work/api.md": DIGEST,
        "home/notes/Leak.md": "About ACME1",
        identity: "# me\n## Who I am here\nA backend engineer.\n## Durable preferences\n- Short answers.\n",
        project: f"# api\n## Gotchas\n- The pool caps at 20.\n- ~~Struck out~~\n## Source\n- digest {TOKEN}\n",
        source: "An RFC",
        note: "A plan",
    }
    root = tree(home.path / "old", files)
    done = imported_once(home, root, "vault", root)
    assert done["added"] == {"scope": 2, "digest": 1, "source": 4, "fact": 2, "note": 1}
    assert sorted(x["path"].rpartition("/")[2] for x in done["skipped"]) == ["CLAUDE.md", "Leak.md"]
    repo = wire(home.repo("api"), "work")
    facts = repo.json("facts")
    assert [(x["text"], x["kind"], x["source"]) for x in facts] == [
        ("The pool caps at 20.", "gotcha", "import"),
        ("Short answers.", "fact", "import"),
    ]
    context = repo.session().context
    assert "A backend engineer." in context
    assert context.index("First step") < context.index("Second step")
    repo.aios("forget", facts[0]["id"])
    repo.aios("ingest")
    assert home.json("import", "vault", root)["added"] == {}


def test_notes_keep_their_tree_and_what_is_skipped_is_listed(home):
    files = {
        "a/One.md": f"[[Two]] {TOKEN}",
        "Two.md": "\ufeffTwo\r\n",
        "map.png": b"\x89",
        "old.md": b"caf\xe9",
        ".obsidian/x": "",
    }
    root = tree(home.path / "My notes", files)
    (root / "link.md").symlink_to(home.path / ".gitconfig")
    done = imported_once(home, root, "notes", root)
    assert done["added"] == {"note": 2}
    assert [x["path"].rpartition("/")[2] for x in done["skipped"]] == ["link.md", "map.png", "old.md"]
    assert (home.vault / "AIOS/Wiki/main/My notes/a/One.md").read_text() == "[[Two]] [redacted]"
    assert "overlaps" in home.aios("import", "notes", home.path, code=2).stderr
    assert done["redacted"] == [{"path": "AIOS/Wiki/main/My notes/a/One.md, line 1", "kind": "GitHub token"}]


def test_an_obsidian_vault_lints_with_no_false_finding(home):
    body = "See [[Index]], which lists every book that was read this year.\n"
    files = {
        "Index.md": "![[cover.png]] [a](files/My%20scan.pdf) [[Stub#Later]] [[Dune#^cover1]] [[Emma]]\n![[gone.png]]",
        "Dune.md": f"---\ntype:\n  - book\nauthor: Herbert\ncreated: '[[Index]]'\n---\n{body}\n![[cover.png]]^cover1\n",
        "Emma.md": f"---\ntype: source\nauthor: Austen\n---\n{body}\n![[cover.png]]^cover1\n",
        "Stub.md": "",
        "files/cover.png": b"\x89",
        "files/My scan.pdf": b"%PDF",
    }
    root = tree(home.path / "Books", files)
    imported_once(home, root, "notes", root)
    (finding,) = home.json("lint", code=1)
    assert "gone.png" in finding["message"]


def test_the_blanks_of_a_template_are_not_imported_as_the_user(home, wire):
    identity = (
        "# me\n## Who I am here\n<Fill in your job.>\n\n## How I work\n<Two or three lines\non your habits.>\n"
        "- **Editor:** <name>\n- I run `make <target>` and prefer Vec<u8>.\n- I report to [your manager].\n"
        "## Durable preferences\n- {{preference}}\n- Call deploy <service name> first.\n"
    )
    root = tree(home.path / "old", {"AIOS/Systems/layers.tsv": "work\tWork\twork/*\n", "work/me.md": identity})
    done = home.json("import", "vault", root)
    assert [x["path"].rpartition("/")[2] for x in done["skipped"]] == ["me.md, line 3, 6, 7, 8, 10, 12"]
    repo = wire(home.repo("api"), "work")
    assert repo.facts() == ["I run `make <target>` and prefer Vec<u8>.", "Call deploy <service name> first."]
    assert "Who I am" not in (home.vault / "AIOS/Context/work/identity.md").read_text()
