"""Reading what a scope's log says about facts."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.markup import unescape
from aios_hooks.vault.vault import Vault


def events_of(vault: Vault, scope: str, fact_ids: set[str]) -> dict[str, list[dict[str, str]]]:
    """By fact id, oldest first: `time`, `client`, `action` and `detail`. Archived logs count too."""
    events: dict[str, list[dict[str, str]]] = {fact_id: [] for fact_id in fact_ids}
    paths = vault.notes_in(f"AIOS/Archive/{scope}/log") + vault.notes_in(f"AIOS/Log/{scope}") if fact_ids else []
    for path in paths:
        try:
            text = vault.read(path)
        except AiosError:
            continue  # one damaged day must not hide the rest
        for line in text.split("\n"):
            head, _, detail = line.rstrip().partition(": ")
            words = head.split()
            if len(words) == 5 and words[0] == "-" and words[4] in events:
                detail = unescape(detail, links=False)
                events[words[4]].append({"time": words[1], "client": words[2], "action": words[3], "detail": detail})
    return {fact_id: sorted(found, key=lambda event: event["time"]) for fact_id, found in events.items()}
