"""`aios cues`: showing and setting the requests that recall each fact."""

from typing import Annotated

import typer

from aios_hooks.cli.options import JsonOption, ProjectOption, ScopeOption, file_text, routed, show, warn
from aios_hooks.errors import UsageError
from aios_hooks.formats.text import count, one_line
from aios_hooks.gateway.caller import command_line
from aios_hooks.recall.uncued import without_cues
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_ALL_CUED = "No fact lacks cues."


def register(app: typer.Typer) -> None:
    app.command()(cues)


def cues(
    brief: Annotated[bool, typer.Option("--brief", help="Print a model's brief for facts that lack cues.")] = False,
    answer: Annotated[
        str,
        typer.Option(
            "--apply",
            metavar="FILE",
            help="Lines of `ID: request; request` to store, or - for standard input.",
            show_default=False,
        ),
    ] = "",
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Show or set the requests that recall each fact.

    A prompt brings a fact whose cues it matches, even if it shares no word with the fact itself.

    Example: echo "k7m2q9: too many connections; raise pool size" | aios cues --apply -
    """
    if brief and answer:
        raise UsageError("Give only one of --brief and --apply.")
    vault, place = routed(scope, project)
    if not (brief or answer):
        _list(vault, place, as_json)
        return
    from aios_hooks.ingest.planning.cues import apply_cues, cue_brief

    if brief:
        text = cue_brief(vault, command_line(), place)
        show({"brief": text}, [text.rstrip() or _ALL_CUED], as_json=as_json)
        return
    cued = apply_cues(vault, command_line(), place, file_text(answer))
    left = len(without_cues(Vault(vault.root), place))
    said = f"Set the cues of {count(len(cued.done), 'fact')}. {_lacking(left)}"
    show({"set": cued.done, "refused": cued.refused, "lacking": left}, [said], as_json=as_json)
    warn(cued.refused)
    if cued.refused:
        raise typer.Exit(1)


def _list(vault: Vault, place: Project, as_json: bool) -> None:
    from aios_hooks.formats.cues import phrases_of
    from aios_hooks.redact.redactor import redact
    from aios_hooks.vault.cues import cues_of
    from aios_hooks.vault.facts import read_facts

    wrong: list[str] = []
    facts = read_facts(vault, place, problems=wrong)
    stored = {note: cues_of(vault, note) for note in {fact.path for fact in facts}}
    rows, lines = [], []
    for fact in facts:
        phrases = phrases_of(redact(stored[fact.path].get(fact.id, "")))
        rows.append({"id": fact.id, "cues": phrases})
        lines.append(f"{fact.id}  {one_line(redact(fact.text))}\n  {'; '.join(phrases) or '(none)'}")
    show(rows, [*lines, _lacking(len(without_cues(vault, place)))], as_json=as_json)
    warn(wrong)
    if wrong:
        raise typer.Exit(1)


def _lacking(number: int) -> str:
    return f"Without cues: {count(number, 'fact')}. See `aios cues --brief`." if number else _ALL_CUED
