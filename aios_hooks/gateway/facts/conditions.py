"""Where and when a fact applies, and the check by which the guard enforces a rule."""

import os

from aios_hooks.anchors.versions import path_within
from aios_hooks.errors import UsageError
from aios_hooks.formats.fact import Fact
from aios_hooks.gateway.operations import Conditions, Provenance
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault.layout import Project


def set_conditions(
    transaction: Transaction, project: Project, fact: Fact, asked: Conditions, provenance: Provenance
) -> None:
    """Give `fact` the conditions that were asked for, and leave it its others."""
    screen = transaction.screen(project.scope)
    for text in (asked.under, asked.before, asked.forbid_command, asked.forbid_text):
        if screen.admit(text) != text:
            raise UsageError("A folder, a command or a pattern that holds a secret cannot be stored. Leave it out.")
    if asked.under:
        fact.under = folder_of(project, asked.under)
    if asked.before:
        fact.before = asked.before
    if asked.has_check:
        if fact.kind != "rule":
            raise UsageError(f"Only a rule can forbid something, and this is a {fact.kind}. Use --kind rule.")
        _require_sound_patterns(asked)
        fact.forbid_command = asked.forbid_command
        fact.forbid_text = asked.forbid_text
        # The words may be the user's, but a model chose the pattern.
        fact.check_is_proposed = provenance.by_model


def _require_sound_patterns(asked: Conditions) -> None:
    from aios_hooks.guard.forbidden.patterns import problem_with_command_pattern, problem_with_text_pattern

    if asked.forbid_command and (problem := problem_with_command_pattern(asked.forbid_command)):
        raise UsageError(f"The pattern for --forbid-command cannot be used: {problem}.")
    if asked.forbid_text and (problem := problem_with_text_pattern(asked.forbid_text)):
        raise UsageError(f"The pattern for --forbid-text cannot be used: {problem}.")


def inherit_conditions(fact: Fact, old: Fact, *, with_check: bool) -> None:
    """A successor applies where the old fact did. A check goes on only with the words that it was made for."""
    fact.under = old.under
    fact.before = old.before
    if with_check:
        fact.forbid_command = old.forbid_command
        fact.forbid_text = old.forbid_text
        fact.check_is_proposed = old.check_is_proposed


def folder_of(project: Project, written: str) -> str:
    """The folder from the repo's root; empty for the root itself."""
    if not written:
        return ""
    folder = path_within(project.checkout or "/repo", written)
    if folder is None:
        raise UsageError(f"The folder {written} is outside the repo.")
    if project.checkout and not os.path.isdir(os.path.join(project.checkout, folder)):
        raise UsageError(f"There is no folder {folder} in {project.checkout}. Give it from the repo's root.")
    return "" if folder == "." else folder
