"""`aios ingest`, and `aios engine`, which chooses what does the ingesting."""

import os
import sys
from typing import Annotated, Any

import typer

from aios_hooks.cli.options import DryRunOption, JsonOption, ProjectOption, ScopeOption, file_text, show, warn
from aios_hooks.errors import UsageError
from aios_hooks.formats.text import count
from aios_hooks.gateway.caller import command_line
from aios_hooks.gateway.routing import choose_scope, route
from aios_hooks.vault.layout import Project
from aios_hooks.vault.project_at import project_at
from aios_hooks.vault.vault import Vault, open_vault


def register(app: typer.Typer) -> None:
    app.command()(ingest)
    app.command()(engine)


def _text(metavar: str, help_text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help_text, show_default=False)


def ingest(
    engine: Annotated[str, _text("NAME", "By default the one that `aios engine` shows.")] = "",
    brief: Annotated[bool, typer.Option("--brief", help="Print one project's next batch and the plan schema.")] = False,
    plan: Annotated[str, _text("FILE", "A model's plans to apply, or - for standard input.", "--apply")] = "",
    listing: Annotated[bool, typer.Option("--list", help="Show what no model has read, or was set aside.")] = False,
    retry: Annotated[bool, typer.Option("--retry", help="Also take the batches that were set aside.")] = False,
    again: Annotated[bool, typer.Option("--again", help="Read the archived digests, with a better engine.")] = False,
    dry_run: DryRunOption = False,
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Turn past sessions into facts. Outside a wired repo, it takes every project's."""
    if sum(map(bool, (engine, brief, plan, listing))) > 1:
        raise UsageError("Give only one of --engine, --brief, --apply and --list.")
    vault = open_vault()
    projects = _projects(vault, scope, project, whole_scope=listing)
    if listing:
        _list(vault, projects, as_json)
        return
    from aios_hooks.ingest import in_session
    from aios_hooks.ingest.job import run_ingest
    from aios_hooks.ingest.queue.report import EMPTY

    if brief:
        text = in_session.next_brief(vault, command_line(), projects, again=again, retry=retry)
        show({"brief": text}, [text.rstrip() or EMPTY], as_json=as_json)
        return
    if plan:
        report = in_session.apply_plans(vault, command_line(), projects, file_text(plan), dry_run=dry_run)
    else:
        report = run_ingest(
            vault,
            command_line(),
            projects,
            engine=engine,
            progress=_progress,
            again=again,
            retry=retry,
            dry_run=dry_run,
        )
    remark = ["Dry run: nothing was changed."] if dry_run and report.ingested else []
    show(report.as_json(), [*report.lines(), *remark], as_json=as_json)
    warn(report.failures)
    if not report.ok:
        raise typer.Exit(1)


def engine(
    name: Annotated[str, typer.Argument(metavar="NAME", help="rules, claude, codex, gemini, openai or command.")] = "",
    model: Annotated[str, _text("NAME", "The model, for any engine but rules and command.")] = "",
    url: Annotated[str, _text("URL", "The endpoint, for openai.", "--url")] = "",
    key_variable: Annotated[str, _text("NAME", "The environment variable that holds the endpoint's key.")] = "",
    command: Annotated[str, _text("WORDS", "The program and its arguments, for command.")] = "",
    auto: Annotated[
        bool | None,
        typer.Option("--auto/--no-auto", help="Have it read each session by itself, up to a daily cap; or stop that."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Show or choose the engine that ingests on this machine.

    Example: aios engine claude --auto
    """
    from aios_hooks.ingest.engines import choice, consent

    if name:
        chosen = choice.choose(name, model=model, url=url, key_variable=key_variable, command_line=command, auto=auto)
    elif model or url or key_variable or command or auto:
        raise UsageError("Name the engine that these options are for, as in `aios engine claude --model haiku`.")
    elif auto is False:
        chosen = choice.switch_off_auto()
    else:
        chosen = choice.load_choice()
    answer = {**chosen.model_dump(), "auto": bool(chosen.auto)}
    show(answer, [choice.describe(chosen), *consent.describe_auto(chosen)], as_json=as_json)


def _projects(vault: Vault, scope: str, project: str, *, whole_scope: bool) -> list[Project]:
    if project:
        return [route(vault, os.getcwd(), scope, project)]
    here = project_at(vault, os.getcwd())
    if here and not scope and not whole_scope:
        return [here]
    return vault.projects(choose_scope(vault, scope) if scope else here.scope if here else "")


def _list(vault: Vault, projects: list[Project], as_json: bool) -> None:
    from aios_hooks.ingest.engines.choice import is_kept_from_models
    from aios_hooks.ingest.planning.backlog import aside_batches
    from aios_hooks.ingest.queue.batch import read_queue, read_waiting
    from aios_hooks.ingest.queue.report import EMPTY

    rows, lines = [], []
    for project in projects:
        read = read_queue if is_kept_from_models(vault, project) else read_waiting
        waiting = read(vault, project)
        warn(waiting.unreadable)
        if waiting.digests:
            aside = aside_batches(vault, waiting)
            rows.append({"project": project.key, "queued": len(waiting.sessions), "set_aside": aside})
            lines.append(f"{project.key}: {count(len(waiting.sessions), 'digest')} that no model has read")
            for batch in aside:
                lines.append(f"  set aside by {batch['engine']} at {batch['time']}: {'; '.join(batch['reasons'])}")
                lines += [f"    {path}" for path in batch["digests"]]
    show(rows, lines or [EMPTY], as_json=as_json)


def _progress(line: str) -> None:
    print(f"{line}…", file=sys.stderr, flush=True)
