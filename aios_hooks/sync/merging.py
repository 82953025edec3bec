"""Merging two trees of a vault into a third, each file in the way of its kind. It touches no file."""

import json
import posixpath
from contextlib import suppress

from aios_hooks.errors import AiosError
from aios_hooks.formats.clock import today
from aios_hooks.formats.cues import merge_cues, with_cues
from aios_hooks.formats.note import Note, header_fields
from aios_hooks.formats.text import decode, encode_like
from aios_hooks.gateway.store.vault_git import VaultGit
from aios_hooks.sync.merge.digests import merge_digest
from aios_hooks.sync.merge.facts import FactNotes, merge_facts
from aios_hooks.sync.merge.manifests import merge_grants, merge_map, merge_people, merge_repos, merge_scopes
from aios_hooks.sync.merge.markdown import merge_markdown
from aios_hooks.sync.merge.sequence import changed_one, merge_apart, merge_line_list
from aios_hooks.sync.merge.settings import merge_settings
from aios_hooks.sync.trees import FILE, Entry, Tree, differing, read_blobs, write_blob
from aios_hooks.vault import layout
from aios_hooks.vault.vault import MAX_NOTE_BYTES

_BY_LINE = {
    layout.GRANTS: merge_grants,
    layout.PEOPLE: merge_people,
    layout.SCOPES: merge_scopes,
    layout.REPOS: merge_repos,
    ".gitignore": merge_line_list,
    ".gitattributes": merge_line_list,
}
_FACT_AREAS = ("Projects", "Context", "Learnings")
_Texts = tuple[str, str, str]


