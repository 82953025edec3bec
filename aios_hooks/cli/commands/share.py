"""share."""

from dataclasses import asdict
from typing import Annotated

import typer

from aios_hooks.cli.options import DryRunOption, JsonOption, routed, show
from aios_hooks.formats.text import one_line


def register(app: typer.Typer) -> None:
    app.command()(share)


def share(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="With none, list the facts worth sharing.", show_default=False),
    ] = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Put facts in the repo's AGENTS.md or CLAUDE.md, for teammates. It commits nothing.

    Sharing a corrected fact updates its line, and sharing a forgotten one removes it.
    """
    from aios_hooks.sharing.share import Sharing

    sharing = Sharing(*routed("", ""))
    if not ids:
        suggestions = sharing.suggestions()
        lines = [f"{each.id}  {one_line(each.text)}  ({each.reason})" for each in suggestions]
        closing = "Share one with `aios share ID`." if lines else "Nothing is waiting to be shared."
        show([asdict(each) for each in suggestions], [*lines, closing], as_json=as_json)
        return
    for fact_id in ids:
        sharing.add(fact_id)
    if not dry_run:
        sharing.save()
    closing = "Nothing was written." if dry_run else f"Review and commit {', '.join(sharing.changed)}."
    lines = [sharing.diff(), "", *sharing.remarks(), closing] if sharing.changed else ["Nothing to change."]
    show({"files": sharing.changed, "diff": sharing.diff()}, lines, as_json=as_json)
