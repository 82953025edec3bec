"""review."""

import os
import sys
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from aios_hooks.cli.options import JsonOption, ProjectOption, ScopeOption, named_or_wired, show, warn
from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.text import one_line
from aios_hooks.gateway.caller import command_line
from aios_hooks.gateway.routing import route_fact
from aios_hooks.guard.forbidden.check import Check
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault, open_vault

_CHOICES = {
    "proposed": {"a": "accept", "r": "reject"},
    "disputed": {"a": "accept", "r": "reject"},
    "check": {"a": "accept", "r": "reject"},
    "stale": {"c": "confirm", "e": "edit", "r": "reject"},
}


def register(app: typer.Typer) -> None:
    app.command()(review)


def review(
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Load a proposed fact, enforce its check, or keep a disputed one. May repeat."),
    ] = None,
    reject: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Retract a fact, or drop a proposed check. May repeat.")
    ] = None,
    confirm: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="A stale fact still holds for today's code. May repeat.")
    ] = None,
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Decide on proposed, stale and disputed facts. At a terminal it asks about each; elsewhere it lists them."""
    from aios_hooks.recall.why import to_review
    from aios_hooks.sharing.arrived import awaiting_verdict

    vault = open_vault()
    given = {"accept": accept, "reject": reject, "confirm": confirm}
    if verdicts := [(verdict, x) for verdict, ids in given.items() for x in dict.fromkeys(map(_bare, ids or []))]:
        if len({fact_id for _, fact_id in verdicts}) < len(verdicts):
            raise UsageError("Give each fact one verdict: --accept, --reject or --confirm.")
        lines = _decide(vault, verdicts, scope, project)
        show([{"id": fact_id, "verdict": verdict} for verdict, fact_id in verdicts], lines, as_json=as_json)
        return
    here = named_or_wired(vault, scope, project)
    wrong: list[str] = []
    places = [here] if here else [Project(each.name) for each in vault.scopes]
    records = [record for place in places for record in to_review(vault, place, wrong)]
    if here:
        records += awaiting_verdict(vault, here)
    _try_checks(vault, records, here)
    if records and not as_json and command_line().person and sys.stdout.isatty():
        _ask(vault, records, scope, project)
    else:
        lines = [line for record in records for line in _review_lines(record)]
        hint = "Decide with `aios review --accept ID`, `--reject ID` or `--confirm ID`, or `aios correct ID TEXT`."
        show(records, [*lines, hint] if records else ["Nothing to review."], as_json=as_json)
    warn(wrong)
    if wrong:
        raise typer.Exit(1)


def _try_checks(vault: Vault, records: list[dict[str, Any]], here: Project | None) -> None:
    """Add to each rule that carries a check how often it would have fired."""
    for record in (record for record in records if "forbids" in record):
        from aios_hooks.health.check_trial import trial

        place = here if here and here.name else route_fact(vault, os.getcwd(), record["id"], "", "")
        record["trial"] = trial(Check(**record["forbids"]), vault, place)


def _decide(vault: Vault, verdicts: list[tuple[str, str]], scope: str, project: str) -> list[str]:
    from aios_hooks.sharing.arrived import arrived_rules, decide

    here = named_or_wired(vault, scope, project)
    arrived = arrived_rules(vault, here)
    on_repo = [(verdict, fact_id) for verdict, fact_id in verdicts if fact_id in arrived and verdict != "confirm"]
    on_vault = [each for each in verdicts if each not in on_repo]
    lines = _decide_in_vault(vault, on_vault, scope, project) if on_vault else []
    if here:
        lines += [decide(vault, here, arrived[fact_id], verdict) for verdict, fact_id in on_repo]
    return lines


def _decide_in_vault(vault: Vault, verdicts: list[tuple[str, str]], scope: str, project: str) -> list[str]:
    from aios_hooks.gateway.commits import commit_verdicts

    places = {fact_id: route_fact(vault, os.getcwd(), fact_id, scope, project) for _, fact_id in verdicts}
    return commit_verdicts(vault, command_line(), verdicts, places)


def _ask(vault: Vault, records: list[dict[str, Any]], scope: str, project: str) -> None:
    """Each answer is saved at once, so that leaving early loses none."""
    from aios_hooks.gateway.apply import submit
    from aios_hooks.gateway.operations import Correct, validated

    settled: set[str] = set()
    for record in records:
        if record["id"] in settled:
            continue
        print("\n".join(["", *_review_lines(record)]))
        choices = {**_CHOICES[record["review"]], "s": "skip", "q": "quit"}
        question = ", ".join(f"[{key}]{word[1:]}" for key, word in choices.items())
        while (key := typer.prompt(question, default="s").strip().lower()[:1]) not in choices:
            print(f"Type one of {', '.join(choices)}.")
        try:
            if key == "q":
                return
            if key == "e":
                operation = validated(Correct, {"id": record["id"], "text": typer.prompt("The fact as it is now")})
                place = route_fact(vault, os.getcwd(), record["id"], scope, project)
                print(f"The fact is now {submit(vault, command_line(), place, operation).id}.")
            elif key != "s":
                print(*_decide(vault, [(choices[key], record["id"])], scope, project))
                settled.update(other["id"] for other in record["against"] if key == "a")
        except AiosError as error:
            warn([str(error)])


def _review_lines(record: dict[str, Any]) -> Iterator[str]:
    yield f"{record['id']}  {record['review']} {record['kind']}: {one_line(record['text'])}"
    anchors = f" ({', '.join(record['anchors'])})" if record["review"] == "stale" else ""
    yield f"  why:      {one_line(record['reason'] + anchors)}"
    yield f"  evidence: {one_line(record['evidence'])} ({record['source']}, in {record['path']})"
    yield from (f"  against:  {other['id']} {one_line(other['text'])}" for other in record["against"])
    if "trial" in record:
        yield f"  forbids:  {forbidden_in_words(record['forbids'])}"
        for tally in record["trial"]["matches"]:
            examples = f", as in {'; '.join(tally['examples'])}" if tally["examples"] else ""
            yield f"  matches:  {tally['count']} in {tally['searched']}{one_line(examples)}"
        if record["trial"]["problem"]:
            yield f"  problem:  {record['trial']['problem']}"


def forbidden_in_words(check: dict[str, Any]) -> str:
    things = [f"the {kind} `{check[kind]}`" for kind in ("command", "text") if check[kind]]
    folder = f" under {check['under']}" if check["under"] else ""
    return one_line(" and ".join(things) + folder + ("" if check["enforced"] else " (not enforced yet)"))


def _bare(fact_id: str) -> str:
    return fact_id.strip().removeprefix("^")
