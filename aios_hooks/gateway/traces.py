"""For a purge: every wording in which a fact was kept, and the copies of them on this machine."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from aios_hooks import machine
from aios_hooks.capture.receipts import drop_causes
from aios_hooks.capture.session import SessionBusyError, drop_words
from aios_hooks.formats import fastjson
from aios_hooks.formats.fact import Fact
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.log import events_of
from aios_hooks.vault.vault import Vault

_CITED = re.compile(r'"(.+)"')  # in the log, the phrase of a digest from which a model took the fact


def wordings_of(vault: Vault, scope: str, fact: Fact) -> list[str]:
    """The fact's own words, then what was quoted for it, but for a quote that is part of a fact which stays."""
    details = [event["detail"] for event in events_of(vault, scope, {fact.id})[fact.id]]
    quotes = [fact.quote, *(cited[1] for cited in map(_CITED.match, details) if cited)]
    staying = [each.text for each in read_facts(vault, Project(scope), problems=[]) if each.id != fact.id]
    # The user's own turn, in a digest, may lack the full stop. A long quote was cut short.
    trimmed = [quote.strip("… ").rstrip(".!") for quote in quotes]
    own = [quote for quote in trimmed if quote and not any(quote in text for text in staying)]
    return list(dict.fromkeys([fact.text.rstrip(".!") or fact.text, *own]))


def drop_from_this_machine(vault: Vault, scope: str, wordings: list[str]) -> None:
    """All that `aios rebuild` does not make anew: receipts, sessions' checkpoints, reports and logs."""
    for project in vault.projects(scope):
        drop_causes(vault, project)
        for words in wordings:
            with suppress(SessionBusyError):  # it is taking a new turn, which replaces the last
                drop_words(vault, project, words)
    shutil.rmtree(f"{vault.state}/reports", ignore_errors=True)
    forms = [form.casefold() for words in wordings for form in (words, fastjson.dumps(words)[1:-1])]
    for log in Path(machine.state_dir()).glob("*.log*"):
        lines = machine.read_log(str(log))
        kept = [line for line in lines if not any(form in line.casefold() for form in forms)]
        if kept != lines:
            machine.write_atomically(str(log), "".join(f"{line}\n" for line in kept).encode())
