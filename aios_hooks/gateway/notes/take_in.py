"""Taking in the notes that were added, edited or removed without the gateway."""

import os
from dataclasses import dataclass, field

from aios_hooks.errors import AiosError
from aios_hooks.formats.clock import today
from aios_hooks.formats.link_targets import LinkTargets
from aios_hooks.formats.map_entry import can_be_linked, entry_target
from aios_hooks.formats.note import header_fields
from aios_hooks.formats.text import lines_of, one_line
from aios_hooks.gateway.notes.frontmatter import field_line, set_field
from aios_hooks.gateway.notes.hot import put_first
from aios_hooks.gateway.notes.knowledge_map import unlist_notes
from aios_hooks.gateway.notes.wiki import TYPES, follow
from aios_hooks.gateway.store.hand_edits import refuse_faults
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault import layout
from aios_hooks.vault.files import files_below, is_note

_FACT_AREAS = ("Projects", "Context", "Learnings")


@dataclass
class Update:
    taken_in: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # each a message


def take_in(transaction: Transaction, scope: str) -> Update:
    """Commit the wiki notes, references and sources that were added, edited or removed without the gateway."""
    vault, update = transaction.vault, Update()
    folders = [f"AIOS/{area}/{scope}" for area in TYPES]
    uncommitted = {x for x in transaction.git.changed(folders) if is_note(x) and "/." not in x}
    edited = uncommitted | _committed_since_last_look(transaction, scope, folders)
    files = files_below(vault)
    targets, map_path = LinkTargets(files), layout.knowledge_map(scope)
    listed: set[str] = set()

    def is_unwanted(target: str) -> bool:
        path = targets.resolve(target, map_path)
        unwanted = not path or path in listed
        listed.add(path)
        return unwanted

    unlist_notes(transaction, scope, is_unwanted)
    changed: list[str] = []
    unlisted: list[str] = []
    for path in filter(is_note, files):
        area, owner = layout.area_and_scope(path)
        is_missing = path not in listed and can_be_linked(path) and path != layout.hot_note(scope)
        if owner == scope and area in (*TYPES, *_FACT_AREAS) and (path in edited or is_missing):
            try:
                _admit(transaction, scope, path, uncommitted=path in uncommitted)
            except AiosError as error:
                update.refused.append(str(error))
                continue
            (changed if path in edited else unlisted).append(path)
    changed.sort(key=lambda path: -os.path.getmtime(vault.path(path)))
    put_first(transaction, scope, {}, lambda target: not targets.resolve(target, layout.hot_note(scope)))
    follow(transaction, scope, changed, unlisted)

    now_listed = {entry_target(line) for line in lines_of(transaction.read(map_path))}
    update.taken_in = sorted([x for x in changed if x in uncommitted] + [x for x in unlisted if x[:-3] in now_listed])
    update.removed = sorted(path for path in uncommitted if not vault.exists(path))
    transaction.include(uncommitted.intersection(changed + update.removed))
    for action, paths in (("take-in", update.taken_in), ("remove", update.removed)):
        for path in paths[:200]:
            transaction.log(scope, action, f"`{one_line(path).replace('`', ' ')}`")
        if paths[200:]:
            transaction.log(scope, action, f"{len(paths) - 200} more notes")
    return update


def _admit(transaction: Transaction, scope: str, path: str, *, uncommitted: bool) -> None:
    if os.path.islink(transaction.vault.path(path)):
        raise AiosError(f"{path} is a symlink, which another machine could not follow. Put the note itself there.")
    text = transaction.read(path)
    if not uncommitted:
        return
    refuse_faults(transaction.vault, transaction.git, [path])
    is_dated = field_line(text, "updated") and header_fields(text).get("updated")
    if is_dated and layout.area_and_scope(path)[0] != "Sources":
        transaction.write(path, set_field(text, "updated", today()))


def _committed_since_last_look(transaction: Transaction, scope: str, folders: list[str]) -> set[str]:
    """A sync, or the user's own git, may have committed an edit before the map could follow it."""
    git = transaction.git
    last = git.call("log", "-1", "--format=%H", "--", layout.hot_note(scope))[1].decode().strip()
    names = git.run("diff-tree", "-r", "-z", "--name-only", last, "HEAD", "--", folders[0]) if last else ""
    return set(filter(is_note, names.split("\0")))
