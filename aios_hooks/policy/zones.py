"""What an agent may do to each part of the vault, going by the path alone."""

READ = "read"
GATEWAY = "gateway"
APPEND = "append"
ADD = "add"
EDIT = "edit"
NOTHING = "nothing"

_AREAS = {
    "systems": READ,
    "maps": GATEWAY,
    "context": GATEWAY,
    "projects": GATEWAY,
    "learnings": APPEND,
    "sources": ADD,
    "wiki": EDIT,
    "references": EDIT,
    "skills": EDIT,
    "queue": NOTHING,
    "log": NOTHING,
    "archive": NOTHING,
}
# Beside the master prompt, these decide what runs in the vault and how its history is kept.
# .env also says where each key may be sent.
_TOP = (
    "agents.md", "claude.md", "gemini.md", ".git", ".gitattributes", ".gitignore", ".claude", ".codex", ".gemini",
    ".opencode", ".cursor", ".env",
)  # fmt: skip


def _parts(path: str) -> list[str]:
    # macOS takes `aios/sources` for `AIOS/Sources`.
    return [part for part in path.casefold().split("/") if part not in ("", ".")]


def zone_of(path: str) -> str:
    """The zone of a path relative to the vault. The user's own notes, outside `AIOS/`, may be edited."""
    parts = _parts(path)
    if parts in ([], ["aios"]) or parts[0] in _TOP:
        return READ
    return _AREAS.get(parts[1], EDIT) if parts[0] == "aios" else EDIT


def scope_of(path: str) -> str | None:
    """The scope of a file at `AIOS/<Area>/<scope>/…`."""
    parts = _parts(path)
    has_scope = len(parts) > 3 and parts[0] == "aios" and parts[1] in _AREAS and parts[1] not in ("systems", "skills")
    return path.strip("/").split("/")[2] if has_scope else None


def permits(zone: str, is_new: bool, only_appends: bool) -> bool:
    """Whether an agent may make a write by itself. Deleting and moving are neither new nor appending."""
    return zone == EDIT or (zone == ADD and is_new) or (zone == APPEND and (is_new or only_appends))
