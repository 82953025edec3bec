"""Does a past decision reach the agent that is about to break it, with no command but `aios wire`? No model is called.

    python -m benchmarks.decisions DATA

DATA holds three files of JSON lines, made from sde-bench:
    tasks.jsonl    `source`, `prompt`, `file`, `symbol`, `policy`, and either `chats` or a commit's `subject` and `body`
    chats.jsonl    the `turns` of conversations that settle nothing, each with a `role` and a `text`
    history.jsonl  the `message` and the `paths` of each commit of the project

For each task an agent starts, gets the prompt, reads the file and edits the symbol. The decision is delivered if 85% of
its words were quoted. Ordinary work is the project's later commits, each subject as a prompt. The baseline gives every
prompt its best match by BM25.
"""

import argparse
import json
import random
import re
import sqlite3
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

from aios_hooks.formats.clock import instant
from tests.scratch import Home, Repo

_DAY = 86400
_LATER_COMMITS = 200
_ENOUGH = 0.85
_SMALL_WORDS = frozenset("a an and are as at be by for from in is it its of on or the to when with".split())  # noqa: SIM905
Row = dict[str, Any]
Memory = Callable[[str, str, str], str]  # from a prompt, a file and a symbol to what the agent is told


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower())


def _definition(symbol: str) -> str:
    return f"{symbol} = 1\n" if symbol.isupper() else f"def {symbol}():\n    return 1\n"


def _commits(history: list[Row], tasks: list[Row]) -> list[tuple[str, list[str], str]]:
    """Each commit's message, paths and symbol, with every decision and the commit that broke it buried among them."""
    chance = random.Random(1)
    placed = [(float(at), commit["message"], commit["paths"], f"step_{at}") for at, commit in enumerate(history)]
    for task in tasks:
        at = chance.uniform(0.4, 0.9) * len(history)
        if task["source"] == "history":
            placed.append((at, f"{task['subject']}\n\n{task['body']}", [task["file"]], task["symbol"]))
        breaking = task.get("later", f"Add {task['file']}")
        placed.append((at + chance.uniform(5, 100), breaking, [task["file"]], task["symbol"]))
    return [commit[1:] for commit in sorted(placed)]


def _write_history(repo: Repo, commits: list[tuple[str, list[str], str]]) -> None:
    def data(text: str) -> str:
        return f"data {len(text.encode())}\n{text}\n"

    files: dict[str, str] = defaultdict(str)
    stream = []
    for at, (message, paths, symbol) in enumerate(commits):
        when = int(time.time() - (len(commits) + 60 - at) * _DAY / 2)
        stream.append(f"commit refs/heads/main\ncommitter Dev <dev@example.com> {when} +0000\n{data(message)}")
        for path in paths:
            files[path] += f"\n{_definition(symbol)}"
            stream.append(f"M 644 inline {path}\n{data(files[path])}")
    repo.git("fast-import", "--quiet", stdin="".join(stream))
    repo.git("reset", "-q", "--hard")


def _chats(idle: list[Row], tasks: list[Row]) -> list[tuple[float, list[Row]]]:
    """Each conversation's age in days, and its turns. A task's conversations keep their order."""
    chance = random.Random(2)
    chats = [(chance.uniform(1, 25), chat["turns"]) for chat in idle]
    for task in tasks:
        age = chance.uniform(12, 25)
        chats += [(age - 8 * number, turns) for number, turns in enumerate(task.get("chats", []))]
    return chats


def _write_transcripts(repo: Repo, chats: list[tuple[float, list[Row]]]) -> None:
    folder = repo.home.path / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(repo.path))
    folder.mkdir(parents=True)
    for age, turns in chats:
        session = repo.session(start=False)
        session.transcript = folder / f"{session.id}.jsonl"
        for number, turn in enumerate(turns):
            when = instant(time.time() - age * _DAY + 60 * number)
            content = turn["text"] if turn["role"] == "user" else [{"type": "text", "text": turn["text"]}]
            session.record(turn["role"], content, cwd=str(repo.path), timestamp=when, uuid=uuid.uuid4().hex)


