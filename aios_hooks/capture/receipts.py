"""Receipts: when each fact and precedent was given to an agent, or a rule stopped a call, and what called for it.

Each project has one log on this machine. A hook adds a line with no lock, and the oldest lines drop off.
"""

from aios_hooks import machine
from aios_hooks.formats.clock import instant
from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.text import one_line, shorten
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

# The occasions for a receipt. The cause of FILE is a path, and that of STOP is the call that was stopped.
START, SUBAGENT, PROMPT, FILE, COMMAND, ERROR, STOP = "start", "subagent", "prompt", "file", "command", "error", "stop"

_LOG_BYTES = 512 << 10  # two such files are kept, which is over a thousand sessions
_CAUSE_LENGTH = 120
_REDACTED_LENGTH = 4000  # far more than is kept, so that no secret is cut in two before it is recognised


class Receipt:
    """One occasion on which some memory was used. `ids` are those of the facts or precedents."""

    __slots__ = ("cause", "ids", "occasion", "session", "time")

    def __init__(self, time: str, session: str, occasion: str, ids: list[str], cause: str) -> None:
        self.time = time
        self.session = session
        self.occasion = occasion
        self.ids = ids
        self.cause = cause

    @property
    def was_called_for(self) -> bool:
        """Whether something in the work called for this memory, which a start gives unasked."""
        return self.occasion not in (START, SUBAGENT)

    def line(self) -> str:
        return "\t".join([self.time, self.session, self.occasion, " ".join(self.ids), self.cause])


def add_receipt(
    vault: Vault, project: Project, session_id: str, ids: list[str], occasion: str, cause: str = ""
) -> None:
    """Record a use of these facts or precedents. `cause` is raw text: it is redacted and cut short here."""
    if not ids:
        return
    kept_cause = _cause_to_keep(vault, project, occasion, cause)
    receipt = Receipt(instant(), short_hash(session_id), occasion, ids, kept_cause)
    machine.append_log(_log_path(vault, project), receipt.line(), _LOG_BYTES)


def read_receipts(vault: Vault, project: Project) -> list[Receipt]:
    """The receipts of a project, or of every project in a scope, oldest first."""
    projects = [project] if project.name else vault.projects(project.scope)
    receipts = []
    for each in projects:
        for path in _log_files(vault, each):
            receipts += _read(path)
    return sorted(receipts, key=lambda receipt: receipt.time)


def receipts_by_id(vault: Vault, project: Project) -> dict[str, list[Receipt]]:
    """The receipts of each fact and precedent that has any, oldest first."""
    by_id: dict[str, list[Receipt]] = {}
    for receipt in read_receipts(vault, project):
        for item_id in receipt.ids:
            by_id.setdefault(item_id, []).append(receipt)
    return by_id


def drop_causes(vault: Vault, project: Project) -> None:
    """Forget the words that called for each receipt. A purge needs this: they may hold a part of what is purged."""
    for path in _log_files(vault, project):
        receipts = _read(path)
        for receipt in receipts:
            receipt.cause = ""
        if receipts:
            machine.write_atomically(path, "".join(f"{receipt.line()}\n" for receipt in receipts).encode())


def _cause_to_keep(vault: Vault, project: Project, occasion: str, cause: str) -> str:
    if not cause:
        return ""
    if occasion != FILE and not vault.keeps_words(project):
        return ""
    from aios_hooks.redact.redactor import redact

    return shorten(one_line(redact(cause.lstrip()[:_REDACTED_LENGTH])), _CAUSE_LENGTH)


def _read(path: str) -> list[Receipt]:
    receipts = []
    for line in machine.read_log(path):
        fields = line.split("\t")
        if len(fields) == 5:  # any other line was cut off by a full disk
            time, session, occasion, ids, cause = fields
            receipts.append(Receipt(time, session, occasion, ids.split(), cause))
    return receipts


def _log_path(vault: Vault, project: Project) -> str:
    return f"{vault.state}/receipts/{short_hash(project.key)}"


def _log_files(vault: Vault, project: Project) -> tuple[str, str]:
    path = _log_path(vault, project)
    return f"{path}.1", path
