"""Making facts of what a client writes to its own memory, and following its edits and deletions.

They are the agent's, and never rules: a model wrote them, with no word from the user beside them.
"""

import os
import re
from pathlib import Path
from typing import NamedTuple

from aios_hooks.capture.client_notes import ClientNotes, Followed, note_files
from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import Fact
from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.note import Note, header_fields
from aios_hooks.formats.text import comparable, decode, one_line, shorten
from aios_hooks.gateway.apply import apply
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.facts.known import facts_of, is_the_users
from aios_hooks.gateway.operations import Append, Correct, Forget, Provenance
from aios_hooks.gateway.store.transaction import Transaction, locked, write
from aios_hooks.policy.screen import Screen
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_MAX_BYTES = 200_000
_MAX_STATEMENTS_A_NOTE = 50
_STATEMENT_LENGTH = 600
_INDEX_LINE = re.compile(
    r"(?:see )?[*`]*(?:\[[^]]*\]\([^)]*\.md\)|\[\[[^]]*\]\]|[\w./-]+\.md[*`]* ?[:—–-])", re.IGNORECASE
)
_LABEL = re.compile(r"\*\*([^*]{1,40}:)\*\*")


class _Statement(NamedTuple):
    client: str
    path: str
    text: str

    @property
    def origin(self) -> str:
        return f"{self.client}/{os.path.basename(self.path)}"


def follow_client_notes(vault: Vault, caller: Caller, project: Project) -> list[str]:
    """Bring the project's facts in step with its clients' notes. Returns the ids of those that are new."""
    if not ClientNotes(vault, project).have_changed():
        return []
    with locked(vault):
        return _follow(vault, caller, project, ClientNotes(vault, project))


def _follow(vault: Vault, caller: Caller, project: Project, notes: ClientNotes) -> list[str]:
    stamp = notes.stamp()
    statements, unreadable = _read_notes(vault, project, notes)
    gone = {key: row for key, row in notes.followed.items() if key not in statements and row[1] not in unreadable}
    new = {key: statement for key, statement in statements.items() if key not in notes.followed}

    def work(transaction: Transaction) -> dict[str, str]:
        return _Follower(transaction, project, notes).apply(gone, new)

    ids: dict[str, str] = {}
    if gone or new:
        ids = write(vault, caller, f"Follow the clients' notes on {project.key}", work, undoable=True)
    notes.deleted += gone
    _save(notes, stamp, statements, ids, gone)
    return list(filter(None, ids.values()))


def pass_over_client_notes(vault: Vault, project: Project) -> None:
    """For a user who declined the import: only what the clients write from now on becomes facts."""
    notes = ClientNotes(vault, project)
    if notes.have_changed():
        _save(notes, notes.stamp(), _read_notes(vault, project, notes)[0], {}, {})


def said_in_note(text: str) -> list[str]:
    """What a note says. One with a description holds a single fact; any other, one in each bullet or paragraph."""
    note = Note(text)
    if description := header_fields(text).get("description", "").strip(">|-"):
        lines = (line.strip() for line in note.lines[note.body_start :] if not line.startswith("#"))
        body = one_line(_LABEL.sub(r"\1", " ".join(lines)))
        if len(body) > _STATEMENT_LENGTH:
            body = f"{description.rstrip('.')}. {body}"
        return [shorten(body or description, _STATEMENT_LENGTH)]
    texts = [fact.text for fact in note.facts if not fact.retired]
    texts += [paragraph for _, paragraph in note.prose if not paragraph.startswith(("```", "~~~", "|"))]
    said = [one_line(each) for each in texts if not _INDEX_LINE.match(each) and not each.endswith(":")]
    said = [each for each in said if " " in each or not each.isascii()]  # one English word states nothing
    return [shorten(each, _STATEMENT_LENGTH) for each in said[:_MAX_STATEMENTS_A_NOTE]]


def _read_notes(vault: Vault, project: Project, notes: ClientNotes) -> tuple[dict[str, _Statement], set[str]]:
    """The statements by key, and the paths of the notes that could not be read."""
    screen = Screen(vault, project.scope)
    # A folder that serves another project too may be about that one, and may lie across the wall.
    others = (row for row in vault.repos if (row.scope, row.name) != (project.scope, project.name))
    unreadable = {path for row in others for path in note_files(row.path)}
    statements: dict[str, _Statement] = {}
    for path, client in notes.files().items():
        if path in unreadable or (text := _text_at(Path(path))) is None:
            unreadable.add(path)
            continue
        for said in said_in_note(screen.mask(text)):
            statements.setdefault(short_hash(comparable(said)), _Statement(client, path, said))
    return statements, unreadable


def _text_at(path: Path) -> str | None:
    try:
        if path.is_symlink() or not path.is_file() or path.stat().st_size > _MAX_BYTES:
            return None
        return decode(path.read_bytes(), path.name)
    except (AiosError, OSError):
        return None


def _save(
    notes: ClientNotes, stamp: str, statements: dict[str, _Statement], ids: dict[str, str], gone: Followed
) -> None:
    followed = {key: row for key, row in notes.followed.items() if key not in gone}
    for key, statement in statements.items():
        fact_id = followed[key][2] if key in followed else ids.get(key, "")
        followed[key] = (statement.client, statement.path, fact_id)
    notes.followed = followed
    notes.save(stamp)


class _Follower:
    def __init__(self, transaction: Transaction, project: Project, notes: ClientNotes) -> None:
        self._transaction, self._project, self._notes = transaction, project, notes

    def apply(self, gone: Followed, new: dict[str, _Statement]) -> dict[str, str]:
        """Returns the id of the fact that each new statement became, by its key."""
        own = self._own_facts()
        outdated = [(path, fact_id) for _, path, fact_id in gone.values() if fact_id in own]
        ids = {}
        for key, statement in new.items():
            if old := _edited_fact(statement, outdated, list(new.values())):
                outdated.remove((statement.path, old))
                ids[key] = self._submit(Correct(id=old, text=statement.text), key, statement)
        for _, fact_id in outdated:
            apply(self._transaction, self._project, Forget(id=fact_id), Provenance(evidence="its client deleted it"))
        for key, statement in new.items():
            if key not in ids:
                ids[key] = self._submit(Append(text=statement.text), key, statement)
        own = self._own_facts()
        return {key: fact_id for key, fact_id in ids.items() if fact_id in own}

    def _own_facts(self) -> dict[str, Fact]:
        """The standing facts that came from a note. What the user has since said or approved is theirs."""
        facts = facts_of(self._transaction, self._project.note)
        return {fact.id: fact for fact in facts if fact.origin and not fact.retired and not is_the_users(fact)}

    def _submit(self, operation: Append | Correct, key: str, statement: _Statement) -> str:
        provenance = Provenance(
            "agent",
            f"the client's own note {statement.origin}",
            by_model=True,
            revive=key in self._notes.deleted,
            origin=self._transaction.screen(self._project.scope).mask(statement.origin),
        )
        try:
            return apply(self._transaction, self._project, operation, provenance).id
        except AiosError:
            return ""  # such as a note that is all secret, which must not hold up the others


def _edited_fact(statement: _Statement, outdated: list[tuple[str, str]], new: list[_Statement]) -> str:
    """The id of the fact that a statement rewords: it is the one new thing in a note that has lost one."""
    lost = [fact_id for path, fact_id in outdated if path == statement.path]
    gained = [each for each in new if each.path == statement.path]
    return lost[0] if len(lost) == len(gained) == 1 else ""
