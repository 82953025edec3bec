"""The command line's commands, gathered from commands/."""

import importlib
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

# The help's sections, and in each the commands of each module in commands/. Those under "" are hidden.
SECTIONS = {
    "Set up": {"setup": "init wire unwire uninstall", "scope": "scope", "importing": "import"},
    "Remember": {
        "facts": "log correct forget undo facts profile", "ingest": "ingest engine", "review": "review",
        "why": "why",
        "share": "share",
    },
    "Recall": {"search": "search show", "cues": "cues", "context": "context status", "routines": "activity archive"},
    "Wiki and skills": {"source": "source", "wiki": "wiki", "skill": "skill", "connection": "connection"},
    "Other clients": {"mcp": "mcp", "grants": "grant revoke grants token"},
    "Upkeep": {
        "diagnostics": "doctor audit report", "lint": "lint", "check": "check", "guard": "guard", "restore": "restore",
        "sync": "sync", "schedule": "schedule", "rebuild": "rebuild",
    },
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
    modules = {module: names.split() for section in SECTIONS.values() for module, names in section.items()}
    for module in [module for module, names in modules.items() if command in names] or modules:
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
    """Memory for coding agents, in a Markdown vault that you own."""
