"""The changes that a command can ask for, other than to one fact (see apply.py). Each is one commit."""

from functools import partial

from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.facts.verdicts import accept, confirm, reject
from aios_hooks.gateway.notes.fact_notes import write_profile
from aios_hooks.gateway.notes.log_archive import archive_logs
from aios_hooks.gateway.notes.sources import add_source
from aios_hooks.gateway.notes.take_in import Update, take_in
from aios_hooks.gateway.notes.wiki import write_note
from aios_hooks.gateway.scopes import add_scope
from aios_hooks.gateway.store.transaction import Transaction, locked, write
from aios_hooks.vault.layout import Project
from aios_hooks.vault.sources import unread_sources
from aios_hooks.vault.vault import Vault

_VERDICTS = {"accept": accept, "reject": reject, "confirm": confirm}


def commit_note(
    vault: Vault, caller: Caller, scope: str, area: str, name: str, text: str, *, replace: bool
) -> tuple[str, str]:
    """Returns the note's path, and `created`, `updated` or `unchanged`."""
    work = partial(write_note, scope=scope, area=area, name=name, text=text, replace=replace)
    written = write(vault, caller, f"Write a note in {area}/{scope}", work, undoable=True)
    _recount_sources(vault, scope)
    return written


def commit_source(vault: Vault, caller: Caller, scope: str, title: str, text: str, url: str) -> tuple[str, str]:
    """Returns the source's path, and `created` or `unchanged`."""
    work = partial(add_source, scope=scope, title=title, text=text, url=url)
    written = write(vault, caller, f"Add a source to {scope}", work, undoable=True)
    _recount_sources(vault, scope)
    return written


def commit_edited_notes(vault: Vault, caller: Caller, scope: str) -> Update:
    update = write(vault, caller, f"Take in the notes of {scope}", partial(take_in, scope=scope))
    _recount_sources(vault, scope)
    return update


def commit_profile(vault: Vault, caller: Caller, scope: str, name: str, text: str, *, replace: bool) -> None:
    work = partial(write_profile, scope=scope, name=name, text=text, replace=replace)
    write(vault, caller, f"Write the {name} profile of {scope}", work, undoable=True)


def commit_scope(vault: Vault, caller: Caller, name: str, tokens: str, allow_from: tuple[str, ...]) -> bool:
    """Returns whether the scope is new or changed."""
    return write(vault, caller, "Add a scope", lambda transaction: add_scope(transaction, name, tokens, allow_from))


def commit_verdicts(
    vault: Vault, caller: Caller, verdicts: list[tuple[str, str]], places: dict[str, Project]
) -> list[str]:
    """Carry out each verdict on a fact's id. `places` has each fact's project. Returns a line on each."""

    def work(transaction: Transaction) -> list[str]:
        return [_VERDICTS[verdict](transaction, places[fact_id], fact_id) for verdict, fact_id in verdicts]

    return write(vault, caller, f"Review {', '.join(list(places)[:5])}", work, undoable=True)


def commit_old_logs(vault: Vault, caller: Caller, scope: str) -> list[str]:
    """Move the scope's old logs to its archive, and return their paths."""
    return write(vault, caller, f"Archive the old logs of {scope}", partial(archive_logs, scope=scope))


def commit_queue(vault: Vault, caller: Caller, project: Project) -> None:
    """Commit the digests that hooks have written."""
    with locked(vault) as git:
        write(vault, caller, "Queue digests", lambda transaction: transaction.include(git.changed([project.queue])))
        git.call("gc", "--auto", "--quiet")  # commits made by plumbing never set this off


def _recount_sources(vault: Vault, scope: str) -> None:
    """In a large wiki no hook can afford to count the unread sources, so the count is cached for it."""
    unread_sources(vault, scope)
