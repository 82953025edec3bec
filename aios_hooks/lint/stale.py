"""stale-note and stale-fact: what may no longer be true."""

import datetime

from aios_hooks.formats.fact import SUPERSEDED
from aios_hooks.formats.finding import Finding
from aios_hooks.formats.text import lines_of, one_line, shorten
from aios_hooks.lint.examined import Examined
from aios_hooks.recall.show.labels import check_facts
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.vault import Vault
from aios_hooks.words.retired import RetiredFacts

_STALE_DAYS = 180
_DOUBTS = {"changed": "has changed", "missing": "is gone"}


def is_record(path: str) -> bool:
    """A weekly review tells of its own week: it does not age, and needs no links."""
    return "/reviews/" in path.lower() and path.lower().split("/")[3:-1][:1] == ["reviews"]


def oldest_fresh_day() -> str:
    return str(datetime.date.today() - datetime.timedelta(_STALE_DAYS))


def stale_note(vault: Vault, path: str, note: Examined, retired: RetiredFacts) -> list[Finding]:
    if is_record(path):
        return []
    text = vault.read(path) if note.may_be_stale else ""
    if fact := retired.found_in(text):
        line = next((at for at, words in enumerate(lines_of(text), 1) if retired.found_in(words)), 1)
        what = "corrected" if fact.status == SUPERSEDED else "forgotten"
        return [Finding("stale-note", path, line, f"It relies on a fact that was {what}: see `aios why {fact.id}`.")]
    if note.updated < oldest_fresh_day() and path.split("/")[3:] != ["hot.md"]:
        message = f"It was last updated on {note.updated}. Check it, then set `updated` to today."
        return [Finding("stale-note", path, note.updated_line, message)]
    return []


def stale_facts(vault: Vault, scope: str) -> list[Finding]:
    """Only where this machine has the code."""
    findings = []
    for project in vault.projects(scope):
        if project.checkout:
            facts = [fact for fact in read_facts(vault, project, problems=[]) if fact.path == project.note]
            checks = check_facts(vault, project, facts)
            for fact in facts:
                if doubt := _DOUBTS.get(checks.get(fact.id, "")):
                    code = shorten(one_line(", ".join(anchor.label for anchor in fact.anchors)), 120)
                    message = f"The code behind fact {fact.id} ({code}) {doubt}. Use `aios correct` or `aios forget`."
                    findings.append(Finding("stale-fact", fact.path, fact.span[0] + 1, message))
    return findings
