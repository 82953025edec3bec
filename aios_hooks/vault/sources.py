"""Which sources are unread: those that no Wiki note of their scope links to."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.link_targets import LinkTargets, wikilink_targets
from aios_hooks.vault import layout
from aios_hooks.vault.cache import stamp_of
from aios_hooks.vault.files import is_note, walk
from aios_hooks.vault.vault import Vault

_SUFFIXES = (".md", ".markdown", ".txt", ".html", ".htm", ".pdf")
_HOOK_FILES = 150
_HOOK_BYTES = 200_000

Stamps = dict[str, tuple[int, int]]  # by path, a file's stamp and its size


def unread_count(vault: Vault, scope: str) -> int:
    """For hooks. Exact in a small wiki; in a large one, the count that `unread_sources` last found on this machine."""
    sources = _stamps(vault, f"AIOS/Sources/{scope}", _HOOK_FILES)
    if sources == {}:
        return 0
    notes = _stamps(vault, f"AIOS/Wiki/{scope}", _HOOK_FILES)
    last = vault.cache("unread-sources", scope).load()
    if sources is not None and notes is not None and last.get("files") != {**sources, **notes}:
        known = last.get("files", {})
        if sum(stamp[1] for path, stamp in notes.items() if known.get(path) != stamp) <= _HOOK_BYTES:
            return len(_unread(vault, scope, sources, notes))
    return int(last.get("unread", 0))


def unread_sources(vault: Vault, scope: str) -> list[str]:
    """Looks at every Wiki note, and reads those that changed since the last look."""
    sources = _stamps(vault, f"AIOS/Sources/{scope}") or {}
    return _unread(vault, scope, sources, _stamps(vault, f"AIOS/Wiki/{scope}") or {}) if sources else []


def is_source(path: str) -> bool:
    """Pictures and the like are attachments."""
    return path.lower().endswith(_SUFFIXES)


def _stamps(vault: Vault, folder: str, limit: int = -1) -> Stamps | None:
    """None past `limit` files."""
    stamps = {}
    for number, (path, entry) in enumerate(walk(vault, folder)):
        if number == limit:
            return None
        try:
            status = entry.stat()
        except OSError:
            continue
        stamps[path] = (stamp_of(status), status.st_size)
    return stamps


def _unread(vault: Vault, scope: str, sources: Stamps, notes: Stamps) -> list[str]:
    links_cache = vault.cache("links", scope)
    known = links_cache.load()
    links = {
        path: known[path] if path in known and known[path][0] == stamp else (stamp, _targets_in(vault, path))
        for path, stamp in notes.items()
        if is_note(path) and path != layout.hot_note(scope)
    }
    targets = LinkTargets([*sources, *notes])
    read = {targets.resolve(target, path) for path, (_, found) in links.items() for target in found}
    unread = sorted(path for path in sources if is_source(path) and path not in read)
    small = max(len(sources), len(notes)) <= _HOOK_FILES
    if links != known:
        links_cache.save(links)
    files = {**sources, **notes} if small else {}
    vault.cache("unread-sources", scope).save({"unread": len(unread), "files": files})
    return unread


def _targets_in(vault: Vault, path: str) -> list[str]:
    """A hook cannot afford a Markdown parser. This knows code fences, code spans, wikilinks and Markdown links."""
    try:
        text = vault.read(path)
    except AiosError:
        return []
    targets, fence = [], ""
    for line in text.splitlines():
        start = line.lstrip(" \t>")
        if fence:
            fence = "" if start.startswith(fence) else fence
        elif start.startswith(("```", "~~~")) and "`" not in start.lstrip("`"):
            fence = start[: len(start) - len(start.lstrip(start[0]))]
        elif "[" in line:
            parts = line.replace("``", "`").replace("\\[", "").split("`")
            prose = " ".join(parts[::2] if len(parts) % 2 else [*parts[::2], parts[-1]])
            targets += wikilink_targets(prose)
            targets += [_destination(x) for x in prose.split("](")[1:] if ")" in x]
    return sorted(set(targets))


def _destination(text: str) -> str:
    if text.startswith("<"):
        text = text[1:].partition(">")[0]
    else:
        text = text.partition(" ")[0]
        text = text.partition(".md)")[0] if ".md)" in text else text.partition(")")[0]
    if "%" in text and "://" not in text:
        from urllib.parse import unquote

        text = unquote(text)
    return text.partition("#")[0]
