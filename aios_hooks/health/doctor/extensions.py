"""Checks of what the user has added: skills and connections. Memory works without them, so a fault is a warning."""

import shlex
from collections.abc import Iterator

from aios_hooks.connections.check import obstacle
from aios_hooks.connections.references import references
from aios_hooks.health.doctor.check import WARN, Fault, unused
from aios_hooks.setup.wiring.skill_links import is_linked
from aios_hooks.skills.check import FATAL, check_skills
from aios_hooks.vault.vault import Vault


def skills(vault: Vault) -> Iterator[Fault]:
    enabled = [skill for skill in check_skills(vault) if skill.enabled]
    if not enabled:
        yield unused("None is enabled.")
    for skill in enabled:
        if any(finding.rule in FATAL for finding in skill.findings):
            yield Fault(f"{skill.name} is enabled, but unfit to load.", f"See `aios skill check {skill.name}`.", WARN)
        elif not is_linked(vault, skill.name):
            yield Fault(f"{skill.name} is enabled, but not linked on this machine.", "Run `aios init`.", WARN)


def connections(vault: Vault) -> Iterator[Fault]:
    found = [(scope.name, reference) for scope in vault.scopes for reference in references(vault, scope.name)]
    if not found:
        yield unused("There is none.")
    for scope, reference in found:
        if obstacle(vault, reference):
            fix = f"See `aios connection check {shlex.quote(reference.name)} --scope {scope}`."
            yield Fault(f"{reference.path} cannot be used on this machine.", fix, WARN)
