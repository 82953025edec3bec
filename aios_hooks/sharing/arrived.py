"""Reviewing the checks that teammates have shared through the repo."""

from typing import Any

from aios_hooks.formats.fact import Fact
from aios_hooks.guard.forbidden.from_vault import check_of, vault_checks
from aios_hooks.hooks.guarding.shared_checks import record_verdict, verdict_on
from aios_hooks.instructions.files import instruction_files
from aios_hooks.instructions.shared import read_shared_facts
from aios_hooks.recall.show.listing import fact_record
from aios_hooks.redact.redactor import redact
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def arrived_rules(vault: Vault, project: Project | None) -> dict[str, Fact]:
    """The shared facts that carry a check which this vault does not have, by id."""
    if not (project and project.checkout):
        return {}
    own_ids = {check.rule_id for check in vault_checks(vault, project)}
    facts = read_shared_facts(project.checkout, instruction_files(project.checkout))
    return {fact.id: fact for fact in reversed(facts) if fact.has_check and fact.id not in own_ids}


def awaiting_verdict(vault: Vault, project: Project) -> list[dict[str, Any]]:
    """The shared checks that the user has neither accepted nor rejected, as records like those of `to_review`."""
    return [
        {
            **fact_record(fact, "none"),
            "text": redact(fact.text),
            "review": "check",
            "reason": "its check came with the repo, and only reminds until it is accepted",
            "evidence": f"line {fact.span[0] + 1}",
            "forbids": vars(check_of(fact)),
            "against": [],
        }
        for fact in arrived_rules(vault, project).values()
        if not verdict_on(vault, project, fact)
    ]


def decide(vault: Vault, project: Project, fact: Fact, verdict: str) -> str:
    """Accept or reject a fact's check. Returns what was done."""
    record_verdict(vault, project, fact, verdict)
    if verdict == "accept":
        return f"The guard now enforces {fact.id} on this machine, for as long as {fact.path} has it unchanged."
    return f"The check of {fact.id} is off on this machine. The rule stays in {fact.path}."
