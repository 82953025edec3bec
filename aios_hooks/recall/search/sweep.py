"""Finding a scope's notes, each with the stamp that tells whether the index has it as it is.

Asking the disk about 100,000 notes takes most of a second. So for a short while after that was done, a quick sweep
passes over the wiki's folders in which no file was added, removed or replaced. It misses only an edit made in place.
"""

import os
import time

from aios_hooks import machine
from aios_hooks.formats.clock import is_settled
from aios_hooks.recall.search.index_file import NOTE_AREAS, SUFFIXES, index_path
from aios_hooks.vault import layout
from aios_hooks.vault.cache import file_stamp, stamp_of
from aios_hooks.vault.fact_texts import fact_notes
from aios_hooks.vault.stray_notes import conflict_copies
from aios_hooks.vault.vault import Vault

UNSETTLED = 0
_AREAS = tuple(area for area in layout.SCOPED_AREAS if area != "Log")
_MANY_NOTES = 20_000
_TRUSTED_SECONDS = 150  # during a session, hooks have a whole sweep made more often than this

_Folders = dict[str, tuple[int, list[str]]]  # each folder's stamp and subfolders


class Sweep:
    """It is quick if it is given the folders that an earlier one found. No symlink is followed."""

    def __init__(self, vault: Vault, scope: str, problems: list[str], earlier: _Folders | None = None) -> None:
        self._vault = vault
        self._scope = scope
        self._started = time.time()
        self._folders: _Folders = {}
        self._passed_over: set[str] = set()
        self._earlier = earlier or {}
        self.stamps: dict[str, int] = {}  # of the notes in the folders that were listed
        waiting = [folder for area in _AREAS if vault.is_direct(folder := f"AIOS/{area}/{scope}")]
        while waiting:
            folder = waiting.pop()
            try:
                waiting += self._visit(folder)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                problems.append(f"{folder} cannot be read: {error.strerror}.")
        self._stamp_with_cues()
        if vault.people.others:
            self.stamps = {path: stamp for path, stamp in self.stamps.items() if not vault.people.is_anothers(path)}

    @property
    def covered(self) -> set[str]:
        """The folders of which it knows every note: those that it listed, and those that are gone."""
        return (self._folders.keys() | self._earlier.keys()) - self._passed_over

    def remember(self) -> None:
        """Let quick sweeps follow this whole one, once the index has taken it in."""
        if len(self.stamps) >= _MANY_NOTES:
            machine.save_state(_record(self._vault, self._scope), {"time": self._started, "folders": self._folders})

    def _stamp_with_cues(self) -> None:
        """A fact is found by its cues too, so a change to them counts as a change to its note."""
        for note in fact_notes(self._vault, layout.Project(self._scope)):
            if self.stamps.get(note) and (cues_stamp := file_stamp(self._vault.path(layout.cues_file(note)))):
                self.stamps[note] = hash((self.stamps[note], cues_stamp))

    def _visit(self, folder: str) -> list[str]:
        """Returns its subfolders."""
        descriptor = os.open(self._vault.path(folder), os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        try:
            stamp = settled_stamp(os.fstat(descriptor), time.time_ns())
            earlier_stamp, subfolders = self._earlier.get(folder, (UNSETTLED, []))
            if stamp == earlier_stamp != UNSETTLED and folder.split("/")[1] in NOTE_AREAS:
                self._passed_over.add(folder)
            else:
                subfolders = self._list(folder, descriptor)
        finally:
            os.close(descriptor)
        self._folders[folder] = (stamp, subfolders)
        return subfolders

    def _list(self, folder: str, descriptor: int) -> list[str]:
        subfolders = []
        now = time.time_ns()
        entries = list(os.scandir(descriptor))
        copies = conflict_copies(self._vault, folder, [entry.name for entry in entries])
        for entry in entries:
            name = entry.name
            if name[0] == "." or name in copies:
                continue
            if entry.is_dir(follow_symlinks=False):
                subfolders.append(f"{folder}/{name}")
            elif name.lower().endswith(SUFFIXES) and entry.is_file(follow_symlinks=False):
                try:
                    self.stamps[f"{folder}/{name}"] = settled_stamp(entry.stat(follow_symlinks=False), now)
                except FileNotFoundError:
                    continue
        return subfolders


def quick_sweep(vault: Vault, scope: str, problems: list[str]) -> Sweep | None:
    """None unless the scope is large, and was swept whole a moment ago."""
    record = machine.load_state(_record(vault, scope))
    if not 0 <= time.time() - record.get("time", 0) < _TRUSTED_SECONDS:
        return None
    return Sweep(vault, scope, problems, record["folders"])


def settled_stamp(status: os.stat_result, now: int) -> int:
    return stamp_of(status) if is_settled(status.st_ctime_ns, now) else UNSETTLED


def _record(vault: Vault, scope: str) -> str:
    """It lies beside the index, and so is discarded with it."""
    return f"{index_path(vault, scope)}.swept"
