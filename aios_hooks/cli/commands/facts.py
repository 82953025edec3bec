"""log, correct, forget, undo, facts and profile."""

import os
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from aios_hooks.cli.dashed_text import TextCommand
from aios_hooks.cli.options import JsonOption, ProjectOption, ScopeOption, routed, show, text_from, warn
from aios_hooks.errors import UsageError
from aios_hooks.formats.text import one_line
from aios_hooks.gateway.caller import command_line
from aios_hooks.gateway.routing import require_project, route, route_fact
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project
from aios_hooks.vault.project_at import project_at
from aios_hooks.vault.vault import Vault, open_vault

if TYPE_CHECKING:
    from aios_hooks.gateway.operations import Outcome

Text = Annotated[str, typer.Argument(metavar="TEXT", help="The fact, or - for standard input.")]
FactId = Annotated[str, typer.Argument(metavar="ID", help="As shown by `aios facts`.")]
Anchors = Annotated[
    list[str] | None, typer.Option("--anchor", metavar="PATH[:SYMBOL]", help="Code that the fact is about. May repeat.")
]
Cues = Annotated[
    str,
    typer.Option(
        metavar="TEXT",
        help="Twelve requests that should recall it, each in a few key words, with ; between them.",
        show_default=False,
    ),
]
Under = Annotated[str, typer.Option(metavar="FOLDER", help="The one folder that it holds for.", show_default=False)]
Before = Annotated[
    str, typer.Option(metavar="COMMAND", help="Give it to an agent that is about to run this.", show_default=False)
]
ForbidCommand = Annotated[
    str, typer.Option(metavar="PATTERN", help="Stop a shell command that breaks this rule.", show_default=False)
]
ForbidText = Annotated[
    str, typer.Option(metavar="REGEX", help="Stop an edit that adds text which breaks this rule.", show_default=False)
]
_LABELS = {
    "said_by": "from",
    "under": "under",
    "before": "before",
    "forbid_command": "forbids the command",
    "forbid_text": "forbids the text",
}


def register(app: typer.Typer) -> None:
    for command in (log, correct, forget, undo, facts, profile):
        app.command(cls=TextCommand)(command)


