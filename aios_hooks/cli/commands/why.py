"""why."""

import os
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from aios_hooks.cli.commands.review import forbidden_in_words
from aios_hooks.cli.options import JsonOption, ProjectOption, ScopeOption, show
from aios_hooks.errors import UsageError
from aios_hooks.formats.text import one_line
from aios_hooks.gateway.routing import require_project, route, route_fact, route_precedent
from aios_hooks.recall.places.folders import in_checkout
from aios_hooks.recall.precedents import explaining
from aios_hooks.recall.precedents.precedent import is_precedent_id
from aios_hooks.recall.show.receipts import receipt_line
from aios_hooks.recall.why import explain, explain_code
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import open_vault


def register(app: typer.Typer) -> None:
    app.command()(why)


def why(
    subject: Annotated[
        str, typer.Argument(metavar="ID|PATH[:SYMBOL]", help="The id of a fact or a precedent, or some code.")
    ],
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Show why some code is as it is, or where a fact came from.

    Example: aios why src/retry.py:MAX_ATTEMPTS
    """
    vault = open_vault()
    wanted = subject.strip().removeprefix("^")
    if is_precedent_id(wanted):
        record = explaining.explain(vault, route_precedent(vault, os.getcwd(), wanted, scope, project), wanted)
        show(record, [*_precedent_lines(record), *_row_lines(_receipt_rows(record))], as_json=as_json)
    elif _names_code(wanted):
        place = require_project(route(vault, os.getcwd(), scope, project))
        record = explain_code(vault, place, *_path_and_symbol(wanted, place))
        show(record, _code_lines(record, place), as_json=as_json)
    else:
        record = explain(vault, route_fact(vault, os.getcwd(), wanted, scope, project), wanted)
        show(record, _fact_lines(record), as_json=as_json)


def _names_code(subject: str) -> bool:
    return any(mark in subject for mark in "./:") or os.path.lexists(subject)


def _path_and_symbol(subject: str, project: Project) -> tuple[str, str]:
    """The path is taken from the current folder, or else from the repo's root. A line number is no symbol."""
    typed, _, symbol = (subject, "", "") if os.path.lexists(subject) else subject.partition(":")
    path = in_checkout(project, typed) if project.checkout else typed
    if not os.path.isabs(typed) and not os.path.lexists(typed):
        from_root = os.path.normpath(typed)
        if os.path.isabs(path) or os.path.lexists(os.path.join(project.checkout, from_root)):
            path = from_root
    if os.path.isabs(path) or path.startswith("../"):
        raise UsageError(f"{one_line(typed)} is outside the repo of {project.key}.")
    return path, symbol.strip(":").lstrip("0123456789:-")


def _code_lines(record: dict[str, Any], project: Project) -> Iterator[str]:
    name = one_line(":".join(filter(None, [record["path"] or ".", record["symbol"]])))
    if not record["facts"] and not record["precedents"]:
        yield f"No fact, conversation or commit with a reason is about {name}."
        if project.checkout and not os.path.lexists(os.path.join(project.checkout, record["path"])):
            yield "There is no such file in this checkout."
    elif record["symbol"] and not _names_symbol(record):
        yield one_line(f"Nothing names {record['symbol']}. This is about {record['path']} as a whole.")
    for fact in record["facts"]:
        doubt = "" if fact["check"] in ("none", "ok") else f", {fact['check']}"
        yield f"{fact['id']}  {one_line(fact['text'])} ({fact['kind']}, {fact['source']}, {fact['date']}{doubt})"
    for at, precedent in enumerate(record["precedents"]):
        if at or record["facts"]:
            yield ""
        yield from _precedent_lines(precedent)
    if record["more"]:
        yield f"\nOlder ones are left out. Name a symbol, as in {one_line(record['path'])}:NAME, or try `aios search`."


def _names_symbol(record: dict[str, Any]) -> bool:
    texts = [text for fact in record["facts"] for text in (fact["text"], *fact["anchors"])]
    texts += [line["text"] for precedent in record["precedents"] for line in precedent["lines"]]
    return any(record["symbol"].rpartition(".")[2] in text for text in texts)


def _precedent_lines(record: dict[str, Any], lead: str = "From") -> Iterator[str]:
    yield f"{lead} a {record['title']}:"
    yield from (f"  {one_line(line['speaker'])}: {one_line(line['text'])}" for line in record["lines"])
    yield from (f"  {record[remark]}" for remark in ("changed_since", "withheld") if record.get(remark))
    for later in record.get("later", []):
        yield from _precedent_lines(later, "Later, from")


def _fact_lines(record: dict[str, Any]) -> Iterator[str]:
    yield f"{record['id']}  {one_line(record['text'])}"
    rows = [(name, record[name]) for name in ("kind", "status", "source", "date", "evidence")]
    rows.append(("from", record.get("said_by", "")))
    rows.append(("note", record["path"]))
    if "forbids" in record:
        rows.append(("forbids", forbidden_in_words(record["forbids"])))
    for check in record["checks"]:
        state = "not checked: the code is not at hand" if check["check"] == "none" else check["check"]
        if detail := check["detail"]:
            state = detail if detail.startswith(state) else f"{state}, {detail}"
        rows.append(("anchor", f"{check['anchor']} at {check['commit'] or 'no commit'}: {state}"))
    if len(record["chain"]) > 1:
        rows += [("chain", f"{x['id']} {x['status']}, {x['source']} {x['date']}: {x['text']}") for x in record["chain"]]
    for event in record["history"]:
        detail = f": {event['detail']}" if event["detail"] not in ("", record["evidence"]) else ""
        rows.append(("log", f"{event['time']} {event['action']} by {event['client']}{detail}"))
    yield from _row_lines(rows + _receipt_rows(record))


def _receipt_rows(record: dict[str, Any]) -> list[tuple[str, str]]:
    rows = [("given", receipt_line(receipt)) for receipt in record["given"]]
    if record["times_given"] > len(record["given"]):
        rows.append(("given", f"{record['times_given']:,} times in all on this machine"))
    return rows


def _row_lines(rows: list[tuple[str, str]]) -> list[str]:
    return [f"  {name + ':':<10}{one_line(value)}" for name, value in rows if value]
