"""Moving turns from the queue to the archive, and keeping track of those that no model has read.

The list of a digest's unread turns is in the vault, so that two machines do not both pay for a reading. It has a
digest's own format, with headings alone, so that a sync merges it turn by turn.
"""

from aios_hooks.formats.digest import Turn, parse_turns
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.ingest.queue.batch import Digest, has_words
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project

_UNREAD_HEADER = "No model has read these turns.\n"


def copy_to_archive(transaction: Transaction, project: Project, digest: Digest) -> list[Turn]:
    """Returns the turns that no other ingest had archived."""
    path = digests.archive_path(project, digest.path)
    text = transaction.read(path)
    known = {turn.id for turn in parse_turns(text)}
    turns = [turn for turn in digest.turns if turn.id not in known]
    if turns:
        transaction.write(path, (text or digest.header) + "".join(turn.render() for turn in turns))
    if has_words(turns):
        _write_unread(transaction, project, digest, unread_turns(transaction, project, digest) + turns)
    return turns


def unread_turns(transaction: Transaction, project: Project, digest: Digest) -> list[Turn]:
    """The turns of this digest's session that wait for a model, without their entries."""
    return parse_turns(transaction.read(digests.unread_path(project, digest.path)))


def mark_read(transaction: Transaction, project: Project, digest: Digest) -> None:
    read = set(digest.turn_ids)
    left = [turn for turn in unread_turns(transaction, project, digest) if turn.id not in read]
    _write_unread(transaction, project, digest, left)


def _write_unread(transaction: Transaction, project: Project, digest: Digest, turns: list[Turn]) -> None:
    path = digests.unread_path(project, digest.path)
    if turns:
        headings = (Turn(turn.id, turn.time, "", []).render() for turn in turns)
        transaction.write(path, _UNREAD_HEADER + "".join(headings))
    elif transaction.exists(path):
        transaction.write_bytes(path, None)
