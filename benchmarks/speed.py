"""Every hook as registered and the main commands, as multiples of F and with peak memory. Prints a Markdown table.

    python -m benchmarks.speed                  at each size: many notes, many files, and a long past
    python -m benchmarks.speed --sizes small --only Stop

No command that a guard judges is ever run.
"""

import argparse
import os
import shlex
import tempfile
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import workload
from benchmarks.timing import Case, measure, peak_megabytes
from tests.scratch import AgentSession

_EVERYDAY = {"tool_name": "Bash", "tool_input": {"command": "pytest -x -q tests/ 2>&1 | tail -30"}}
_SIZES = {
    "small": ("1,000 notes", workload.Size()),
    "notes": ("100,000 notes", workload.Size(notes=100_000)),
    "files": ("50,000 files", workload.Size(files=50_000)),
    "past": ("5,000 sessions, 100,000 commits", workload.Size(sessions=5000, commits=100_000)),
}


def hook_cases(session: AgentSession, other_guard: str) -> Iterator[Case]:
    repo = session.repo

    def hook(
        name: str, event: str, expect: str = "", before: Callable[[], object] | None = None, **fields: object
    ) -> Case:
        def prepare() -> str:
            # In a new session nothing has been given yet, which is the most work.
            identity = {} if before and before() is None else {"session_id": str(uuid.uuid4()), "transcript_path": ""}
            return session.payload(event, **identity, **fields)

        return Case(name, ["sh", "-c", session.command(event)], prepare, expect)

    def work() -> None:
        session.say(f"Rework the importer for case {uuid.uuid4().hex[:4]}")
        session.ran("pytest", "Exit code 1\n1 failed", failed=True)
        repo.commit("Rework the importer")

    def new_task() -> None:
        session.hook("UserPromptSubmit", prompt=f"Rename {uuid.uuid4().hex} to {uuid.uuid4().hex}")

    def read(name: str) -> dict[str, object]:
        return {"tool_name": "Read", "tool_input": {"file_path": str(repo.path / name)}}

    yield hook("Guard, read-only command", "PreToolUse", tool_name="Bash", tool_input={"command": "git diff | head"})
    yield hook("Guard and snapshot, a test run", "PreToolUse", **_EVERYDAY)
    if other_guard:
        yield Case(
            "*The other guard, same command*",
            ["sh", "-c", other_guard],
            lambda: session.payload("PreToolUse", **_EVERYDAY),
        )
    yield hook("Guard, Read", "PreToolUse", **read("README.md"))
    repo.write("draft.md", "unsaved\n")
    yield hook(
        "Guard, asks git and stops", "PreToolUse", "deny", tool_name="Bash", tool_input={"command": "git clean -fd"}
    )
    yield hook("PostToolUse", "PostToolUse", **read("README.md"))
    yield hook("PostToolUse, gives facts", "PostToolUse", "ledger01", **read("src/p0/m1.py"))
    yield hook("PostToolUse, a file with a long past", "PostToolUse", **read("src/p0/m60.py"))
    again = read("src/p0/m70.py")
    yield hook("PostToolUse, such a file, nothing to say", "PostToolUse", before=new_task, **again)
    yield hook("PostToolUse, that file again", "PostToolUse", before=lambda: None, **again)
    edit = {"file_path": str(repo.path / workload.DECIDED_FILE), "old_string": "MAX_ATTEMPTS = 7", "new_string": ""}
    yield hook("PostToolUse, gives a precedent", "PostToolUse", "eighth", tool_name="Edit", tool_input=edit)
    yield hook("PostToolUseFailure", "PostToolUseFailure", error="Exit code 1", **_EVERYDAY)
    yield hook("UserPromptSubmit, no memory", "UserPromptSubmit", prompt="run the tests")
    yield hook("UserPromptSubmit, gives a fact", "UserPromptSubmit", "ledger01", prompt=workload.QUESTION)
    yield hook("UserPromptSubmit, gives a precedent", "UserPromptSubmit", "eighth", prompt=workload.BUG_REPORT)
    yield hook("Stop", "Stop", before=work, last_assistant_message="Reworked.")
    yield hook("SessionStart", "SessionStart", "left out", source="startup")
    yield hook("SubagentStart", "SubagentStart", agent_id="a", agent_type="Explore")
    yield hook("SubagentStop", "SubagentStop", agent_id="a", agent_type="Explore", last_assistant_message="Done.")
    yield hook("PreCompact", "PreCompact", before=work)
    yield hook("SessionEnd", "SessionEnd", before=work)
    yield Case("*git status alone*", ["git", "--no-optional-locks", "status", "--porcelain"])


