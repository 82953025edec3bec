"""Package scripts, make targets and their kin: which one a command runs, and whether a manifest defines it."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Runner:
    noun: str
    command: str  # a pattern for the words before a task's name
    manifests: str  # a pattern for the names of the files that define tasks
    defines: Callable[[str, str], bool]  # given a manifest's text and a task's name


@dataclass(frozen=True)
class Task:
    runner: Runner
    name: str
    runs_here: bool  # False after a `cd`, or with a flag that may choose another package


def _is_script(manifest: str, name: str) -> bool:
    try:
        document = json.loads(manifest)
    except ValueError:
        return _is_named(manifest, name)  # Deno allows comments
    tables = [document.get(key) for key in ("scripts", "tasks")] if isinstance(document, dict) else []
    return any(isinstance(table, dict) and name in table for table in tables)


def _is_make_target(makefile: str, name: str) -> bool:
    for targets in re.findall(r"^([^\s#=:][^#=:\n]*):(?!:?=)", makefile, re.MULTILINE):
        for target in targets.split():
            if "$" in target and _is_named(re.sub(r"(?m)^\.PHONY.*", "", makefile), name):
                return True  # its name is computed, perhaps from this word
            if target != "%" and re.fullmatch(re.escape(target).replace("%", ".+"), name):
                return True
    return False


def _is_just_recipe(justfile: str, name: str) -> bool:
    return bool(re.search(rf"^(?:@|alias |mod )?{re.escape(name)}(?![\w-])", justfile, re.MULTILINE))


def _is_taskfile_task(taskfile: str, name: str) -> bool:
    """An included file's tasks are run as `namespace:name`."""
    keys = "|".join(map(re.escape, (name, name.rpartition(":")[2])))
    return bool(re.search(rf"^\s+[\"']?(?:{keys})[\"']?:(?!\w)|aliases:.*\b(?:{keys})\b", taskfile, re.MULTILINE))


def _is_named(manifest: str, name: str) -> bool:
    """For manifests that are programs, or have many forms: a name that is nowhere in one is no task of it."""
    return bool(re.search(rf"(?<![\w-]){re.escape(name.rpartition(':')[2])}(?![\w-])", manifest))


RUNNERS = (
    Runner("script", r"(?:npm|pnpm|yarn|bun|turbo)(?: run| run-script)?", r"package\.json", _is_script),
    Runner("task", r"deno task", r"deno\.jsonc?|package\.json", _is_script),
    Runner("script", r"composer(?: run| run-script)?", r"composer\.json", _is_script),
    Runner("make target", r"g?make", r"(?:GNUm|[Mm])akefile(?:\..+)?|.+\.mk", _is_make_target),
    Runner("recipe", r"just", r"\.?[Jj]ustfile|.+\.just", _is_just_recipe),
    Runner("task", r"task", r"[Tt]askfile.*\.ya?ml", _is_taskfile_task),
    Runner("task", r"poe|(?:hatch|pdm|pixi|rye) run", r"(?:pyproject|hatch|pixi|poe_tasks)\.toml", _is_named),
    Runner("task", r"mise run", r"\.?mise\.toml", _is_named),
    Runner("session", r"nox", r"noxfile\.py", _is_named),
    Runner("environment", r"tox", r"tox\.(?:ini|toml)", _is_named),
    Runner("task", r"rake", r"Rakefile|.+\.rake", _is_named),
)
# These work with no script of that name.
_BUILT_IN = re.compile(r"(?:npm|yarn|bun|composer) (?:install|ci|publish|version|pack|audit)\b|bun (?:test|build)\b")
_PLACE_FLAG = re.compile(r" (?:-[CFfw]|--(?:filter|workspace|prefix|cwd|dir|directory)|workspace)[ =]\S+| -r\b")
_OTHER_FLAG = re.compile(r" -\S+| \w+=\S*")


def tasks_run_by(code: str) -> list[Task]:
    """The tasks that one line of shell runs. The line is only read."""
    tasks = []
    runs_here = True
    for step in re.split(r"&&|\|\||[;|]", code.partition(" #")[0]):
        step = " ".join(step.split())
        if re.match(r"\W*cd ", step):
            runs_here = False
        command = _OTHER_FLAG.sub("", _PLACE_FLAG.sub("", step))
        if command.startswith("#") or _BUILT_IN.search(command):
            continue
        for runner in RUNNERS:
            if found := re.search(rf"(?<![\w/.-])(?:{runner.command}) ([A-Za-z][\w:.-]*)(?:\)|$| )", command):
                tasks.append(Task(runner, found[1], runs_here and not _PLACE_FLAG.search(step)))
    return tasks


def is_manifest(runner: Runner, path: str) -> bool:
    return bool(re.fullmatch(runner.manifests, os.path.basename(path)))
