"""Earlier scores. They are lines of the scope's log, which syncs, and which neither agents nor the rubric touch."""

import re
from typing import TYPE_CHECKING, Any

from aios_hooks.formats.clock import today
from aios_hooks.gateway.caller import Caller
from aios_hooks.vault.log import log_events
from aios_hooks.vault.vault import Vault

if TYPE_CHECKING:
    from aios_hooks.gateway.store.transaction import Transaction

_SCORE = re.compile(r"(100|\d\d?)/100\b", re.ASCII)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def saved_scores(vault: Vault, scope: str) -> list[dict[str, Any]]:
    """Each day's last, oldest first."""
    events = sorted((x for x in log_events(vault, scope) if x.action == "audit"), key=lambda event: event.time)
    scores = {x.day: int(match[1]) for x in events if _DAY.fullmatch(x.day) and (match := _SCORE.match(x.subject))}
    return [{"date": day, "score": score} for day, score in sorted(scores.items())]


def save_score(vault: Vault, caller: Caller, scope: str, score: int, areas: dict[str, dict[str, int]]) -> None:
    from aios_hooks.gateway.store.transaction import write

    def work(transaction: "Transaction") -> None:
        if {"date": today(), "score": score} not in saved_scores(transaction.vault, scope):
            transaction.log(scope, "audit", f"{score}/100", ", ".join(f"{x} {areas[x]['score']}" for x in areas))

    write(vault, caller, f"Keep the audit score of {scope}", work)
