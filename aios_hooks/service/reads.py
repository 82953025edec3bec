"""What a caller with the read right is shown: no more than its grant holds, and no secret typed in by hand."""

import os
from typing import Any

from aios_hooks.background import problems
from aios_hooks.formats.text import shorten, utf16_length
from aios_hooks.gateway.access import Access, RefusalError
from aios_hooks.policy.grants import notes_folder
from aios_hooks.policy.screen import Screen
from aios_hooks.recall.context.start import LAYERS, LIMIT, build_context
from aios_hooks.recall.reading import READABLE_AREAS, note_text
from aios_hooks.recall.search.passages import search
from aios_hooks.recall.show import fence
from aios_hooks.recall.show.labels import DOUBTS
from aios_hooks.redact.redactor import redact
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project

_OWN_LAYERS = ("rules", "facts", "left-off")  # the others are made of the scope's notes
_PASSAGES, _PASSAGE_LENGTH = 10, 2000
_RETRIEVAL_ROOM, _RETRIEVED_LENGTH = 2500, 600
_INCOMPLETE = "\nA note could not be read, so this is incomplete. Tell the vault's owner."
_FACT_KEYS = ("id", "kind", "source", "date", "check")


def bootstrap(access: Access, place: Project, query: str) -> str:
    """A start's context, as far as the grant reaches, and then the passages that bear on the query."""
    found = [each for each in passages(access, place, query) if each["path"] != layout.knowledge_map(place.scope)]
    layers = LAYERS if _reads_scope(access, place) else _OWN_LAYERS
    limit = LIMIT - _RETRIEVAL_ROOM if found else LIMIT
    context = build_context(access.view(), place, layers=layers, limit=limit)
    text = Screen(access.vault, place.scope).mask(context.text.replace(access.vault.path("AIOS/"), "AIOS/"))
    for problem in context.problems:
        problems.report(redact(problem))
    if context.problems:
        text += _INCOMPLETE
    if lines := _lines_that_fit([each for each in found if each.get("id") not in context.fact_ids]):
        text += f"\nMore that bears on the query, also data:\n{fence.fenced(lines)}"
    return text


def passages(access: Access, place: Project, query: str) -> list[dict[str, Any]]:
    """Passages for a query, with `path` and `text`. A fact has its provenance too, and a source any `corrections`."""
    only = None if _reads_scope(access, place) else _own_paths(access, place)
    screen = Screen(access.vault, place.scope)
    hits = search(access.vault, place, query, _PASSAGES, only=only)
    return [_passage(screen, hit) for hit in hits if access.allows("read", hit["path"])]


def first_note(place: Project) -> str:
    return place.note if place.name else layout.knowledge_map(place.scope)


def note(access: Access, path: str) -> str:
    vault = access.vault
    area, scope = layout.area_and_scope(path)
    if area not in READABLE_AREAS:
        raise RefusalError("Digests, the log and the archive are not read whole: they hold words since corrected.")
    real = path if access.caller.local else vault.resolved(path)
    if not (
        access.allows("read", path)
        and layout.area_and_scope(real)[0] in READABLE_AREAS
        and os.path.isfile(vault.path(path))
    ):
        raise RefusalError("There is no note at that path. Search gives the paths of notes.")
    return Screen(vault, scope).mask(note_text(access.view(), real))


def _reads_scope(access: Access, place: Project) -> bool:
    return "read" in access.rights(Project(place.scope))


def _own_paths(access: Access, place: Project) -> list[str]:
    """Each last name as it is spelled on disk, which is how the index has it."""
    paths = (place.note, layout.retired_note(place.note), notes_folder(place))
    return [f"{os.path.dirname(path)}/{os.path.basename(access.vault.path(path))}" for path in paths]


def _passage(screen: Screen, hit: dict[str, Any]) -> dict[str, Any]:
    passage: dict[str, Any] = {"path": hit["path"], "text": shorten(screen.mask(hit["text"]), _PASSAGE_LENGTH)}
    passage.update((key, hit[key]) for key in _FACT_KEYS if key in hit)
    if "precedent" in hit:
        passage.update(precedent=hit["precedent"], later=hit["later"], source=screen.mask(hit["from"]))
    if "corrections" in hit:
        passage["corrections"] = [_passage(screen, each) for each in hit["corrections"][-_PASSAGES:]]
    return passage


def _lines_that_fit(found: list[dict[str, Any]]) -> list[str]:
    lines, room = [], _RETRIEVAL_ROOM - 120  # less the heading and the fence
    for line in map(_retrieved_line, found):
        if utf16_length(line) < room:
            lines.append(line)
            room -= utf16_length(line) + 1
    return lines


def _retrieved_line(passage: dict[str, Any]) -> str:
    remarks = [passage.get("id"), passage.get("source"), DOUBTS.get(passage.get("check", "")), passage["path"]]
    text = passage["text"] if "id" in passage else shorten(passage["text"], _RETRIEVED_LENGTH)
    text += "".join(f" Since corrected: {each['text']}" for each in passage.get("corrections", ()))
    return "- " + fence.inert(f"{text} [{', '.join(filter(None, remarks))}]")
