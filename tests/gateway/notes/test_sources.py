import pytest

from aios_hooks.errors import UsageError
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.notes.sources import add_source
from aios_hooks.gateway.store.transaction import write
from aios_hooks.importing.source_text import source_text
from aios_hooks.vault.vault import open_vault

TEXT = "# Café notes\n\nNaïve “pooling” costs €5.\n"
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def pdf(words):
    stream = f"BT /F1 12 Tf 10 10 Td ({words}) Tj ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 99 99] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    text, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    return f"{text}{table}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{len(text)}\n%%EOF\n".encode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, newline):
    source = source_text(TEXT.replace("\n", newline).encode(encoding), "a.txt")
    assert (source.text, source.title, bool(source.remark)) == (TEXT, "Café notes", encoding == "cp1252")


def test_another_script_needs_its_encoding_named_or_declared():
    data = "東京の天気予報".encode("shift_jis")
    with pytest.raises(UsageError, match="--encoding"):
        source_text(data, "a.txt")
    assert source_text(data, "a.txt", "shift_jis").text == "東京の天気予報"
    assert source_text(b'<html><meta charset="Shift_JIS"><p>' + data, "page").text.strip() == "東京の天気予報"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"PK\x03\x04docx", "not text"),
        (b"abc\0\1\2\3", "not text"),
        (b"%PDF-1.4 cut", "damaged"),
        (pdf(""), "OCR"),
        ("café ".encode() + b"\xe9", "--encoding"),
        (b"a" * (10 << 20) + b"a", "10 MB"),
    ],
    ids=range(6),
)
def test_what_is_no_text_is_refused_with_the_reason(data, reason):
    with pytest.raises(UsageError, match=reason):
        source_text(data, "file")


def test_pdf_and_deeply_nested_html_give_their_words():
    assert source_text(pdf("Pools are small"), "a.pdf").text == "## Page 1\n\nPools are small\n"
    assert source_text(b"<div>" * 2000 + b"deep", "a.html").text.strip() == "deep"


def test_a_terminals_colours_cannot_split_a_secret():
    assert source_text(f"\x1b[1;31m{TOKEN[:9]}\x1b[m\x1b[K{TOKEN[9:]}".encode(), "a.log").text == TOKEN


def test_a_pages_text_stays_text_and_its_private_parts_stay_out():
    page = b"<p>&lt;img src=x&gt; ![a](b) 1 &lt; 2 <code>List&lt;T&gt;</code><private>mine</private></p>"
    assert source_text(page, "a.html").text.strip() == "\\<img src=x> !\\[a](b) 1 < 2 `List<T>`"


def test_html_is_stored_once_as_markdown_without_scripts_or_secrets(home):
    page = f"<title>Ops: a/b {TOKEN}</title><script>evil()</script><h2>Keys</h2><p>{TOKEN} <img src=//x.test alt=Map>"
    (home.path / "page.html").write_text(page)
    added = home.aios("source", "add", "page.html", "--url", f"https://x.test/?token={TOKEN}")
    assert "[redacted]" in added.stderr
    head = home.git("rev-parse", "HEAD")
    again = home.json("source", "add", "-", "--title", "Other", stdin=f"<!DOCTYPE html>{page}")
    assert again == {"path": "AIOS/Sources/main/Ops a b redacted.md", "result": "unchanged"}
    assert home.git("rev-parse", "HEAD") == head
    assert (home.vault / again["path"]).read_text().endswith("---\n## Keys\n\n[redacted] Map\n")
    assert TOKEN[4:] not in home.everything_stored()
    assert home.json("source", "list") == [{"path": again["path"], "unread": True}]


def test_a_source_is_never_overwritten_nor_named_as_instructions(home):
    names = []
    for title, text in [("Notes", "one"), ("notes", "two"), ("CLAUDE", "3"), ("東" * 80, "4"), ("東" * 80, "5")]:
        path, _ = write(open_vault(), Caller(), "Add", lambda x, a=title, b=text: add_source(x, "main", a, b))
        names.append(path.rpartition("/")[2])
    assert names[:3] == ["Notes.md", "notes (2).md", "CLAUDE source.md"]
    assert names[4].endswith("東 (2).md")


def test_the_wall_refuses_a_source(home):
    home.aios("scope", "add", "work", "--tokens", "roadrunner")
    assert "wall" in home.aios("source", "add", "-", "--scope", "main", stdin="Roadrunner plans", code=1).stderr
    assert not (home.vault / "AIOS/Sources").exists()
