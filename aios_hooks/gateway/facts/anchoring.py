"""Choosing the anchors of a new fact."""

from aios_hooks.anchors.pin import named_in, pin
from aios_hooks.errors import UsageError
from aios_hooks.formats.fact import Fact
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault.layout import Project


def anchors_for(
    transaction: Transaction, project: Project, specs: list[str], text: str, old: Fact | None = None
) -> list[str]:
    """Those asked for; else a corrected fact's, pinned to today's code; else the files that the text names."""
    if not project.checkout:
        if specs:
            raise UsageError(f"{project.key} has no checkout on this machine, so there is no code to anchor to.")
        return old.anchor_tokens if old else []
    anchors = [pin(project.checkout, spec) for spec in specs]
    for anchor in old.anchors if old and not specs else []:
        try:
            anchors.append(pin(project.checkout, anchor.label))
        except UsageError:
            continue  # that code is gone, which is often why the fact is being corrected
    screen = transaction.screen(project.scope)
    anchors = anchors or [x for x in named_in(project.checkout, text) if screen.mask(x.label) == x.label]
    for anchor in anchors:
        screen.admit(anchor.label)
    return list(dict.fromkeys(map(str, anchors)))
