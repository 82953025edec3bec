"""The facts that are anchored to given files. It runs on every tool call, so the usual "none" comes from a cache."""

from aios_hooks.vault.cache import file_stamp
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.formats.note import Note


def anchored_ids(vault: Vault, project: Project, paths: list[str]) -> list[str]:
    """`paths` are relative to the checkout. A fact anchored to a folder is about every file in it."""
    by_path = _ids_by_path(vault, project)
    ids = []
    for path in paths:
        while path:
            ids += by_path.get(path, [])
            path = path.rpartition("/")[0]
    return list(dict.fromkeys(ids))


def anchored_note(vault: Vault, project: Project, wanted: set[str]) -> "Note":
    """The project's note, with no secret, and perhaps no facts but the `wanted` and their rivals."""
    from aios_hooks.recall.show.narrowing import narrowed
    from aios_hooks.vault.facts import parse_note

    # A cache of its own, so that the usual call need not load it.
    cache, stamp = vault.cache("anchored-text", project.key), file_stamp(vault.path(project.note))
    if not (cached := cache.load(stamp)):
        from aios_hooks.recall.show.redacted import redacted_note
        from aios_hooks.redact.redactor import redact

        ids = {key for keys in _ids_by_path(vault, project).values() for key in keys}
        if redact(text := narrowed(vault.read(project.note), ids)) != text:
            return redacted_note(text, project.note)
        cache.save(cached := {"text": text}, stamp)
    return parse_note(narrowed(cached["text"], wanted), project.note)


def _ids_by_path(vault: Vault, project: Project) -> dict[str, list[str]]:
    if not (stamp := file_stamp(vault.path(project.note))):
        return {}
    cached = (cache := vault.cache("anchored", project.key)).load(stamp)
    by_path: dict[str, list[str]] = cached.get("ids", {})
    if not cached:
        from aios_hooks.vault.facts import parse_note

        by_path = {}
        for fact in parse_note(vault.read(project.note), project.note).facts:
            for anchor in fact.anchors if fact.status == "current" else []:
                by_path.setdefault(anchor.path.rstrip("/"), []).append(fact.id)
        cache.save({"ids": by_path}, stamp)
    return by_path
