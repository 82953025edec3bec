"""The precedent that a prompt or a tool call calls for. Most often there is none, and then little is loaded."""

from aios_hooks.capture.given import Given
from aios_hooks.formats.hashing import short_hash
from aios_hooks.recall.precedents.index import connect, find_index, may_be_tied, open_index
from aios_hooks.vault.cache import file_stamp
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_ROWS_KEPT = 4
_FOUND_NOTHING = "no precedent for "  # among a session's keys of what it was given


def at_prompt(vault: Vault, project: Project, session_id: str, prompt: str) -> str:
    if not (index := open_index(vault, project)):
        return ""
    from aios_hooks.recall.precedents import matching
    from aios_hooks.recall.precedents.task import Task
    from aios_hooks.recall.precedents.weights import fit_to_keep, weigh_text

    with index:
        weights = weigh_text(index, prompt)
        scored = matching.by_words(index, weights)
        nearest_rows = [precedent.row for _, precedent in scored[:_ROWS_KEPT]]
        Task(vault, session_id).go_on_with(fit_to_keep(index, weights), nearest_rows)
        # On real sessions, a weak match of words alone is seldom relevant. It may yet grow with a file.
        if called_for := matching.called_for(scored, matching.STRONG):
            from aios_hooks.capture.receipts import PROMPT
            from aios_hooks.recall.precedents.delivery import Delivery

            return Delivery(vault, project, index, session_id, "").give(called_for, weights, "", PROMPT, prompt)
    return ""


def at_file(vault: Vault, project: Project, session_id: str, agent_id: str, path: str, symbols: list[str]) -> str:
    """`symbols` are those that the call edits in the file."""
    index_file = find_index(vault, project)
    if not index_file:
        return ""
    symbol_terms = _symbol_terms(symbols)
    if not symbol_terms and not may_be_tied(index_file, path):
        return ""
    from aios_hooks.recall.precedents.task import Task

    task = Task(vault, session_id)
    given = Given(vault, project, session_id, agent_id)
    # An agent comes back to a file again and again, and the scores depend on nothing but these.
    question = short_hash(ascii((path, symbol_terms, task.weights, task.rows, file_stamp(index_file))))
    if _FOUND_NOTHING + question in given.keys():  # noqa: SIM118 - not a dict
        return ""
    from aios_hooks.recall.precedents import matching

    with connect(index_file) as index:
        scored = matching.at_code(index, task.weights, task.rows, path, symbol_terms)
        if called_for := matching.called_for(scored):
            from aios_hooks.capture.receipts import FILE
            from aios_hooks.recall.precedents.delivery import Delivery

            delivery = Delivery(vault, project, index, session_id, agent_id)
            return delivery.give(called_for, task.weights, path, FILE, path)
        given.mark([_FOUND_NOTHING + question])
    return ""


def _symbol_terms(symbols: list[str]) -> list[str]:
    if not symbols:
        return []
    from aios_hooks.recall.precedents.weights import symbol_term

    return list(filter(None, map(symbol_term, symbols)))
