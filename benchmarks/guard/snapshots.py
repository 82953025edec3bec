"""What snapshots cost: each hook's time and memory in four repos, and the store's size after many calls.

    python -m benchmarks.guard.snapshots

Times are CPU time, git's included, as multiples of F, that of `python -I -S -c pass` in the same run.
"""

import argparse
import random
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import FLOOR, Case, peak_megabytes
from tests.scratch import AgentSession, Home, Repo

_WRITING = {"tool_name": "Bash", "tool_input": {"command": "pytest -q"}, "tool_use_id": "1"}
_READING = {"tool_name": "Bash", "tool_input": {"command": "grep -n TODO README.md"}, "tool_use_id": "2"}
_EDITING = {"tool_name": "Edit", "tool_input": {"file_path": "src/0/0.py", "old_string": "a"}, "tool_use_id": "3"}
_EDITED_FILES = 20


def source(chooser: random.Random, lines: int) -> str:
    return "".join(f"value_{chooser.getrandbits(32):x} = compute({chooser.random()})\n" for _ in range(lines))


def make_repo(home: Home, name: str, committed: int, untracked: int = 0, large_bytes: int = 0) -> Repo:
    """A wired repo with 20 modified files of 10 KB."""
    repo, chooser = home.repo(name), random.Random(1)
    for number in range(committed):
        repo.write(f"src/{number // 100}/{number}.py", f"number = {number}\n")
    repo.git("add", "-A")
    repo.git("-c", "gc.auto=0", "commit", "-qm", "Add the source")
    repo.aios("wire", ".")
    for number in range(_EDITED_FILES):
        repo.write(f"src/0/{number}.py", source(chooser, 220))
    for number in range(untracked):
        repo.write(f"data/{number // 100}/{number}.txt", f"row {number}\n")
    with (repo.path / "dump.bin").open("wb") as file:
        file.truncate(large_bytes)
    repo.git("status")  # refreshes the index, as a user's own git soon would
    return repo


def cases(session: AgentSession) -> Iterator[Case]:
    def hook(name: str, event: str, call: dict[str, object], *, after_its_start: bool = False) -> Case:
        def prepare() -> str:
            if after_its_start:
                session.hook("PreToolUse", **call)
            return session.payload(event, **call)

        return Case(name, ["sh", "-c", session.command(event)], prepare)

    yield hook("Before a command that only reads", "PreToolUse", _READING)
    yield hook("Before any other command", "PreToolUse", _WRITING)
    yield hook("After it", "PostToolUse", _WRITING, after_its_start=True)
    yield hook("Before an edit", "PreToolUse", _EDITING)
    yield Case("*git status alone*", ["git", "--no-optional-locks", "status", "--porcelain", "-uall"])


def cpu_seconds(case: Case, repo: Repo) -> float:
    stdin = case.prepare().encode()
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(case.argv, input=stdin, cwd=repo.path, env=repo.home.env, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def column(repo: Repo, rounds: int) -> dict[str, str]:
    session, floor = repo.session(start=False), Case("F", FLOOR)
    floor_seconds = statistics.median(cpu_seconds(floor, repo) for _ in range(rounds))
    first = next(case for case in cases(session) if case.name == "Before any other command")
    cells = {"The first snapshot": f"{cpu_seconds(first, repo) / floor_seconds:.1f} F"}
    for case in cases(session):
        ratios = [cpu_seconds(case, repo) / cpu_seconds(floor, repo) for _ in range(rounds)]
        cells[case.name] = f"{statistics.median(ratios):.1f} F, {peak_megabytes(case, repo.path, repo.home.env):.0f} MB"
    return cells


def store_after(calls: int, home: Home) -> str:
    """Every second call changes one of the 10 KB files."""
    repo, chooser = make_repo(home, "busy", 100), random.Random(2)
    session = repo.session(start=False)
    for number in range(calls):
        call = {**_WRITING, "tool_use_id": str(number)}
        session.hook("PreToolUse", **call)
        if number % 2:
            with (repo.path / f"src/0/{chooser.randrange(_EDITED_FILES)}.py").open("a") as file:
                file.write(source(chooser, 1))
        session.hook("PostToolUse", **call)
    kilobytes = home.run("du", "-sk", home.path / ".local/state/aios/snapshots").stdout.split()[0]
    return f"After {calls:,} calls, the store takes {int(kilobytes) / 1024:.1f} MB of disk."


def new_home(folder: str, name: str) -> Home:
    home = Home(Path(folder, name))
    home.aios("init")
    return home


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--files", type=int, default=50_000, help="in the large repos; 0 leaves them out")
    parser.add_argument("--calls", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    shapes = {"100 files": (100, 0, 0), "With a 1 GB untracked file": (100, 0, 1 << 30)}
    if options.files:
        shapes[f"{options.files:,} files"] = (options.files, 0, 0)
        shapes[f"{options.files:,} untracked files"] = (100, options.files, 0)
    with tempfile.TemporaryDirectory() as folder:
        homes = {name: new_home(folder, str(number)) for number, name in enumerate(shapes)}
        columns = {name: column(make_repo(homes[name], "app", *shapes[name]), options.rounds) for name in shapes}
        print("| | " + " | ".join(columns) + " |\n" + "|---" * (len(columns) + 1) + "|")
        for row in columns["100 files"]:
            print(f"| {row} | " + " | ".join(cells[row] for cells in columns.values()) + " |")
        if options.calls:
            print("\n" + store_after(options.calls, new_home(folder, "busy")))
        for log in Path(folder).glob("*/.local/state/aios/hooks.log"):
            sys.exit(f"A hook failed:\n{log.read_text()[-2000:]}")


if __name__ == "__main__":
    main()
