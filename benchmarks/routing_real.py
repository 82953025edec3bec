"""Do real prompts, and the work that followed them, get the facts that they need?

`python -m benchmarks.routing_real FILE`. Each line of FILE is a project in JSON: its `repo`, its `facts`, and its
`prompts`. A prompt has its `text`, the `files` and `commands` that followed, and the places of the facts that it
`needs`. Each prompt opens a session that has been given nothing. No command is run.
"""

import argparse
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aios_hooks.capture.given import Given
from aios_hooks.clients.event import Event
from aios_hooks.formats.fact import fact_id
from aios_hooks.guard.steps import steps_of
from aios_hooks.hooks import giving, post_tool, prompt
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault
from benchmarks.ingest_vault import scratch_vault


@dataclass(frozen=True)
class Outcome:
    """Facts, by their places in the project's list."""

    needed: set[int]
    at_prompt: set[int]
    by_the_end: set[int]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    everything = []
    for line in parser.parse_args().file.read_text(encoding="utf-8").splitlines():
        data = json.loads(line)
        found = list(outcomes(data))
        everything += found
        print(f"{data['repo']:<32}{_summary(found)}")
    print(f"{'ALL':<32}{_summary(everything)}")


def outcomes(data: dict[str, Any]) -> Iterator[Outcome]:
    with scratch_vault() as vault:
        project = _set_up(vault, data)
        places = {fact_id(project.note, text): place for place, text in enumerate(data["facts"])}
        for number, asked in enumerate(data["prompts"]):
            session = Event({}).part(client="claude", session=f"session {number}", cwd=project.checkout)
            given = Given(vault, project, session.session)
            prompt.handle(session.part(prompt=asked["text"]), vault, project)
            at_prompt = {places[key] for key in given.keys().intersection(places)}
            _replay_work(session, vault, project, asked)
            yield Outcome(set(asked["needs"]), at_prompt, {places[key] for key in given.keys().intersection(places)})


def _set_up(vault: Vault, data: dict[str, Any]) -> Project:
    project = Project("main", "app", f"{Path(vault.root).parent}/checkout")
    note = Path(vault.path(project.note))
    note.parent.mkdir(parents=True, exist_ok=True)
    note.write_text("".join(f"- {text}\n" for text in data["facts"]), encoding="utf-8")
    # In reverse, so that a name that is both a folder and a file becomes the folder.
    for name in sorted({name for asked in data["prompts"] for name in asked["files"]}, reverse=True):
        path = Path(project.checkout, name)
        if not path.exists() and not re.search(r"^/|\.\.", name):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
    return project


def _replay_work(session: Event, vault: Vault, project: Project, asked: dict[str, Any]) -> None:
    for name in asked["files"]:
        post_tool.handle(session.part(tool="read", paths=(f"{project.checkout}/{name}",)), vault, project)
    for command in asked["commands"]:
        call = session.part(tool="shell", command=command)
        giving.facts_before_command(call, vault, project, steps_of(command, call.cwd))
        post_tool.handle(call, vault, project)


def _summary(found: list[Outcome]) -> str:
    needy = [outcome for outcome in found if outcome.needed]
    others = [outcome for outcome in found if not outcome.needed]
    at_once = sum(bool(outcome.needed & outcome.at_prompt) for outcome in needy)
    by_the_end = sum(bool(outcome.needed & outcome.by_the_end) for outcome in needy)
    needless = sum(bool(outcome.at_prompt) for outcome in others)
    from_work = sum(len(outcome.by_the_end - outcome.at_prompt) for outcome in found) / len(found)
    return (
        f"needed: {at_once} at once and {by_the_end} by the end, of {len(needy)}   "
        f"needless: {needless} of {len(others)}   facts brought by the work: {from_work:.1f} a prompt"
    )


if __name__ == "__main__":
    main()
