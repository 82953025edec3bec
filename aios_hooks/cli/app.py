"""The command line's commands, gathered from commands/."""

import importlib
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

# The help's sections, and in each the commands of each module in commands/. Those under "" are hidden.
SECTIONS = {
    "Every day": {
        "context": "status", "search": "search", "why": "why", "facts": "log correct forget", "review": "review",
        "restore": "restore",
    },
    "Set up": {"setup": "init wire unwire uninstall", "scope": "scope", "importing": "import"},
    "Remember": {"facts": "profile undo", "ingest": "ingest engine", "cues": "cues", "share": "share"},
    "Recall": {"facts": "facts", "search": "show", "context": "context", "routines": "activity"},
    "Check": {"diagnostics": "doctor report audit", "check": "check", "lint": "lint", "guard": "guard"},
    "Upkeep": {"sync": "sync", "schedule": "schedule", "routines": "archive", "rebuild": "rebuild"},
    "Wiki and skills": {"source": "source", "wiki": "wiki", "skill": "skill", "connection": "connection"},
    "MCP clients": {"mcp": "mcp", "grants": "grant revoke grants token"},
    "": {
        "internal": "apply-tickets catch-up leave-mark pre-commit sync-for-hook "
        "refresh-index refresh-outdated refresh-precedents",
        "unattended_ingest": "learn distil offer-auto",
    },
}  # fmt: skip


class _Sectioned(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title in filter(None, SECTIONS):
            names = " ".join(SECTIONS[title].values()).split()
            with formatter.section(title):
                formatter.write_dl([(f"{name:<10}", self.commands[name].get_short_help_str(200)) for name in names])


def build_app(command: str = "") -> typer.Typer:
    """Given the name of the command that will run, only its module is loaded."""
    app = typer.Typer(
        cls=_Sectioned,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    module_of = {name: module for part in SECTIONS.values() for module, names in part.items() for name in names.split()}
    needed = {module_of[command]} if command in module_of else set(module_of.values())
    for module in sorted(needed):
        importlib.import_module(f"aios_hooks.cli.commands.{module}").register(app)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from aios_hooks import __version__

        print(f"aios {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Memory for coding agents, in a Markdown vault that you own.

    Once a repo is wired, it works by itself. These commands are for looking and correcting.
    """
