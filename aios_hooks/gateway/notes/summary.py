"""The one line that stands for a note in the Knowledge Map and in hot.md."""

import re

from aios_hooks.formats.note import Note, header_fields
from aios_hooks.formats.text import one_line
from aios_hooks.gateway.notes.frontmatter import read_header

_WIKILINK = re.compile(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_SENTENCE_END = re.compile(r"(?<=\w\w[.!?])\s+(?=[^a-z])|(?<=。)")


def summary_of(text: str) -> str:
    """Its `summary` or `description`, else its first sentence, with links as plain words."""
    header = read_header(text)
    fields = header_fields(text) if header.fault else header.fields
    given = next((x for key in ("summary", "description") if isinstance(x := fields.get(key), str) and x.strip()), "")
    if not given:
        note = Note(text[:8000])
        prose = [words for _, words in note.prose if not words.startswith(("```", "~~~", "|", "<", "![", "%%", "---"))]
        given = next(iter(prose + [fact.text for fact in note.facts if fact.status == "current"]), "").lstrip("> ")
        given = _SENTENCE_END.split(given, maxsplit=1)[0]
    return one_line(_LINK.sub(r"\1", _WIKILINK.sub(lambda match: match[1].rpartition("/")[2], given[:2000])))
