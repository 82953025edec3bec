"""Telling the user, once, why a repo that stands at a wired path gets no memory."""

from aios_hooks import machine
from aios_hooks.clients.event import Reply
from aios_hooks.formats.hashing import short_hash
from aios_hooks.repo.checkout import checkout_at
from aios_hooks.vault.project_at import replaced_row
from aios_hooks.vault.vault import Vault


def notice_of_replaced_repo(vault: Vault, folder: str) -> Reply | None:
    row = replaced_row(vault, folder)
    checkout = row and checkout_at(row.path)
    if not row or not checkout:
        return None
    from aios_hooks.repo.origin import origin_of

    told = f"{vault.state}/replaced/{short_hash(row.path, origin_of(checkout))}"
    if machine.read_log(told):
        return None
    machine.append_log(told, "told")
    return Reply(
        notice=f"AIOS is off here: {row.path} was wired to {row.scope}/{row.name}, and now holds a repo of "
        "another origin. `aios doctor` says what to do."
    )
