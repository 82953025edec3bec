"""lint."""

from dataclasses import asdict

import typer

from aios_hooks.cli.options import JsonOption, ProjectOption, ScopeOption, named_or_wired, show
from aios_hooks.formats.text import count, one_line
from aios_hooks.vault.vault import open_vault


def register(app: typer.Typer) -> None:
    app.command()(lint)


def lint(scope: ScopeOption = "", project: ProjectOption = "", as_json: JsonOption = False) -> None:
    """Find broken links, duplicates and stale notes in the vault. It never edits.

    In a wired repo it looks at that repo's scope, and elsewhere at the whole vault.
    """
    from aios_hooks.lint import lint as find

    vault = open_vault()
    place = named_or_wired(vault, scope, project)
    findings = find(vault, place.scope if place else "")
    lines = [one_line(f"{x.path}:{x.line}: {x.rule}: {x.message}") for x in findings]
    total = f"{count(len(findings), 'finding')} in {vault.root}." if findings else "No findings."
    show([asdict(finding) for finding in findings], [*lines, total], as_json=as_json)
    raise typer.Exit(bool(findings))