def log(
    text: Text,
    kind: Annotated[str, typer.Option(metavar="KIND", help="rule, decision, gotcha, fact or todo.")] = "fact",
    anchor: Anchors = None,
    cues: Cues = "",
    under: Under = "",
    before: Before = "",
    forbid_command: ForbidCommand = "",
    forbid_text: ForbidText = "",
    to: Annotated[
        str,
        typer.Option(
            metavar="NOTE", help=f"project, or for the whole scope: {', '.join(layout.PROFILES + layout.LEARNINGS)}."
        ),
    ] = "project",
    again: Annotated[
        bool, typer.Option("--again", help="Record it even if it was corrected or forgotten before.")
    ] = False,
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Record a fact.

    Example: aios log "The pool caps at 20." --kind gotcha --anchor db/pool.py:POOL_SIZE
    """
    from aios_hooks.cli.submitting import submit_or_hand_over
    from aios_hooks.gateway.operations import Append

    vault, place = routed(scope, project)
    fields: dict[str, Any] = {
        "text": text_from(text),
        "kind": kind.lower(),
        "to": to.lower(),
        "anchors": _from_root(place, anchor),
    }
    conditions = _conditions(place, under, before, forbid_command, forbid_text)
    operation = Append(**fields, **conditions, cues=cues)
    if operation.to == "project":
        require_project(place)
    _report(outcome := submit_or_hand_over(vault, place, operation, again=again), as_json)
    _tell_of_cues(vault, outcome, cues)
    _tell_of_redaction(operation.text)


def correct(
    fact_id: FactId,
    text: Text,
    anchor: Anchors = None,
    cues: Cues = "",
    under: Under = "",
    before: Before = "",
    forbid_command: ForbidCommand = "",
    forbid_text: ForbidText = "",
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Replace a wrong fact. The old words are never loaded again.

    With a source's path in place of ID, the correction goes in corrections.md and is shown wherever that source is.
    """
    from aios_hooks.cli.submitting import submit_or_hand_over
    from aios_hooks.gateway.apply import submit_source_correction
    from aios_hooks.gateway.operations import Correct

    vault = open_vault()
    if "/" in fact_id or fact_id.lower().endswith(".md"):
        if anchor or under or before or forbid_command or forbid_text:
            raise UsageError("A correction to a source cannot be tied to code or to a command.")
        if cues:
            raise UsageError("A correction to a source takes no --cues. Set them afterwards, with `aios cues`.")
        place, path = _source_at(vault, fact_id, scope, project)
        _report(submit_source_correction(vault, command_line(), place, path, text_from(text)), as_json)
        return
    place = route_fact(vault, os.getcwd(), fact_id, scope, project)
    fields: dict[str, Any] = {
        "id": fact_id,
        "text": text_from(text),
        "anchors": _from_root(place, anchor),
        "cues": cues,
    }
    operation = Correct(**fields, **_conditions(place, under, before, forbid_command, forbid_text))
    _report(outcome := submit_or_hand_over(vault, place, operation), as_json)
    if outcome.result == "corrected":
        _offer_to_share_again(place, fact_id)
    _tell_of_cues(vault, outcome, cues)
    _tell_of_redaction(operation.text)


def forget(
    fact_id: FactId,
    purge: Annotated[bool, typer.Option("--purge", help="Also say how to take its words out of git history.")] = False,
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Drop a fact or a precedent. No ingest brings it back."""
    from aios_hooks.cli.submitting import submit_or_hand_over
    from aios_hooks.gateway.operations import Forget

    vault = open_vault()
    place = route_fact(vault, os.getcwd(), fact_id, scope, project)
    if not purge:
        _report(submit_or_hand_over(vault, place, Forget(id=fact_id)), as_json)
        _offer_to_share_again(place, fact_id)
        return
    from aios_hooks.gateway.purge import forget_for_purge

    outcome, steps = forget_for_purge(vault, command_line(), place, Forget(id=fact_id))
    show({**asdict(outcome), "purge": steps}, [f"Fact {outcome.id} is retired.", *steps], as_json=as_json)


def undo(as_json: JsonOption = False) -> None:
    """Revert the last change to memory made on this machine. Run it again to go further back."""
    from aios_hooks.gateway.store.undo import undo as undo_last

    subject = undo_last(open_vault(), command_line())
    show({"undone": subject}, [f"Undid: {subject}"], as_json=as_json)


def facts(
    everything: Annotated[bool, typer.Option("--all", help="Also proposed, superseded and retracted facts.")] = False,
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """List the current facts, each checked against the code."""
    from aios_hooks.recall.show.listing import list_facts

    wrong: list[str] = []
    records = list_facts(*routed(scope, project), everything=everything, problems=wrong)
    show(
        records,
        map(_fact_line, records) if records else ['No facts yet. Add one with `aios log "…"`.'],
        as_json=as_json,
    )
    warn(wrong)
    if wrong:
        raise typer.Exit(1)


def profile(
    name: Annotated[str, typer.Argument(metavar="NAME", help=", ".join(layout.PROFILES) + ".")],
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help="Markdown, or - for standard input.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Write over the text that it has.")] = False,
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Show one of the scope's profiles, or write it."""
    if (name := name.lower()) not in layout.PROFILES:
        raise UsageError(f"There is no profile {name!r}. Choose from {', '.join(layout.PROFILES)}.")
    vault, place = routed(scope, project)
    path = vault.scope_note(place.scope, name)
    if text is not None:
        from aios_hooks.gateway.commits import commit_profile

        commit_profile(vault, command_line(), place.scope, name, text_from(text), replace=replace)
    stored = vault.read(path)
    said = f"Wrote {path}." if text is not None else stored.rstrip() or f"The {name} profile is not written yet."
    show({"path": path, "text": stored}, [said], as_json=as_json)


def _conditions(place: Project, under: str, before: str, forbid_command: str, forbid_text: str) -> dict[str, Any]:
    folder = _from_root(place, [under])[0] if under else ""
    return {"under": folder, "before": before.strip(), "forbid_command": forbid_command, "forbid_text": forbid_text}


def _from_root(place: Project, specs: list[str] | None) -> list[str]:
    """A path is taken from the working directory if it is there, as any shell command would; else from the root."""
    inside = place.checkout and f"{os.path.realpath('.')}/".startswith(f"{place.checkout}/")
    return [os.path.abspath(x) if inside and os.path.exists(x.partition(":")[0]) else x for x in specs or []]


def _source_at(vault: Vault, given: str, scope: str, project: str) -> tuple[Project, str]:
    """The path is from the vault's root, as search prints it, or from the working directory."""
    names = (given, f"{given}.md")
    found = next((x for name in names for x in (vault.path(name), name) if os.path.isfile(x)), "")
    path = os.path.relpath(os.path.realpath(found), vault.root) if found else ""
    area, owner = layout.area_and_scope(path)
    if area != "Sources":
        raise UsageError(f"{given} is not a source. Give a fact's id, or a path such as AIOS/Sources/main/Plan.md.")
    named = scope or project or project_at(vault, os.getcwd())
    place = route(vault, os.getcwd(), scope if named else owner, project)
    if place.scope != owner:
        raise UsageError(f"{given} is not in scope {place.scope}. Add --scope {owner}.")
    return place, path


def _report(outcome: "Outcome", as_json: bool) -> None:
    show(asdict(outcome), [outcome.said()], as_json=as_json)


def _offer_to_share_again(place: Project, fact_id: str) -> None:
    from aios_hooks.instructions.files import instruction_files
    from aios_hooks.instructions.shared import read_shared_facts

    shared = read_shared_facts(place.checkout, instruction_files(place.checkout)) if place.checkout else []
    stale = [fact for fact in shared if fact.id == fact_id.strip().removeprefix("^")]
    warn(f"{fact.path} still has the old words. Update it with `aios share {fact.id}`." for fact in stale)


def _tell_of_cues(vault: Vault, outcome: "Outcome", cues: str) -> None:
    from aios_hooks.formats.cues import phrases_of
    from aios_hooks.vault.cues import cues_of

    if cues and outcome.id and phrases_of(cues_of(vault, outcome.path).get(outcome.id, "")) != phrases_of(cues):
        warn(["Not all of these cues were stored. `aios cues` shows the fact's, and `aios cues --apply` sets them."])


def _tell_of_redaction(text: str) -> None:
    from aios_hooks.redact.redactor import redact
    from aios_hooks.redact.text import REDACTED

    if redact(text) != text:
        warn([f"What looked secret was stored as {REDACTED}."])


def _fact_line(record: dict[str, Any]) -> str:
    remarks = [record["source"], record["date"], "" if record["status"] == "current" else record["status"]]
    remarks += [f"{label} {one_line(record[key])}" for key, label in _LABELS.items() if key in record]
    if not record.get("enforced", True):
        remarks.append("not enforced until accepted in `aios review`")
    if "quote" in record:
        remarks.append(f'from the words "{one_line(record["quote"])}"')
    if record["check"] != "none":
        remarks.append(f"{' '.join(record['anchors'])}: {record['check']}")
    return f"{record['id']}  {record['kind']:<8}  {one_line(record['text'])}  ({', '.join(filter(None, remarks))})"
