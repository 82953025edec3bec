"""Telling the user, once, why a repo that looks wired gets no memory: it was replaced, moved or cloned."""

import os

from aios_hooks import machine
from aios_hooks.clients.event import Event, Reply
from aios_hooks.clients.registry import DEFAULT_CLIENT, adapter, wiring
from aios_hooks.formats.hashing import short_hash
from aios_hooks.repo.checkout import checkout_at, find_checkout
from aios_hooks.vault.moved_repo import row_before_move
from aios_hooks.vault.project_at import replaced_row
from aios_hooks.vault.vault import Vault


def notice_of_unwired_repo(vault: Vault, event: Event) -> Reply | None:
    notice = _replaced(vault, event.cwd) or _moved_or_cloned(vault, event)
    told = f"{vault.state}/unwired/{short_hash(notice)}"
    if not notice or machine.read_log(told):
        return None
    machine.append_log(told, "told")
    return Reply(notice=notice)


def _replaced(vault: Vault, folder: str) -> str:
    row = replaced_row(vault, folder)
    if not row:
        return ""
    return (
        f"AIOS is off here: {row.path} was wired to {row.scope}/{row.name}, and now holds a repo of "
        f"another origin ({_origin_at(row.path) or 'none'}). `aios doctor` says what to do."
    )


def _moved_or_cloned(vault: Vault, event: Event) -> str:
    checkout, client = find_checkout(event.cwd), adapter(event.client)
    root = checkout.main if checkout else os.path.realpath(event.cwd)
    carrying = [name for name in (client.SETTINGS, client.LOCAL_SETTINGS) if _holds_entries(f"{root}/{name}")]
    if not carrying:
        return ""  # the hook came from the user's own settings, or from the plugin
    origin = _origin_at(root)
    if row := row_before_move(vault, root, origin, list(wiring(event.client).POINTERS)):
        cause = f"this repo has moved from {row.path}"
    elif row := next((each for each in vault.repos if origin and origin in (each.origin, each.path)), None):
        cause = f"this is another clone of {row.scope}/{row.name}"
    else:
        return ""
    import shlex

    command = ["aios", "wire", root]
    if event.client != DEFAULT_CLIENT:
        command += ["--client", event.client]
    if client.SETTINGS not in carrying:
        command.append("--local")
    return f"AIOS is off here, with no memory and no guard: {cause}. Run `{shlex.join(command)}`."


def _holds_entries(path: str) -> bool:
    return os.path.isfile(path) and any(".local/share/aios/hook" in line for line in machine.read_log(path))


def _origin_at(root: str) -> str:
    from aios_hooks.repo.origin import origin_of

    checkout = checkout_at(root)
    return origin_of(checkout) if checkout else ""
