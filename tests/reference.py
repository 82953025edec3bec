"""The command line as data, for the tests. Run as a module, it rewrites docs/commands.md from `--help`."""

import re
import shlex

import typer.main

from aios_hooks.cli.app import SECTIONS, build_app
from tests.scratch import ROOT

CLI = typer.main.get_command(build_app())
PAGE = ROOT / "docs/commands.md"
_INTRODUCTION = """\
# Command reference

<!-- Generated from --help by `python -m tests.reference`. -->

`aios COMMAND --help` explains each argument. `--json` prints JSON, and `--dry-run` changes nothing. A command marked †
works on the wired repo that you are in; elsewhere, give it `--project NAME` or `--scope NAME`.

`-` in place of a text or a file reads standard input. Put `--` before a word that looks like an option and is not one.

Exit 0 is success, 1 is findings or a refusal, and 2 is misuse. Nothing prompts unless standard input is a terminal.
"""


def leaves(command=CLI, name="aios"):
    """Each public command that can be run, with its full name."""
    if not hasattr(command, "commands"):
        yield name, command
    for word, below in getattr(command, "commands", {}).items():
        if not below.hidden:
            yield from leaves(below, f"{name} {word}")


def page():
    parts = [_INTRODUCTION]
    for title in filter(None, SECTIONS):
        words = " ".join(SECTIONS[title].values()).split()
        entries = [_entry(*leaf) for word in words for leaf in leaves(CLI.commands[word], f"aios {word}")]
        parts.append(f"## {title}\n\n{''.join(entries)}")
    return "\n".join(parts)


def _entry(name, command):
    """A command's usage and first paragraph. The layout of --help is left aside, as it changes with typer's version."""
    params, mark = command.params, ""
    if any(map(_names_a_place, params)):
        params, mark = [param for param in params if not _names_a_place(param)], " †"
    summary = " ".join(command.help.split("\n\n")[0].split())
    return f"- `{' '.join([name, *map(_usage, params)])}`{mark}\\\n  {summary}\n"


def _names_a_place(param):
    return "outside a wired repo" in (param.help or "")


def _usage(param):
    value = "" if getattr(param, "is_flag", False) else param.metavar or param.name.upper()
    if param.opts[0].startswith("-"):
        value = f"{'|'.join([param.opts[0], *param.secondary_opts])} {value}".strip()
    return value if param.required or value.startswith("[") else f"[{value}]"


def calls_in(markdown):
    """In code blocks and code spans, without their heredocs and redirections."""
    parts = markdown.split("```")
    lines = [line.strip() for block in parts[1::2] for line in block.replace("\\\n", " ").splitlines()]
    spans = [" ".join(span.split()) for prose in parts[::2] for span in prose.split("`")[1::2]]
    found = (re.search(r"(?:^|\| )(aios .*?)(?: <|$)", code) for code in lines + spans)
    return [match[1] for match in found if match]


def parse(call):
    """Raises unless the real command line takes it. A command may be named without its arguments."""
    words, command = shlex.split(call, comments=True)[1:], CLI
    while hasattr(command, "commands") and words and not words[0].startswith("-"):
        command = command.commands[words.pop(0)]
        assert not command.hidden
    if words:
        command.make_context("aios", words)


if __name__ == "__main__":
    PAGE.write_text(page())
