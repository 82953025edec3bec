"""A file's bytes as the Markdown of a source: text as people save it, HTML, or PDF."""

import codecs
import io
import logging
import re
from dataclasses import dataclass

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.note import header_end, header_fields
from aios_hooks.formats.text import BOM, encoding_of, lines_of, one_line
from aios_hooks.vault.vault import MAX_NOTE_BYTES

MAX_PDF_BYTES = 100 << 20
_FORMATS = "A source is Markdown, text, HTML or PDF."
_HTML_START = re.compile(rb"\s*(<\?xml[^>]*>\s*)?(<!--.{0,2000}?-->\s*)?<(!doctype html|html|head|body)\b", re.I | re.S)
_DECLARED = re.compile(rb"<meta[^>]{0,200}charset\s*=\s*[\"']?([\w-]+)", re.I)
_HEADING = re.compile(r"^# +(.+)", re.MULTILINE)
# Western text has an accent here and there. Runs of high bytes are another script, or UTF-8 with a flaw.
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{4}|[\xc2-\xdf][\x80-\xbf](?=\w)|[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]")
_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")  # of a saved terminal, where they could split a secret
_MARKUP = re.compile(r"<(?!/?private>)(?=[a-z/!?])|(?<=!)\[", re.I)
_UNSEEN = ["private", "script", "style", "noscript", "template", "nav", "iframe", "svg", "title", "button"]


@dataclass(frozen=True)
class SourceText:
    text: str
    title: str = ""  # the one that the document gives itself
    remark: str = ""  # what was assumed


def source_text(data: bytes, name: str, encoding: str = "") -> SourceText:
    """`name` is the file's, for its suffix and for messages."""
    if data.startswith(b"%PDF-"):
        return _from_pdf(data, name)
    if len(data) > MAX_NOTE_BYTES:
        raise UsageError(f"{name} is over the limit of 10 MB. Split it.")
    if data.startswith((b"PK\x03\x04", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")):
        raise UsageError(f"{name} is not text. {_FORMATS} Export it as one of these.")
    text, remark = _decoded(data, name, encoding)
    text = _COLOURS.sub("", text).removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise UsageError(f"{name} is not text. {_FORMATS}")
    suffix = name.lower().rpartition(".")[2]
    if suffix in ("html", "htm", "xhtml") or (suffix != "md" and _HTML_START.match(text[:4000].encode())):
        return SourceText(*_from_html(text), remark)
    return SourceText(*_from_markdown(text), remark)


def _decoded(data: bytes, name: str, encoding: str) -> tuple[str, str]:
    if encoding:
        try:
            return data.decode(encoding).encode().decode(), ""
        except LookupError:
            raise UsageError(f"There is no encoding {encoding!r}. Try cp1252, shift_jis or gb18030.") from None
        except UnicodeError:
            raise UsageError(f"{name} is not in the encoding {encoding}.") from None
    wide = data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE))
    candidates = ["utf-32" if wide else encoding_of(data)]
    if declared := _DECLARED.search(data[:4000]):
        # Browsers read a page that says Latin-1 as Windows-1252.
        candidates.append("cp1252" if declared[1].lower() in (b"iso-8859-1", b"latin1") else declared[1].decode())
    for candidate in candidates:
        try:
            return data.decode(candidate).encode().decode(), ""
        except (LookupError, UnicodeError):
            continue
    if not _NOT_WESTERN.search(data):
        try:
            return data.decode("cp1252"), f"{name} is not UTF-8, so it was read as Windows-1252. See --encoding."
        except UnicodeError:
            pass
    raise UsageError(f"{name} is not UTF-8 text. Name its encoding, as in --encoding shift_jis.")


def _from_markdown(text: str) -> tuple[str, str]:
    """Its own frontmatter is kept as a code block, where it cannot pass for the vault's."""
    lines = lines_of(text)
    end = header_end(lines)
    body = "".join(lines[end:])
    heading = _HEADING.match(body.lstrip())
    title = header_fields(text).get("title", "").strip(">|-") or (heading[1] if heading else "")
    return (f"~~~~yaml\n{''.join(lines[1 : end - 1])}~~~~\n\n{body.lstrip()}" if end else body), title


def _from_html(html: str) -> tuple[str, str]:
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(html if "<" in html else f"<p>{html}", "html.parser")
    heading = page.find("title") or page.find("h1")
    title = one_line(heading.get_text()) if heading else ""
    for element in page.find_all(_UNSEEN):
        element.extract()
    for image in page.find_all("img"):  # a picture would be fetched on every view
        image.replace_with(str(image.get("alt") or ""))

    class Converter(MarkdownConverter):
        def escape(self, text: str, *_: object) -> str:
            return _inert(text)

    try:
        text = Converter(heading_style="atx", bullets="-").convert_soup(page)
    except RecursionError:
        text = _inert(page.get_text("\n"))
    return re.sub(r"\n{3,}", "\n\n", text), title


def _inert(text: str) -> str:
    """What a page showed as text must not turn into HTML or a picture. More escapes could hide a key."""
    return _MARKUP.sub(r"\\\g<0>", text)


def _from_pdf(data: bytes, name: str) -> SourceText:
    if len(data) > MAX_PDF_BYTES:
        raise UsageError(f"{name} is over the limit of 100 MB for a PDF. Split it.")
    try:
        from pypdf import PdfReader
    except ImportError:
        import sys

        raise AiosError(f"Reading PDF needs the pdf extra: {sys.executable} -m pip install pypdf") from None
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    pages, size = [], 0
    try:
        reader = PdfReader(io.BytesIO(data))
        title = str(reader.metadata.title or "") if reader.metadata else ""
        for number, page in enumerate(reader.pages, 1):
            if words := page.extract_text().replace("\0", "").strip():
                pages.append(f"## Page {number}\n\n{_inert(words)}\n")
                if (size := size + len(words)) > MAX_NOTE_BYTES:
                    break
    except Exception as error:  # a damaged file makes pypdf raise almost anything
        raise UsageError(f"{name} cannot be read as a PDF ({type(error).__name__}). Is it damaged or locked?") from None
    if size > MAX_NOTE_BYTES:
        raise UsageError(f"The text of {name} is over the limit of 10 MB. Split it.")
    if not pages:
        raise UsageError(f"{name} holds no text. If it is a scan, run OCR on it first.")
    return SourceText("\n".join(pages).encode(errors="replace").decode(), one_line(title))
