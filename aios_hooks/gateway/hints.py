"""Matching a hint such as "the billing service" to projects. The closest way of matching that finds any decides."""

import re
from collections.abc import Iterator

from aios_hooks.errors import AiosError
from aios_hooks.formats.text import comparable
from aios_hooks.vault.facts import parse_note
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_FILLER = frozenset((
    "a", "an", "the", "my", "our", "this", "that", "s", "in", "of", "on", "for", "about", "with", "and",
    "project", "repo", "repository", "service", "codebase", "scope",
))  # fmt: skip
_SHORTEST_STEM = 3
_SPOKEN = r"\w+(?:[.-]\w+)*"


def matching(vault: Vault, hint: str, places: list[Project], readable: list[Project]) -> list[Project]:
    return next(filter(None, _matches(vault, hint, places, readable)), [])


def _matches(vault: Vault, hint: str, places: list[Project], readable: list[Project]) -> Iterator[list[Project]]:
    yield [place for place in places if (place.name or place.scope).lower() == hint.lower()]
    words = _words(hint)
    if not (telling := words - _FILLER):
        return
    # Every word is accounted for by the name: "billing api" cannot mean `api`, nor `shop-api`.
    named = [place for place in places if telling <= _words(place.key) and words & _words(place.name or place.scope)]
    yield [place for place in named if _words(place.name or place.scope) <= words]
    yield named

    projects = [place for place in readable if place.name]
    scopes = words & {place.scope for place in places}
    projects = [place for place in projects if not scopes or place.scope in scopes]
    spoken = f" {' '.join(re.findall(_SPOKEN, comparable(hint)))} "
    yield [place for place in projects if f" {place.name.lower()} " in spoken or _spelled_out(place.name, words)]
    yield [place for place in projects if all(_begins_one(word, _words(place.name)) for word in telling)]
    if not re.search(r"\w[-_.]\w", hint):  # that is a name, and a note that mentions it is about something else
        yield [place for place in projects if telling <= _subject(vault, place)]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", comparable(text)))


def _spelled_out(name: str, words: set[str]) -> bool:
    return len(parts := _words(name)) > 1 and parts <= words


def _begins_one(stem: str, words: set[str]) -> bool:
    return len(stem) >= _SHORTEST_STEM and any(word.startswith(stem) for word in words)


def _subject(vault: Vault, project: Project) -> set[str]:
    try:
        note = parse_note(vault.read(project.note), project.note)
    except AiosError:
        return set()
    current = [fact.text for fact in note.facts if fact.is_current]
    return _words(" ".join([*current, *(text for _, text in note.prose)]))