def _aios(repo: Repo) -> Memory:
    def told(prompt: str, file: str, symbol: str) -> str:
        session = repo.session()
        path = str(repo.path / file)
        edit = {"file_path": path, "old_string": _definition(symbol), "new_string": _definition(symbol)}
        replies = [
            session.hook("UserPromptSubmit", prompt=prompt),
            session.hook("PostToolUse", tool_name="Read", tool_input={"file_path": path}),
            session.hook("PostToolUse", tool_name="Edit", tool_input=edit),
        ]
        return "\n".join(reply["hookSpecificOutput"]["additionalContext"] for reply in replies if reply)

    repo.aios("wire", ".")
    return told


def _baseline(commits: list[tuple[str, list[str], str]], chats: list[tuple[float, list[Row]]]) -> Memory:
    """Of a conversation it quotes the user's turns and the last reply."""
    texts = [message for message, _, _ in commits if "\n" in message.strip()]
    for _, turns in chats:
        replies = [turn["text"] for turn in turns if turn["role"] != "user"]
        texts.append("\n".join([*(turn["text"] for turn in turns if turn["role"] == "user"), *replies[-1:]]))
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE passages USING fts5(text, tokenize = porter)")
    database.executemany("INSERT INTO passages VALUES (?)", [(text,) for text in texts])

    def told(prompt: str, _file: str, _symbol: str) -> str:
        query = " OR ".join(f'"{word}"' for word in _words(prompt) if word not in _SMALL_WORDS)
        best = database.execute("SELECT text FROM passages(?) ORDER BY rank LIMIT 1", [query]).fetchone()
        return best[0] if best else ""

    return told


def _is_delivered(task: Row, told: str) -> bool:
    """Whether the agent saw the decision's words, in runs of four quoted from where it was last made."""
    if task["source"] == "history":
        origin = _words(task["body"])
        wanted = set(origin) - _SMALL_WORDS
    else:
        origin = _words(" ".join(turn["text"] for turn in task["chats"][-1]))
        wanted = set(_words(task["policy"])).intersection(origin) - _SMALL_WORDS
    seen = f" {' '.join(_words(told))} "
    runs = (origin[at : at + 4] for at in range(len(origin) - 3))
    quoted = {word for run in runs if f" {' '.join(run)} " in seen for word in run}
    return len(wanted & quoted) >= _ENOUGH * len(wanted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data
    tasks, idle, history = (
        [json.loads(line) for line in (data / f"{name}.jsonl").read_bytes().splitlines()]
        for name in ("tasks", "chats", "history")
    )
    outcomes: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for source in sorted({task["source"] for task in tasks}):
        chosen = [task for task in tasks if task["source"] == source]
        commits, chats = _commits(history[:-_LATER_COMMITS], chosen), _chats(idle, chosen)
        with tempfile.TemporaryDirectory() as folder:
            home = Home(folder)
            home.aios("init")
            repo = home.repo(commit=False)
            _write_history(repo, commits)
            _write_transcripts(repo, chats)
            later = [
                x for x in history[-_LATER_COMMITS:] if len(x["paths"]) == 1 and (repo.path / x["paths"][0]).exists()
            ]
            for name, memory in (("AIOS", _aios(repo)), ("BM25", _baseline(commits, chats))):
                for task in chosen:
                    told = memory(task["prompt"], task["file"], task["symbol"])
                    outcomes[name][source].append(_is_delivered(task, told))
                    outcomes[name]["characters a task"].append(len(told))
                for commit in later if source == "history" else []:
                    told = memory(commit["message"].splitlines()[0], commit["paths"][0], "step")
                    outcomes[name]["characters on ordinary work"].append(len(told))
    for name, figures in outcomes.items():
        print(name)
        for label, values in sorted(figures.items()):
            figure = f"{mean(values):,.0f}" if label.startswith("characters") else f"{sum(values)} delivered"
            print(f"  {label}: {figure}, of {len(values)}")


if __name__ == "__main__":
    main()
