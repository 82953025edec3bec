"""Keeping a project's index of precedents in step with its digests and its checkout's history."""

import os
import sqlite3
from collections import defaultdict
from functools import cached_property

from aios_hooks import machine
from aios_hooks.formats.text import one_line
from aios_hooks.policy.screen import Screen
from aios_hooks.recall.index_upkeep import IndexLock, discard_index
from aios_hooks.recall.precedents import commits
from aios_hooks.recall.precedents.conversations import passages_of
from aios_hooks.recall.precedents.index import EVERY_TERM, SCHEMA, TIED_FILES, PrecedentIndex, index_folder, index_path
from aios_hooks.recall.precedents.store import Store
from aios_hooks.repo.git import git
from aios_hooks.vault import digests
from aios_hooks.vault.cache import file_stamp
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_HEAD = "HEAD"  # the origin under which the stamp of the history is kept
_SESSIONS_A_COMMIT = 200  # a build that is cut short goes on from its last commit
_MOST_NAMESAKES = 2  # a name that fits more files, such as index.ts, names none


def refresh_precedents(vault: Vault, project: Project, most_commits: int = commits.MOST_COMMITS) -> tuple[int, int]:
    """Bring the index up to date. Returns how many passages of conversations, and how many commits, it holds.

    If more than `most_commits` are new, they are all left for a later refresh, which nobody waits for.
    """
    path = index_path(vault, project)
    folder = index_folder(vault, project)
    with IndexLock(folder):
        if not vault.setting("precedents.enabled", project):
            discard_index(folder)
            return 0, 0
        if not os.path.isfile(path):
            discard_index(folder)
        try:
            return _update(vault, project, path, most_commits)
        except sqlite3.DatabaseError:
            discard_index(folder)
            return _update(vault, project, path, most_commits)


def _update(vault: Vault, project: Project, path: str, most_commits: int) -> tuple[int, int]:
    os.close(machine.open_state(path, os.O_WRONLY))  # so that only its owner can read it
    machine.remove(path + TIED_FILES)
    database = sqlite3.connect(path, timeout=30)
    try:
        database.executescript(f"PRAGMA secure_delete = ON; PRAGMA cache_spill = OFF; BEGIN; {SCHEMA} COMMIT;")
        store = Store(database)
        screen = Screen(vault, project.scope)
        if vault.setting("digest.excerpts", project):
            _update_conversations(store, vault, project, screen)
        if project.checkout and os.path.exists(f"{project.checkout}/.git"):
            _update_commits(store, project.checkout, screen, most_commits)
        index = PrecedentIndex(database)
        machine.write_atomically(path + TIED_FILES, "\n".join(["", *index.files_with_reasons(), ""]).encode())
        return index.spread([]).get(EVERY_TERM, (0, 0))
    finally:
        database.close()


def _update_conversations(store: Store, vault: Vault, project: Project, screen: Screen) -> None:
    # The queue is listed first, so that a digest which an ingest moves meanwhile is not missed in both places.
    sessions = digests.by_session(digests.queued(vault, project) + digests.archived(vault, project))
    known = store.stamps()
    for session in known.keys() - sessions.keys() - {_HEAD}:
        store.remove(session)
    stamps = {name: repr([file_stamp(vault.path(path)) for path in paths]) for name, paths in sessions.items()}
    changed = sorted(name for name, stamp in stamps.items() if stamp != known.get(name))
    files = _RepoFiles(project.checkout)
    for done, session in enumerate(changed, 1):
        store.remove(session)
        for passage in passages_of(session, digests.turns_of_session(vault, project, sessions[session]), files.named):
            # A digest may have been edited by hand, or written before a wall went up.
            passage.lines = [(speaker, one_line(screen.mask(text))) for speaker, text in passage.lines]
            store.add(passage)
        store.set_stamp(session, stamps[session])
        if done % _SESSIONS_A_COMMIT == 0:
            store.commit()
    store.commit()


def _update_commits(store: Store, checkout: str, screen: Screen, most_commits: int) -> None:
    head = commits.head_of(checkout)
    if not head or head == store.stamps().get(_HEAD):
        return
    wanted = commits.latest_hashes(checkout)
    known = store.commit_hashes()
    new = [sha for sha in wanted if sha not in known]
    if len(new) > most_commits:
        return
    for rewritten in known.difference(wanted):
        store.remove(rewritten)
    for batch in commits.read_commits(checkout, new, screen):
        for precedent in batch:
            store.add(precedent)
        store.commit()
    store.set_stamp(_HEAD, head)
    store.commit()


class _RepoFiles:
    """The files of a checkout, by the names that people call them in conversation."""

    def __init__(self, checkout: str) -> None:
        self._checkout = checkout

    def named(self, names: set[str]) -> list[str]:
        """The files that these paths or ends of paths, in lower case, stand for."""
        found = []
        for name in sorted(names):
            namesakes = self._by_last_part.get(name.rpartition("/")[2], [])
            fitting = [path for path in namesakes if _one_ends_the_other(f"/{path.lower()}", f"/{name}")]
            if len(fitting) <= _MOST_NAMESAKES:
                found += fitting
        return list(dict.fromkeys(found))

    @cached_property
    def _by_last_part(self) -> dict[str, list[str]]:
        listing = git(self._checkout, "ls-files", "-z", timeout=60) if self._checkout else ""
        by_last_part = defaultdict(list)
        for path in filter(str.isprintable, (listing or "").split("\0")):
            by_last_part[path.rpartition("/")[2].lower()].append(path)
        return by_last_part


def _one_ends_the_other(path: str, name: str) -> bool:
    """A name is the end of a path, as `retry.py` is, or is an absolute path that ends in it."""
    return path.endswith(name) or (name.endswith(path) and path.count("/") > 1)
