"""Installing the recipes that belong in the vault's own .claude/, never over one that the user changed.

What was installed is recorded in the vault, not on the machine, so that every clone knows an untouched copy.
"""

import hashlib
import json
import re
from pathlib import Path

from aios_hooks import __version__
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.setup.recipes import vault_recipes

_RECORD = ".claude/aios-recipes.json"
_RECIPE_PATH = re.compile(r"(commands|skills|agents)(/[^./][^/]*)+")


def install_vault_recipes(transaction: Transaction) -> list[str]:
    """Returns a line for each recipe that has a newer form than the one the user changed."""
    version, installed = _record(transaction)
    if _numbers(version) > _numbers(__version__):
        return []  # another machine is ahead, and would only put its own back
    shipped, notes = vault_recipes(), []
    for name in sorted({*shipped, *installed}):
        path, data = f".claude/{name}", shipped.get(name)
        file = Path(transaction.vault.path(path))
        if file.resolve() != file or file.is_dir():
            continue  # the user's own arrangement
        present = _hash(transaction.read_bytes(path))
        if present in ("", installed.get(name)):
            transaction.write_bytes(path, data)
        elif data and _hash(data) not in (present, installed.get(name)):
            notes.append(f"Kept your own {file}. Delete it and run `aios init` to get the shipped one.")
    hashes = {name: _hash(data) for name, data in sorted(shipped.items())}
    if hashes != installed and not Path(transaction.vault.path(".claude")).is_symlink():
        transaction.write(_RECORD, json.dumps({"version": __version__, "files": hashes}, indent=2) + "\n")
    return notes


def _record(transaction: Transaction) -> tuple[str, dict[str, str]]:
    try:
        record = json.loads(transaction.read_bytes(_RECORD) or b"")
        return str(record["version"]), {x: each for x, each in record["files"].items() if _RECIPE_PATH.fullmatch(x)}
    except (ValueError, KeyError, TypeError, AttributeError):
        return "", {}


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)[:3]]


def _hash(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()
