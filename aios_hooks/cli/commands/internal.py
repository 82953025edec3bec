"""What the agent hooks and the vault's git hook hand off. Hidden, and private to them."""

import os

import typer

from aios_hooks.background import problems
from aios_hooks.cli.options import warn
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.routing import choose_scope
from aios_hooks.vault.vault import Vault, open_vault

_QUIET_OFFLINE_SECONDS = 24 * 3600


def register(app: typer.Typer) -> None:
    app.command("apply-tickets", hidden=True)(apply_tickets)
    app.command("catch-up", hidden=True)(catch_up)
    app.command("leave-mark", hidden=True)(leave_mark)
    app.command("pre-commit", hidden=True)(pre_commit)
    app.command("refresh-index", hidden=True)(refresh_index)
    app.command("refresh-outdated", hidden=True)(refresh_outdated)
    app.command("refresh-precedents", hidden=True)(refresh_precedents)
    app.command("sync-for-hook", hidden=True)(sync_for_hook)


def apply_tickets() -> None:
    from aios_hooks.gateway import tickets

    tickets.apply_tickets(open_vault())


def leave_mark(path: str) -> None:
    """Show `aios doctor` that a detached command gets as far as the vault."""
    open_vault()
    os.mkdir(path)


def pre_commit() -> None:
    from aios_hooks.gateway.store.hand_edits import staged_faults
    from aios_hooks.gateway.store.vault_git import VaultGit

    vault = Vault(os.getcwd())
    if found := staged_faults(vault, VaultGit(vault.root), os.environ.get("GIT_INDEX_FILE", "")):
        warn(found)
        raise typer.Exit(1)


def catch_up(key: str, commit: bool = False) -> None:
    from aios_hooks.capture.session import forget_old_sessions
    from aios_hooks.hooks import turns

    vault = open_vault()
    project = vault.project(*key.split("/"))
    turns.catch_up(vault, project, inline=False)
    if commit:
        from aios_hooks.cli.commands.unattended_ingest import learn
        from aios_hooks.gateway.commits import commit_queue
        from aios_hooks.vault.sources import unread_sources

        commit_queue(vault, Caller("hook"), project)
        learn(key)
        forget_old_sessions(vault)
        unread_sources(vault, project.scope)  # a large wiki's count, which no hook can afford to take


def refresh_index(scope: str) -> None:
    from aios_hooks.recall.search import index
    from aios_hooks.vault.sources import unread_sources

    vault = open_vault()
    scope = choose_scope(vault, scope)
    unread_sources(vault, scope)  # in a large wiki, the hook tells the count that this leaves
    index.refresh_index(vault, scope)


def refresh_outdated(checkout: str) -> None:
    from aios_hooks.drift import refresh

    refresh.refresh_outdated(open_vault(), checkout)


def refresh_precedents(checkout: str) -> None:
    from aios_hooks.recall.precedents import building
    from aios_hooks.vault.project_at import project_at

    vault = open_vault()
    if project := project_at(vault, checkout):
        building.refresh_precedents(vault, project)


def sync_for_hook(push: bool = False) -> None:
    """Nobody reads this output, so what needs a person is kept for the next session start."""
    from aios_hooks.sync.remote import UnreachableError
    from aios_hooks.sync.run import sync as run_sync
    from aios_hooks.sync.state import seconds_since_success

    vault = open_vault()
    try:
        synced = run_sync(vault, Caller("hook"), push=push)
    except UnreachableError:
        if seconds_since_success(vault) < _QUIET_OFFLINE_SECONDS:
            return  # a laptop is often offline for a while
        raise
    for notice in synced.notices() if synced.pulled else ():
        problems.report(f"Sync: {notice}")
