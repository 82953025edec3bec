"""Moving a scope's old logs to its archive, where `aios why` still reads them."""

import re

from aios_hooks.formats.clock import days_since
from aios_hooks.formats.text import append_lines, count
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault.vault import Vault

KEPT_DAYS = 30
_DAY = re.compile(r"\d{4}-\d\d-\d\d\.md")


def old_logs(vault: Vault, scope: str) -> list[str]:
    names = {path: path.rpartition("/")[2] for path in vault.notes_in(f"AIOS/Log/{scope}")}
    return [path for path, name in names.items() if _DAY.fullmatch(name) and days_since(name) > KEPT_DAYS]


def archive_logs(transaction: Transaction, scope: str) -> list[str]:
    """Returns the paths that were moved."""
    paths = old_logs(transaction.vault, scope)
    for path in paths:
        target = f"AIOS/Archive/{scope}/log/{path.rpartition('/')[2]}"
        if transaction.exists(target):  # a machine that was long offline has brought more lines for that day
            known = set(transaction.read(target).splitlines())
            new = [line for line in transaction.read(path).splitlines() if line not in known]
            transaction.write(target, append_lines(transaction.read(target), new))
        else:
            transaction.write_bytes(target, transaction.read_bytes(path))
        transaction.write_bytes(path, None)
    if paths:
        transaction.log(scope, "archive", "logs", count(len(paths), "day"))
    return paths