def command_cases(session: AgentSession) -> Iterator[Case]:
    def queue() -> str:
        session.turn(f"Remember that {prose.sentence()}")
        return ""

    prose = workload.Prose()
    for words in ("--help", "status", "context", "facts"):
        yield Case(f"`aios {words}`", ["aios", words])
    yield Case("`aios search`", ["aios", "search", workload.QUESTION], expect="nightly vacuum")
    yield Case("`aios log`", ["aios", "log", "-"], lambda: f"{uuid.uuid4().hex[:6]} {prose.sentence()}", "Recorded")
    yield Case("`aios ingest`", ["aios", "ingest"], queue, "digest")
    yield Case("`aios lint`", ["sh", "-c", "aios lint --json; [ $? -le 1 ]"], expect="[")


def other_search(session: AgentSession, setup: str, search: str) -> Case:
    repo = session.repo
    repo.home.run("sh", "-c", setup.replace("{}", shlex.quote(str(repo.home.path / "copy"))), timeout=3600)
    return Case(
        "*The other search*", ["sh", "-c", search.replace("{}", shlex.quote(workload.QUESTION))], expect="nvoices"
    )


def column(size: workload.Size, options: argparse.Namespace) -> dict[str, str]:
    cells, floors = {}, []
    with tempfile.TemporaryDirectory() as folder:
        session = workload.build(Path(folder), size, options.facts)
        home = session.repo.home
        home.env["PATH"] += os.pathsep + os.environ["PATH"]
        cases = [*hook_cases(session, options.other_guard), *command_cases(session)]
        if options.other_search and size == workload.Size():
            home.run("cp", "-R", home.vault / "AIOS", home.path / "copy")  # it may rewrite the notes that it indexes
            cases.append(other_search(session, *options.other_search))
        for case in cases:
            if options.only in case.name:
                ratio, floor = measure(case, session.repo.path, home.env, options.rounds)
                floors.append(floor)
                cells[case.name] = (
                    f"{ratio:.{int(ratio < 20)}f} F, {peak_megabytes(case, session.repo.path, home.env):.0f} MB"
                )
        if (log := home.path / ".local/state/aios/hooks.log").exists():
            raise SystemExit(f"A hook failed:\n{log.read_text()[-2000:]}")
    return {**cells, "F": f"{sorted(floors)[len(floors) // 2]:.1f} ms"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", nargs="+", choices=_SIZES, default=list(_SIZES))
    parser.add_argument("--facts", type=int, default=1000, help="in the project; 120 or more")
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--only", default="", help="only the rows whose name holds this")
    parser.add_argument("--other-guard", metavar="COMMAND", help="another PreToolUse hook, to time beside ours")
    parser.add_argument(
        "--other-search", nargs=2, metavar=("SETUP", "SEARCH"),
        help="another search tool, timed at the small size: {} is a folder of notes in SETUP, and the query in SEARCH",
    )  # fmt: skip
    options = parser.parse_args()
    columns = {title: column(size, options) for title, size in map(_SIZES.get, options.sizes)}
    print("| | " + " | ".join(columns) + " |\n" + "|---" * (len(columns) + 1) + "|")
    for row in next(iter(columns.values())):
        print(f"| {row} | " + " | ".join(cells.get(row, "") for cells in columns.values()) + " |")


if __name__ == "__main__":
    main()
