"""Trying a proposed check on past sessions and on today's code, so that the user knows what accepting it would stop."""

import os
from collections.abc import Iterator
from typing import Any

from aios_hooks.capture.transcript import Transcript, size_of
from aios_hooks.clients.registry import CLIENTS, history, record_reader
from aios_hooks.errors import AiosError
from aios_hooks.formats.digest import parse_turns
from aios_hooks.guard.forbidden.check import Check
from aios_hooks.guard.forbidden.edits import text_of
from aios_hooks.guard.forbidden.patterns import UnusablePatternError, matches_in
from aios_hooks.guard.forbidden.violations import Inspection
from aios_hooks.guard.steps import steps_of
from aios_hooks.redact.redactor import redact
from aios_hooks.repo.git import GitUnavailableError, git
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.project_at import project_at
from aios_hooks.vault.vault import Vault

_MAX_SESSIONS = 50
_MAX_COMMITS = 200
_MAX_BYTES = 50 << 20  # of transcripts, and of code
_MAX_EXAMPLES = 3
_SECONDS = 10.0


class Tally:
    """How often a check matches among `searched` things, with a few examples."""

    def __init__(self, searched: str) -> None:
        self.searched = searched
        self.count = 0
        self.examples: list[str] = []

    def add(self, example: str, count: int = 1) -> None:
        self.count += count
        example = redact(example)[:120]
        if len(self.examples) < _MAX_EXAMPLES and example not in self.examples:
            self.examples.append(example)


def trial(check: Check, vault: Vault, project: Project) -> dict[str, Any]:
    """Under `matches`, a count for each body of evidence that is at hand. `problem` says why there is none."""
    tallies, problem = [], ""
    try:
        if check.command:
            tallies += [_in_sessions(check, vault, project), _in_scripts(check, project.checkout)]
        if check.text:
            tallies += [_in_commits(check, project.checkout), _in_code(check, project.checkout)]
    except (UnusablePatternError, GitUnavailableError) as error:
        problem = str(error)
    return {"matches": [vars(tally) for tally in tallies if tally], "problem": problem}


def _in_sessions(check: Check, vault: Vault, project: Project) -> Tally:
    """A transcript has every command. A digest has few, but outlives it."""
    sessions = list(_transcript_commands(vault, project)) or list(_digest_commands(vault, project))
    tally = Tally(f"{len(sessions)} past session{'s' * (len(sessions) != 1)}")
    for folder, commands in sessions:
        for command in commands:
            if _is_forbidden(command, folder, check, project.checkout):
                tally.add(command)
    return tally


def _transcript_commands(vault: Vault, project: Project) -> Iterator[tuple[str, list[str]]]:
    """The folder and the commands of each of the latest sessions."""
    if not project.checkout:
        return
    found = [(client, session) for client in CLIENTS for session in history(client).past_sessions([project.checkout])]
    found.sort(key=lambda pair: -pair[1].transcript.stat().st_mtime)
    room = _MAX_BYTES
    for client, session in found[:_MAX_SESSIONS]:
        there = project_at(vault, session.folder) if session.folder else None
        if there and there.key == project.key and room > 0:
            room -= size_of(str(session.transcript))
            try:
                items = Transcript(str(session.transcript), record_reader(client)).items()
                yield session.folder, [item[2] for item in items if item[0] == "call"]
            except (AiosError, OSError):
                continue


def _digest_commands(vault: Vault, project: Project) -> Iterator[tuple[str, list[str]]]:
    if not project.name:
        return
    for path in [*digests.archived(vault, project, _MAX_SESSIONS), *digests.queued(vault, project)]:
        turns = parse_turns(vault.read(path))
        entries = [text for turn in turns for label in ("failed", "worked") for text in turn.texts(label)]
        yield project.checkout or "/", [entry.partition(" → ")[0].strip("`") for entry in entries]


def _is_forbidden(command: str, folder: str, check: Check, checkout: str) -> bool:
    program = _program_of(check)
    return program in command and bool(Inspection([check], checkout, steps_of(command, folder), []).violations)


def _program_of(check: Check) -> str:
    """A piece of text that every matching command holds, which spares reading the others."""
    word = check.command.split()[0].strip("'\"").rpartition("/")[2]
    return "" if any(mark in word for mark in "*?[\\") else word


def _in_scripts(check: Check, checkout: str) -> Tally | None:
    """The lines of scripts, recipes and docs that an agent would be stopped from copying."""
    if not (checkout and _program_of(check)):
        return None
    tally = Tally("today's code")
    found = git(checkout, "grep", "-z", "-n", "-I", "-w", "-F", "-e", _program_of(check), timeout=_SECONDS) or ""
    for row in [row for row in found.split("\n") if row.count("\0") == 2][:2000]:
        name, number, line = row.split("\0")
        command = _program_of(check) + line.partition(_program_of(check))[2].partition("`")[0].rstrip("\"', ")
        if _is_forbidden(command[:1000], os.path.dirname(f"{checkout}/{name}"), check, checkout):
            tally.add(f"{name}:{number}")
    return tally


def _in_commits(check: Check, checkout: str) -> Tally | None:
    """Sessions keep no edits, so the lines that commits added stand for them."""
    if not checkout:
        return None
    options = ("-p", "-U0", "--no-merges", "--no-ext-diff", "--no-textconv", "--no-color", "--format=%x00%h %s")
    command = ("--literal-pathspecs", "log", f"-n{_MAX_COMMITS}", *options, "--", check.under or ".")
    log = git(checkout, *command, timeout=_SECONDS)
    commits = [commit.split("\n") for commit in (log or "")[:_MAX_BYTES].split("\0")[1:]]
    tally = Tally(f"{len(commits)} past commit{'s' * (len(commits) != 1)}")
    found = matches_in(check.text, [_changed(lines, sign) for lines in commits for sign in "-+"], _SECONDS)
    for lines, removed, added in zip(commits, found[::2], found[1::2], strict=True):
        if any(count > removed.get(text, 0) for text, count in added.items()):
            tally.add(lines[0])
    return tally


def _changed(diff_lines: list[str], sign: str) -> str:
    return "\n".join(line[1:] for line in diff_lines[1:] if line[:1] == sign and not line.startswith(sign * 3 + " "))


def _in_code(check: Check, checkout: str) -> Tally | None:
    if not checkout:
        return None
    listing = git(checkout, "--literal-pathspecs", "ls-files", "-z", "--", check.under or ".", timeout=_SECONDS) or ""
    texts, room = {}, _MAX_BYTES
    for name in filter(None, listing.split("\0")):
        if room > 0:
            texts[name] = text_of(f"{checkout}/{name}").replace("\r\n", "\n")
            room -= len(texts[name])
    tally = Tally("today's code" if room > 0 else "the first 50 MB of today's code")
    for name, found in zip(texts, matches_in(check.text, list(texts.values()), _SECONDS), strict=True):
        if found:
            tally.add(name, sum(found.values()))
    return tally
