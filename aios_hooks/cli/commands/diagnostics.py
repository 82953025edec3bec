"""doctor, audit and report."""

import os
from dataclasses import asdict
from typing import Annotated

import typer

from aios_hooks import machine
from aios_hooks.cli.options import JsonOption, ProjectOption, ScopeOption, routed, scopes_at_hand, show, warn
from aios_hooks.errors import UsageError
from aios_hooks.gateway.caller import command_line
from aios_hooks.vault.vault import open_vault


def register(app: typer.Typer) -> None:
    for command in (doctor, audit, report):
        app.command()(command)


def doctor(as_json: JsonOption = False) -> None:
    """Test the whole chain, and name the fix for each failure. Exits 1 if a check fails."""
    from aios_hooks.health.doctor.check import FAIL
    from aios_hooks.health.doctor.run import diagnose, doctor_lines

    checks = diagnose()
    ok = all(check.status != FAIL for check in checks)
    show({"ok": ok, "checks": [asdict(check) for check in checks]}, doctor_lines(checks), as_json=as_json)
    raise typer.Exit(0 if ok else 1)


def audit(
    save: Annotated[bool, typer.Option("--save", help="Keep the score in the scope's log, for the trend.")] = False,
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Grade your memory, and say what would improve it most."""
    from aios_hooks.health.audit import run, trend

    vault, place = routed(scope, project)
    graded = run.audit(vault, place.scope)
    if save:
        trend.save_score(vault, command_line(), place.scope, graded["score"], graded["areas"])
        graded["trend"] = trend.saved_scores(vault, place.scope)
    show(graded, run.audit_lines(graded), as_json=as_json)


def report(
    out: Annotated[
        str, typer.Option(metavar="DIR", help="By default this machine's state folder.", show_default=False)
    ] = "",
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Write a web page on what memory did for you this week."""
    from aios_hooks.health.report.content import page_content
    from aios_hooks.health.report.page import render

    vault = open_vault()
    folder = os.path.abspath(os.path.expanduser(out)) if out else f"{vault.state}/reports"
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise UsageError(f"{folder} is a file. Give --out a folder: each scope gets a page of its own there.")
    pages = []
    for name in scopes_at_hand(vault, scope, project):
        wrong: list[str] = []
        path = f"{folder}/aios-{name}.html"
        machine.write_atomically(path, render(page_content(vault, name, wrong)).encode("utf-8", "replace"))
        pages.append({"scope": name, "path": path})
        warn(dict.fromkeys(wrong))
    show(pages, [page["path"] for page in pages], as_json=as_json)
