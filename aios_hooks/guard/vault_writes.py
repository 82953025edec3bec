"""The vault write-guard: an agent's own writes keep to the zones, the wall and the rule against secrets."""

import os

from aios_hooks.errors import AiosError
from aios_hooks.guard.changes import APPEND, CREATE, DELETE, MOVE, Change
from aios_hooks.guard.shell.call import UNKNOWN
from aios_hooks.guard.verdict import DENY, Verdict
from aios_hooks.policy import zones
from aios_hooks.policy.wall import Wall
from aios_hooks.redact.redactor import redact
from aios_hooks.vault.vault import MAX_NOTE_BYTES, Vault

_FACTS = "`aios correct ID TEXT` replaces a fact, and `aios forget ID` retracts one."
# For each zone, why the write is refused and what to run instead.
_REFUSALS = {
    zones.READ: ("is part of the vault's own set-up, which only the user changes.", "aios status"),
    zones.GATEWAY: (f"changes only through the gateway. {_FACTS}", 'aios log "TEXT"'),
    zones.APPEND: (f"may only be added to, at its end. {_FACTS}", 'aios log "TEXT"'),
    zones.ADD: ("is a source, and sources never change. Add a new one.", "aios source add FILE"),
    zones.NOTHING: ("is a record that only AIOS writes. `aios undo` reverts a change.", 'aios log "TEXT"'),
}


def check_in_vault(change: Change, vault: Vault) -> Verdict | None:
    exists = UNKNOWN in change.path or os.path.lexists(change.path)
    if change.action == CREATE and exists:
        return None
    relative = change.path[len(vault.root) + 1 :]
    # Where part of the path is not known, all of the folder that it starts from is at stake.
    zone = zones.zone_of(os.path.dirname(relative.partition(UNKNOWN)[0]) if UNKNOWN in relative else relative)
    removes = change.action in (DELETE, MOVE)
    if not zones.permits(zone, is_new=not exists and not removes, only_appends=change.action == APPEND):
        why, instead = _REFUSALS[zone]
        return Verdict(DENY, "vault", f"{relative or vault.root} {why}", instead)
    return None if removes else _check_content(change, relative, vault)


def _check_content(change: Change, relative: str, vault: Vault) -> Verdict | None:
    text = "\n".join([relative, change.text, *map(_text_of, filter(None, [change.other, *change.inputs]))])
    if len(text) > MAX_NOTE_BYTES:
        return Verdict(DENY, "vault", f"{relative} would be over the limit of 10 MB. Split it.")
    if redact(text) != text:
        return Verdict(DENY, "vault", f"The text for {relative} holds a secret or a <private> part. Leave that out.")
    if zones.zone_of(relative) == zones.APPEND and _credits_user(text):
        return Verdict(DENY, "vault", "Only the gateway may credit a fact to the user.", 'aios log "TEXT"')
    scope = zones.scope_of(f"{relative}/note" if change.tree else relative)
    try:
        crosses = scope and Wall(vault.scopes).crossing(scope.lower(), text)
    except AiosError as error:
        return Verdict(DENY, "wall", f"Nothing is written to the vault while the wall cannot be read. {error}")
    # The other scope is not named: this agent may have no right to know of it.
    reason = f"The text for {relative} holds a walled word of another scope. Reword it, or write it in that scope."
    return Verdict(DENY, "wall", reason) if crosses else None


def _credits_user(text: str) -> bool:
    return any("user" in comment.split()[:2] for comment in text.split("<!--")[1:])


def _text_of(path: str) -> str:
    """The text in a file or a folder that is to be copied in."""
    if UNKNOWN in path:
        return ""
    files = [os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names] or [path]
    texts, room = [], MAX_NOTE_BYTES + 1
    for file in filter(os.path.isfile, files):
        with open(file, "rb") as opened:
            data = opened.read(room)
        if b"\0" not in data[:8000]:
            texts.append(data.decode("utf-8", "replace"))
            room -= len(data)
    return "\n".join(texts)
