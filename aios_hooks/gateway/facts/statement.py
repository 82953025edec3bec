"""The words of a new fact, as they may be stored."""

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.text import one_line
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.redact.text import REDACTED
from aios_hooks.vault.layout import Project


def admitted(transaction: Transaction, project: Project, text: str) -> str:
    """The text on one line and redacted. It is refused if it belongs behind the wall, or if nothing is left."""
    screen = transaction.screen(project.scope)
    text = screen.admit(one_line(screen.admit(text)))  # a secret may span lines, or show only once they are joined
    if not text:
        raise UsageError("text: it is empty.")
    if text == REDACTED:
        raise AiosError("All of this text is secret or private, so nothing was recorded. Leave the secret out.")
    return text