class Merge:
    """`tree` is the result. `remarks` holds, by path, what the user should look at."""

    def __init__(self, git: VaultGit, base: Tree, ours: Tree, theirs: Tree) -> None:
        self._git, self._sides = git, (base, ours, theirs)
        self.remarks: list[tuple[str, str]] = []
        mine, other = set(differing(base, ours)), set(differing(base, theirs))
        self.tree = {path: entry for path, entry in theirs.items() if path not in mine or path in other}
        self.tree.update((path, ours[path]) for path in mine - other if path in ours)
        # A fact may be in the note on one side and in the archive on the other, so the two files merge as one.
        notes = sorted({*filter(None, map(_fact_note, mine))} & {*filter(None, map(_fact_note, other))})
        pairs = [(note, layout.retired_note(note)) for note in notes]
        contested = {path for path in mine & other if ours.get(path) != theirs.get(path)}
        needed = contested.union(*pairs)
        entries = (side[path] for side in self._sides for path in needed if path in side)
        self._blobs = read_blobs(git, (entry.id for entry in entries if entry.is_file))
        for note, archive in pairs:
            if self._merge_facts(note, archive):
                contested -= {note, archive}
        for path in sorted(contested):
            self._merge_file(path)
        for path in filter(layout.is_cues_file, sorted(mine | other)):
            if (archive := layout.retired_note(layout.cued_note(path))) in mine | other:
                self._drop_retired_cues(path, archive)

    def _drop_retired_cues(self, path: str, archive: str) -> None:
        """One side may have given cues to a fact that the other retired."""
        entries = [entry for each in (path, archive) if (entry := self.tree.get(each)) and entry.is_file]
        if len(entries) < 2:
            return
        blobs = read_blobs(self._git, (entry.id for entry in entries))
        with suppress(AiosError):
            cues, retired = (decode(blobs[entry.id], path) for entry in entries)
            if (kept := with_cues(cues, {fact.id: "" for fact in Note(retired).facts})) != cues:
                data = encode_like(kept, blobs[entries[0].id])
                self.tree[path] = Entry(entries[0].mode, write_blob(self._git, data))

    def _merge_facts(self, note: str, archive: str) -> bool:
        notes, archives = self._texts(note), self._texts(archive)
        if not notes or not archives:
            return False
        _require_one_project(note, notes)
        base, ours, theirs = map(FactNotes, self._without_removal(note, notes), archives)
        try:
            merged = merge_facts(note, base, ours, theirs, today())
        except AiosError:  # a code fence that never closes leaves nowhere to put a held fact
            return False
        self._put(note, merged.notes.note)
        self._put(archive, merged.notes.archive)
        self._remark_on(note, merged.clashes)
        for held in merged.held:
            why = "corrects a fact that another machine forgot, so it is not loaded until accepted in `aios review`"
            self.remarks.append((note, f"Fact {held} {why}."))
        return True

    def _merge_file(self, path: str) -> None:
        base, ours, theirs = (side.get(path) for side in self._sides)
        texts, area = self._texts(path), layout.area_and_scope(path)[0]
        if texts and _is_digest(path) and any("\n## " in text for text in texts):
            self._put(path, merge_digest(*texts))
        elif texts and path in _BY_LINE:
            self._put(path, _BY_LINE[path](*texts))
        elif texts and layout.is_cues_file(path):
            self._put(path, merge_cues(*texts))
        elif not (ours and theirs):
            if texts and area in ("Log", "Maps", "Archive"):  # an undo took away the lines that it had brought
                self._put(path, merge_markdown(*texts)[0])
            else:
                self.tree[path] = next(filter(None, (ours, theirs)))
                self.remarks.append((path, "It was removed on one machine and edited on another, so it stays."))
        elif ours.id == theirs.id or (base and base.id in (ours.id, theirs.id)):
            self.tree[path] = Entry(self._mode(path), changed_one((base or theirs).id, ours.id, theirs.id))
        elif texts and (text := self._merge_text(path, area, texts)) is not None:
            self._put(path, text)
        else:
            stem, extension = posixpath.splitext(path)
            self.tree[copy := f"{stem} ({ours.id[:7]}){extension}"] = ours
            self.remarks.append((path, f"It has two versions. This machine's is now {posixpath.basename(copy)}."))

    def _merge_text(self, path: str, area: str, texts: _Texts) -> str | None:
        clashes: list[str] = []
        if area == "Sources":  # a source never changes, but the same one may be added twice, on different days
            ours, theirs = (note.lines[note.body_start :] for note in map(Note, texts[1:]))
            return texts[2] if ours == theirs else None
        if path == layout.SETTINGS:
            text, clashes = merge_settings(*texts)
            self.remarks += [(path, f"Both sides set {key}. The remote's value holds.") for key in clashes]
        elif path.endswith("/Knowledge Map.md"):
            text = merge_map(*texts)
        elif path.lower().endswith(".md"):
            text, clashes = merge_markdown(*texts)
            self._remark_on(path, clashes)
        else:
            apart = merge_apart(*texts)
            return apart if apart is None or not path.endswith(".json") or _is_json(apart) else None
        return text

    def _texts(self, path: str) -> _Texts | None:
        """The three versions, of which a missing one is empty. None if one is no text."""
        entries = [side.get(path) for side in self._sides]
        if any(entry and (not entry.is_file or len(self._blobs[entry.id]) > MAX_NOTE_BYTES) for entry in entries):
            return None
        try:
            base, ours, theirs = (decode(self._blobs[entry.id], path) if entry else "" for entry in entries)
        except AiosError:
            return None
        return None if any("\0" in text for text in (base, ours, theirs)) else (base, ours, theirs)

    def _without_removal(self, path: str, texts: _Texts) -> _Texts:
        """A note that one side removed and the other edited stays whole."""
        base, ours, theirs = texts
        if base and (ours or theirs) not in ("", base) and not (ours and theirs):
            self.remarks.append((path, "It was removed on one machine and edited on another, so it stays."))
            return base, ours or base, theirs or base
        return texts

    def _put(self, path: str, text: str) -> None:
        if not text:
            self.tree.pop(path, None)
            return
        known = [self._blobs[side[path].id] for side in reversed(self._sides) if path in side]
        data = encode_like(text, known[0] if known else b"")
        self.tree[path] = Entry(self._mode(path), write_blob(self._git, data))

    def _mode(self, path: str) -> str:
        return changed_one(*(side[path].mode if path in side else FILE for side in self._sides))

    def _remark_on(self, path: str, clashes: list[str]) -> None:
        self.remarks += [
            (path, f"Two machines wrote {clash} differently. Both versions are kept.") for clash in clashes
        ]


def _require_one_project(path: str, texts: _Texts) -> None:
    """Two machines may give one name to unrelated repos, whose memories could not be parted again."""
    ours, theirs = (header_fields(text).get("origin", "") for text in texts[1:])
    # An origin that is a folder says nothing about another machine.
    if not texts[0] and ours != theirs and all(origin and origin[0] != "/" for origin in (ours, theirs)):
        raise AiosError(
            f"{path} is about {ours} here, and about {theirs} on another machine. Nothing was merged. If they are one "
            "project, give the note the other `origin:`. If not, ingest and unwire the repo, rename the note, and wire "
            "the repo with `--project` and the new name."
        )


def _fact_note(path: str) -> str:
    """The note whose facts `path` holds, current or retired; empty if it holds none."""
    area, scope = layout.area_and_scope(path)
    if area == "Archive" and (parts := path.split("/", 5))[3] == "facts" and len(parts) == 6:
        area, path = parts[4], f"AIOS/{parts[4]}/{scope}/{parts[5]}"
    return path if area in _FACT_AREAS and path.lower().endswith(".md") else ""


def _is_digest(path: str) -> bool:
    area = layout.area_and_scope(path)[0]
    return area == "Queue" or (area == "Archive" and path.split("/")[3] == "digests")


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True
