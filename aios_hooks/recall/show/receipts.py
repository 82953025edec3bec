"""Receipts as a user reads them: when memory was given on this machine, and what called for it."""

import time
from typing import Any

from aios_hooks.capture import receipts
from aios_hooks.capture.receipts import Receipt, read_receipts
from aios_hooks.formats.clock import instant
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

RECENT_DAYS = 7
_LATEST = 5
_WORDING = {
    receipts.START: "at a session's start",
    receipts.SUBAGENT: "at a subagent's start",
    receipts.PROMPT: "with a prompt",
    receipts.FILE: "with a file",
    receipts.COMMAND: "with a command",
    receipts.ERROR: "at an error",
    receipts.STOP: "to stop a call",
}


def uses_of(vault: Vault, project: Project, item_id: str) -> dict[str, Any]:
    """How often a fact or precedent was given, and its latest receipts: the last start, and what called for it."""
    own = [receipt for receipt in read_receipts(vault, project) if item_id in receipt.ids]
    starts = [receipt for receipt in own if not receipt.was_called_for]
    called_for = [receipt for receipt in own if receipt.was_called_for]
    latest = sorted(starts[-1:] + called_for[-_LATEST:], key=lambda receipt: receipt.time)
    return {"times_given": len(own), "given": [_record(receipt) for receipt in latest]}


def recent_use(vault: Vault, project: Project) -> dict[str, Any]:
    """What a project's memory has done lately, with the latest receipts for what the work called for."""
    since = instant(time.time() - RECENT_DAYS * 86400)
    every = read_receipts(vault, project)
    recent = [receipt for receipt in every if receipt.time >= since]
    stops = sum(receipt.occasion == receipts.STOP for receipt in recent)
    called_for = [receipt for receipt in every if receipt.was_called_for]
    return {
        "starts": sum(receipt.occasion == receipts.START for receipt in recent),
        "called_for": sum(receipt.was_called_for for receipt in recent) - stops,
        "stops": stops,
        "latest": [{**_record(receipt), "ids": receipt.ids} for receipt in called_for[-_LATEST:]],
    }


def receipt_line(record: dict[str, Any]) -> str:
    """A receipt in words, such as `2026-03-02T10:00:00Z with a file: db/pool.py`."""
    line = f"{record['time']} {occasion_in_words(record['occasion'])}"
    if record["cause"]:
        return f"{line}: {record['cause']}"
    return line


def occasion_in_words(occasion: str) -> str:
    return _WORDING.get(occasion, occasion)


def _record(receipt: Receipt) -> dict[str, str]:
    return {"time": receipt.time, "occasion": receipt.occasion, "cause": receipt.cause}
