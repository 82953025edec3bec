"""Searching a checkout's instruction files and decision records where they are. Nothing of them is stored."""

import os

from aios_hooks.instructions.files import instruction_files_and_records, readable_texts
from aios_hooks.recall.search.query import Query
from aios_hooks.recall.search.ranking import Hit

_MAX_FILES = 8  # each is redacted and stemmed anew at every search
_SHORTEST_STEM = 3


def repo_hits(checkout: str, query: Query) -> list[Hit]:
    """The parts of the files that are likeliest to answer, not yet ranked. Their paths are absolute."""
    texts = readable_texts(checkout, instruction_files_and_records(checkout))
    likeliest = _likeliest(texts, query)
    if not likeliest:
        return []
    from aios_hooks.recall.search.parts import parts_of

    hits = []
    for path in likeliest:
        # Parted as a source is, since these too are documents from outside.
        parts = parts_of(_without_comments(texts[path]), f"AIOS/Sources/repo/{os.path.basename(path)}")
        for place, part in enumerate(parts):
            row = (part.label_terms, part.block_terms, "\n".join(part.blocks), part.day, "")
            hits.append(Hit(os.path.join(checkout, path), place, "current", row))
    return hits


def _likeliest(texts: dict[str, str], query: Query) -> list[str]:
    """The files with most of the query's terms, the rarer counting for more. A stem's last letter may be no word's."""
    lowered = {path: f"{path} {text}".lower() for path, text in texts.items()}
    scores: dict[str, float] = {}
    for term in query.terms:
        start = term[: max(len(term) - 1, _SHORTEST_STEM)]
        holding = [path for path, text in lowered.items() if start in text]
        for path in holding:
            scores[path] = scores.get(path, 0) + 1 / len(holding)
    return sorted(scores, key=lambda path: -scores[path])[:_MAX_FILES]


def _without_comments(text: str) -> str:
    import re

    return re.sub(r"(?<![`\\])<!--(?:(?!<!--).)*?-->", "", text, flags=re.DOTALL)
