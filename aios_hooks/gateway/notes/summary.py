"""The one line that stands for a note in the Knowledge Map and in hot.md."""

import re

from aios_hooks.formats.note import Note, header_fields
from aios_hooks.formats.text import one_line
from aios_hooks.gateway.notes.frontmatter import read_header
from aios_hooks.words.sentences import sentences

_WIKILINK = re.compile(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")


def summary_of(text: str) -> str:
    """Its `summary` or `description`, else its first sentence, with links as plain words."""
    header = read_header(text)
    fields = header_fields(text) if header.fault else header.fields
    given = next((x for key in ("summary", "description") if isinstance(x := fields.get(key), str) and x.strip()), "")
    if not given:
        note = Note(text[:8000])
        prose = [words for _, words in note.prose if not words.startswith(("```", "~~~", "|", "<", "![", "%%", "---"))]
        given = next(iter(prose + [fact.text for fact in note.facts if fact.is_current]), "").lstrip("> ")
        given = _first_sentence(given)
    return one_line(_LINK.sub(r"\1", _WIKILINK.sub(lambda match: match[1].rpartition("/")[2], given[:2000])))


def _first_sentence(text: str) -> str:
    """A summary is better too long than cut in mid-sentence, so an initial or an abbreviation does not end it."""
    first, *rest = sentences(text) or [""]
    for following in rest:
        ends_in_initial = first.endswith(".") and not first[-3:-1].isalnum()
        if not (ends_in_initial or following[0].islower()):
            break
        first = f"{first} {following}"
    return first
