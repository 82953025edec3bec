"""The precedent that a prompt or a tool call calls for. Most often there is none, and then little is loaded."""

from aios_hooks.recall.precedents.index import open_index
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_ROWS_KEPT = 4


def at_prompt(vault: Vault, project: Project, session_id: str, prompt: str) -> str:
    if not (index := open_index(vault, project)):
        return ""
    from aios_hooks.recall.precedents import matching
    from aios_hooks.recall.precedents.task import Task
    from aios_hooks.recall.precedents.weights import weigh_text

    with index:
        weights = weigh_text(index, prompt)
        scored = matching.by_words(index, weights)
        Task(vault, session_id).go_on_with(weights, [precedent.row for _, precedent in scored[:_ROWS_KEPT]])
        if called_for := matching.called_for(scored):
            from aios_hooks.capture.receipts import PROMPT
            from aios_hooks.recall.precedents.delivery import Delivery

            return Delivery(vault, project, index, session_id, "").give(called_for, weights, "", PROMPT, prompt)
    return ""


def at_file(vault: Vault, project: Project, session_id: str, agent_id: str, path: str, symbols: list[str]) -> str:
    """`symbols` are those that the call edits in the file."""
    symbol_terms = _symbol_terms(symbols)
    if not (index := open_index(vault, project, only_for_file="" if symbol_terms else path)):
        return ""
    from aios_hooks.recall.precedents import matching
    from aios_hooks.recall.precedents.task import Task

    with index:
        task = Task(vault, session_id)
        scored = matching.at_code(index, task.weights, task.rows, path, symbol_terms)
        if called_for := matching.called_for(scored):
            from aios_hooks.capture.receipts import FILE
            from aios_hooks.recall.precedents.delivery import Delivery

            delivery = Delivery(vault, project, index, session_id, agent_id)
            return delivery.give(called_for, task.weights, path, FILE, path)
    return ""


def _symbol_terms(symbols: list[str]) -> list[str]:
    if not symbols:
        return []
    from aios_hooks.recall.precedents.weights import symbol_term

    return list(filter(None, map(symbol_term, symbols)))
