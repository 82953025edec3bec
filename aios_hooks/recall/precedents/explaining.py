"""Precedents as plain values, for someone who asks: one by its id, or those behind some code."""

from typing import Any

from aios_hooks.errors import AiosError
from aios_hooks.recall.precedents import later, quoting
from aios_hooks.recall.precedents.index import PrecedentIndex, open_index
from aios_hooks.recall.precedents.precedent import CONVERSATION, Precedent
from aios_hooks.recall.precedents.vetting import Vetting
from aios_hooks.recall.precedents.weights import symbol_term
from aios_hooks.recall.show.receipts import uses_of
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_MOST_SHOWN = 8
_MOST_CONSIDERED = 500


def find_precedent(vault: Vault, project: Project, precedent_id: str) -> Precedent | None:
    if index := _fresh_index(vault, project):
        with index:
            return index.by_id(precedent_id)
    return None


def explain(vault: Vault, project: Project, precedent_id: str) -> dict[str, Any]:
    """A precedent, what came later, and its receipts. One that may not be quoted has `withheld` and no lines."""
    if index := open_index(vault, project):
        with index:
            if precedent := index.by_id(precedent_id):
                record = with_latest_word(index, Vetting(vault, project), project, precedent)
                return record | uses_of(vault, project, precedent_id)
    raise AiosError("The index of precedents could not be read. Try again, or run `aios rebuild`.")


def behind(vault: Vault, project: Project, path: str, symbol: str) -> tuple[list[dict[str, Any]], bool]:
    """The latest precedents about some code, oldest first, and whether there are more."""
    if index := _fresh_index(vault, project):
        with index:
            vetting = Vetting(vault, project)
            found = sorted(filter(vetting.allows, _about(index, path, symbol)), key=later.in_order)
            shown = found[-_MOST_SHOWN:]
            records = [with_latest_word(index, vetting, project, each, path) for each in shown]
            for record in records:
                record["later"] = [each for each in record["later"] if all(each["id"] != x.id for x in shown)]
            return records, len(found) > len(shown)
    return [], False


def with_latest_word(
    index: PrecedentIndex, vetting: Vetting, project: Project, precedent: Precedent, path: str = ""
) -> dict[str, Any]:
    """A precedent's record, with those of its amendments under `later`."""
    amendments = later.amendments(index, precedent, {})
    changed, commit = later.changes_since(index, precedent, project.checkout, path)
    return _record(vetting, precedent) | {
        "changed_since": quoting.change_line(changed, commit) if changed else "",
        "later": [_record(vetting, each) for each in amendments],
    }


def _record(vetting: Vetting, precedent: Precedent) -> dict[str, Any]:
    record = {
        "id": precedent.id,
        "kind": "conversation" if precedent.kind == CONVERSATION else "commit",
        "title": quoting.title(precedent),
        "date": precedent.time[:10],
        "files": precedent.files,
        "lines": [{"speaker": quoting.SPEAKERS[speaker], "text": text} for speaker, text in precedent.lines],
    }
    if vetting.is_forgotten(precedent):
        return record | {"lines": [], "withheld": "It was forgotten, and is no longer quoted."}
    if not vetting.allows(precedent):
        return record | {"lines": [], "withheld": "It repeats a fact that was retired, and is no longer quoted."}
    return record


def _about(index: PrecedentIndex, path: str, symbol: str) -> list[Precedent]:
    """The precedents that name the symbol, if there are any; otherwise those that are tied to the path."""
    tied = index.at(index.reasons_tied_to(path, _MOST_CONSIDERED) or index.reasons_under(path, _MOST_CONSIDERED))
    if not symbol:
        return tied
    naming = [each for each in tied if any(symbol in text for _, text in each.lines)]
    if term := symbol_term(symbol):
        rows = index.reasons_holding(term, _MOST_CONSIDERED)
        naming += index.at(set(rows).difference(each.row for each in naming))
    return naming or tied


def _fresh_index(vault: Vault, project: Project) -> PrecedentIndex | None:
    from aios_hooks.recall.precedents.building import refresh_precedents

    try:
        refresh_precedents(vault, project)
    except OSError:
        pass  # in a client's sandbox the index can only be read
    return open_index(vault, project)
