"""Giving grants and taking them back."""

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.table import add_row, remove_rows
from aios_hooks.gateway.caller import Caller, client_name
from aios_hooks.gateway.routing import choose_scope, route
from aios_hooks.gateway.store.transaction import Transaction, write
from aios_hooks.policy.grants import OWN_NAMES, RIGHTS, Grant, parse_grants, split_target
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def grant(vault: Vault, caller: Caller, client: str, target: str, rights: str) -> Grant:
    """Set the client's rights on the target to exactly these."""
    wanted = Grant(0, client_name(client), target, rights)
    if wanted.client in OWN_NAMES:
        raise UsageError(f"AIOS records its own work as {wanted.client}. Give the client another name.")
    if wanted.unknown or not wanted.rights:
        raise UsageError(f"--rights takes any of {','.join(RIGHTS)}, and not {rights!r}.")
    if not wanted.scope:
        raise UsageError("Name what to grant, as SCOPE or SCOPE/PROJECT.")
    _require_known(vault, wanted)

    def work(transaction: Transaction) -> None:
        text = transaction.read(layout.GRANTS)
        old = [each for each in parse_grants(text) if (each.client, each.target) == (wanted.client, wanted.target)]
        if [each.rights for each in old] != [wanted.rights]:
            row = [wanted.client, wanted.target, ",".join(wanted.rights)]
            transaction.write(layout.GRANTS, add_row(remove_rows(text, {each.line for each in old}), row))
            transaction.log(wanted.scope, "grant", wanted.client, f"{row[2]} on {wanted.target}")

    write(vault, caller, f"Grant {wanted.client} rights on {wanted.target}", work)
    return wanted


def revoke(vault: Vault, caller: Caller, client: str, target: str) -> list[Grant]:
    """Remove the client's grants on the target and within it, or with no target all of them."""
    client = client_name(client)
    place = Project(*split_target(target))

    def work(transaction: Transaction) -> list[Grant]:
        text = transaction.read(layout.GRANTS)
        held = [each for each in parse_grants(text) if each.client == client]
        gone = [x for x in held if not target or (x.scope == place.scope and place.name in ("", x.name))]
        if not gone:
            has = f"It has grants on {', '.join(each.target for each in held)}" if held else "`aios grants` lists them"
            raise AiosError(f"{client} has no grant{f' on {place.key} itself' if target else ''}. {has}.")
        transaction.write(layout.GRANTS, remove_rows(text, {each.line for each in gone}))
        for each in gone:
            if any(scope.name == each.scope for scope in vault.scopes):
                transaction.log(each.scope, "revoke", client, each.target)
        return gone

    return write(vault, caller, f"Revoke grants of {client}", work)


def _require_known(vault: Vault, wanted: Grant) -> None:
    if wanted.name:
        route(vault, vault.root, wanted.scope, wanted.name)
        return
    projects = [each.key for each in vault.projects() if each.name.lower() == wanted.scope]
    if projects and all(scope.name != wanted.scope for scope in vault.scopes):
        raise UsageError(f"{wanted.scope} is a project. Name it with its scope: {' or '.join(projects)}.")
    choose_scope(vault, wanted.scope)
