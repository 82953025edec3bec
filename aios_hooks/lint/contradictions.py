"""contradiction: a fact that says the opposite of one of its repo's instruction files."""

from collections.abc import Iterator

from aios_hooks.formats.fact import Fact
from aios_hooks.formats.finding import Finding
from aios_hooks.formats.text import shorten
from aios_hooks.instructions.files import folder_governed_by, instruction_files
from aios_hooks.instructions.statements import Statement, read_statements
from aios_hooks.policy.screen import Screen
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.vault import Vault
from aios_hooks.words.contradiction import contradicts


def contradicted_facts(vault: Vault, scope: str) -> Iterator[Finding]:
    """Only where this machine has the code."""
    for project in vault.projects(scope):
        if not project.checkout:
            continue
        statements = read_statements(project.checkout, instruction_files(project.checkout))
        for fact in read_facts(vault, project, problems=[]) if statements else []:
            if statement := _opposite_of(fact, statements):
                said = shorten(Screen(vault, scope).mask(statement.text), 120)
                place = f"{statement.path}:{statement.line} of {project.name}"
                message = f'Fact {fact.id} contradicts {place}, which says "{said}" Correct one of the two.'
                yield Finding("contradiction", fact.path, fact.span[0] + 1, message)


def _opposite_of(fact: Fact, statements: list[Statement]) -> Statement | None:
    """A rule for one folder may well differ from the repo's, so only those of the same folder are compared."""
    for statement in statements:
        if folder_governed_by(statement.path) == fact.under and contradicts(fact.text, statement.text):
            return statement
    return None
