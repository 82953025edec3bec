"""check."""

import os
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from aios_hooks.cli.options import JsonOption, show, warn
from aios_hooks.formats.finding import Finding
from aios_hooks.formats.text import count, one_line

if TYPE_CHECKING:
    from aios_hooks.drift.run import Report

_MAX_UNJUDGED_SHOWN = 20


def register(app: typer.Typer) -> None:
    app.command()(check)


def check(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE]...", help="By default the repo's instruction files.", show_default=False),
    ] = None,
    base: Annotated[
        str, typer.Option(metavar="REV", help="Report only what broke since this revision.", show_default=False)
    ] = "",
    as_json: JsonOption = False,
) -> None:
    """Find outdated lines in AGENTS.md, CLAUDE.md and the like.

    It needs no vault. To exempt a line, end it with <!-- aios: ignore -->.

    Example: aios check --base origin/main
    """
    from aios_hooks.drift import run
    from aios_hooks.instructions.files import instruction_files

    checkout = run.checkout_around(os.getcwd())
    report = run.check(checkout, run.files_in(checkout, files) if files else instruction_files(checkout), base)
    lines = [one_line(f"{x.path}:{x.line}: {x.rule}: {x.message}") for x in report.findings]
    show([asdict(finding) for finding in report.findings], [*lines, _summary(report)], as_json=as_json)
    warn(_unjudged_lines(report))
    if os.environ.get("GITHUB_ACTIONS") == "true":
        for finding in report.findings:
            print(_annotation(finding), file=sys.stderr if as_json else sys.stdout)
    raise typer.Exit(bool(report.findings))


def _summary(report: "Report") -> str:
    if not report.files:
        return "There is no instruction file here, such as AGENTS.md or CLAUDE.md."
    found = count(len(report.findings), "finding") if report.findings else "No findings"
    return f"{found} in {count(len(report.files), 'file')}."


def _unjudged_lines(report: "Report") -> list[str]:
    if not report.unjudged:
        return []
    lead = (
        f"This clone is shallow, so {count(len(report.unjudged), 'name')} could not be judged: not here now, and "
        "perhaps never. Run `git fetch --unshallow`, or give --base."
    )
    return [lead, *(one_line(f"{x.path}:{x.line}: {x.message}") for x in report.unjudged[:_MAX_UNJUDGED_SHOWN])]


def _annotation(finding: Finding) -> str:
    """A workflow command of GitHub Actions, in which these marks must be escaped."""
    path = one_line(finding.path).translate({ord(mark): f"%{ord(mark):02X}" for mark in "%:,"})
    return f"::error file={path},line={finding.line},title=aios {finding.rule}::{finding.message.replace('%', '%25')}"
