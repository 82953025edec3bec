"""Which precedents real sessions are given, and how much text that adds. No model is called, and no command is run.

    python -m benchmarks.precedents DATA > given.txt

DATA is as for `benchmarks.ingest_sessions`. The sessions are replayed in order, ten at a time, each with those before
its ten as its past. Each precedent is printed with its prompt and file, for a person or a model to judge.
"""

import argparse
import gzip
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from aios_hooks.clients.claude import dialect
from aios_hooks.clients.event import Event
from aios_hooks.formats.text import one_line, shorten
from aios_hooks.hooks import giving
from aios_hooks.hooks.touched import Touched
from aios_hooks.vault.vault import open_vault
from benchmarks.ingest_sessions import RECORDED_HOME, Session, Work, set_up

_STEP = 10


def _events(session: Session, prompts: dict[str, str], repo: Path) -> Iterator[Event]:
    common = {"session_id": session["id"], "cwd": str(repo)}
    for record in session["records"]:
        if record.get("uuid") in prompts:
            yield dialect.parse({**common, "prompt": prompts[record["uuid"]]})
        content = record.get("message", {}).get("content", [])
        for block in content if isinstance(content, list) else []:
            if block.get("name") in ("Read", "Edit"):
                yield dialect.parse({**common, "tool_name": block["name"], "tool_input": block["input"]})


def replay(session: Session, prompts: dict[str, str], repo: Path) -> int:
    """Print what a session is given, and return its length."""
    vault = open_vault()
    (project,) = vault.projects()
    prompt, characters = "", 0
    for event in _events(session, prompts, repo):
        touched = Touched(event, project)
        if event.prompt:
            prompt = event.prompt
            given = giving.precedent_at_prompt(event, vault, project)
        else:
            given = giving.precedent_at_files(event, vault, project, touched)
        if given:
            print(f"### PROMPT: {shorten(one_line(prompt), 600)}\nFILE: {' '.join(touched.files)}\n{given}\n")
        characters += len(given)
    return characters


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data.resolve()
    lines = gzip.decompress((data / "transcripts.jsonl.gz").read_bytes()).decode().split("\n")[:-1]
    labels = map(json.loads, (data / "labels.jsonl").read_bytes().splitlines())
    prompts = {label["uuid"]: label["text"] for label in labels if label["via"] == "prompt"}
    sizes = []
    for known in range(_STEP, len(lines), _STEP):
        with tempfile.TemporaryDirectory() as folder:
            work = Work(Path(folder))
            work.enter()
            set_up(work, data, slice(known))
            for line in lines[known : known + _STEP]:
                sizes.append(replay(json.loads(line.replace(RECORDED_HOME, str(work.home))), prompts, work.repo))
    print(f"{len(sizes)} sessions were given {mean(sizes):,.0f} characters on average, and {max(sizes):,} at most.")


if __name__ == "__main__":
    main()
