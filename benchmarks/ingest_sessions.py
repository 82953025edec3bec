"""Evaluate a model that you drive yourself as the ingest engine, on real Claude Code sessions.

    python -m benchmarks.ingest_sessions brief WORK --data DATA   set up WORK, and print the first brief
    python -m benchmarks.ingest_sessions brief WORK               print the next brief
    python -m benchmarks.ingest_sessions apply WORK PLAN          apply a plan, from a file or - for standard input
    python -m benchmarks.ingest_sessions report WORK --data DATA  what loads, what was held, what should load, tokens

DATA holds `transcripts.jsonl.gz`, with one `{"id", "records"}` a line, and `labels.jsonl`, with the `session`, `text`
and `label` of each typed text. The model should see nothing of DATA but the briefs. WORK becomes a HOME of its own.
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import sys
import time
from collections import Counter
from datetime import datetime
from pathlib import Path
from statistics import mean
from typing import Any

from aios_hooks.background.spawn import aios_argv
from aios_hooks.formats.clock import instant
from aios_hooks.formats.text import estimate_tokens, one_line
from aios_hooks.gateway.caller import Caller
from aios_hooks.ingest.planning.brief import brief_size, build_brief, fitting_batches
from aios_hooks.ingest.planning.plan import PlanError, read_documents
from aios_hooks.ingest.queue.batch import has_words, read_archive
from aios_hooks.ingest.queue.draft import Draft
from aios_hooks.ingest.queue.report import EMPTY
from aios_hooks.vault.vault import open_vault

RECORDED_HOME = "/home/dev"
_DAY = 86400
Session = dict[str, Any]


class Work:
    """A HOME with one wired repo, and a record of the briefs and plans that have passed through it."""

    def __init__(self, folder: Path) -> None:
        self.home = folder.resolve()
        self.repo = self.home / "work/app"
        self._record_path = self.home / "evaluation.json"
        self.record = json.loads(self._record_path.read_text("utf-8")) if self.exists else {}

    @property
    def exists(self) -> bool:
        return self._record_path.exists()

    def save(self) -> None:
        self._record_path.write_text(json.dumps(self.record), "utf-8")

    def enter(self) -> None:
        """Leave the user's own settings, login and vault out of reach of this process and its children."""
        path = os.environ["PATH"]
        os.environ.clear()
        os.environ.update(HOME=str(self.home), PATH=path, LANG="C.UTF-8", GIT_CONFIG_NOSYSTEM="1", AIOS_BACKGROUND="0")

    def aios(self, *args: str, stdin: str = "", check: bool = True) -> subprocess.CompletedProcess[str]:
        argv = [*aios_argv(), *args]
        done = subprocess.run(argv, cwd=self.repo, input=stdin, capture_output=True, encoding="utf-8", check=False)
        if check and done.returncode:
            raise SystemExit(done.stderr)
        return done


def set_up(work: Work, data: Path, part: slice) -> None:
    if work.home.exists() and any(work.home.iterdir()):
        raise SystemExit(f"{work.home} is not empty. Name a new folder.")
    with gzip.open(data / "transcripts.jsonl.gz", "rt", encoding="utf-8") as lines:
        home = json.dumps(str(work.home))[1:-1]
        sessions = [json.loads(line.replace(RECORDED_HOME, home)) for line in lines][part]
    work.repo.mkdir(parents=True)
    (work.home / ".gitconfig").write_text("[user]\nname = Dev\nemail = dev@example.com\n")
    _make_repo(work.repo, sessions)
    _write_transcripts(work, sessions)
    for command in (["init"], ["wire", "."]):
        work.aios(*command)
    work.record = {"sessions": [session["id"] for session in sessions], "briefs": {}, "plans": []}


def _make_repo(repo: Path, sessions: list[Session]) -> None:
    """With an empty stand-in for each file that a tool touched, so that facts can be anchored."""
    named = re.findall(r'"file_path": ("(?:[^"\\]|\\.)*")', json.dumps(sessions))
    for path in sorted({Path(os.path.normpath(json.loads(name))) for name in named}, reverse=True):
        if repo in path.parents and not path.exists() and not re.search(r"/\.git/|/\.claude/settings", str(path)):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("\n")
    for command in (["init", "-qb", "main"], ["add", "-A"], ["commit", "-qm", "Start", "--allow-empty"]):
        subprocess.run(["git", *command], cwd=repo, check=True)


def _write_transcripts(work: Work, sessions: list[Session]) -> None:
    """Where the client keeps them, moved in time to fill at most the 24 days before yesterday."""
    folder = work.home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(work.repo))
    folder.mkdir(parents=True)
    stamps = {record["timestamp"] for session in sessions for record in session["records"]}
    times = {stamp: datetime.fromisoformat(stamp).timestamp() for stamp in stamps}
    last = max(times.values())
    scale = min(1, 24 * _DAY / (last - min(times.values()) or 1))
    yesterday = time.time() - _DAY
    for session in sessions:
        moved = [
            {**record, "timestamp": instant(yesterday - (last - times[record["timestamp"]]) * scale)}
            for record in session["records"]
        ]
        (folder / f"{session['id']}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in moved))


def print_brief(work: Work) -> None:
    brief = work.aios("ingest", "--brief").stdout
    if token := re.search(r'"batch": "(\w+)"', brief):
        work.record["briefs"][token[1]] = estimate_tokens(brief)
    print("All is read." if brief.strip() == EMPTY else brief)


def apply_plan(work: Work, plan: str) -> int:
    done = work.aios("ingest", "--apply", "-", stdin=plan, check=False)
    try:
        operations = sum(len(document["operations"] or []) for document in read_documents(plan))
    except PlanError:
        operations = 0
    outcome = {"refused": bool(done.returncode), "said": done.stdout, "operations": operations}
    work.record["plans"].append({**outcome, "tokens": estimate_tokens(plan)})
    print(done.stdout + done.stderr)
    return done.returncode


def print_report(work: Work, data: Path) -> None:
    facts = json.loads(work.aios("facts", "--json").stdout)
    print(f"# Loaded facts: {len(facts)}")
    for number, fact in enumerate(facts, 1):
        quote = f' (the user said: "{fact["quote"]}")' if fact.get("quote") else ""
        print(f"F{number}. [{fact['kind']}, {fact['source']}] {fact['text']}{quote}")

    plans = work.record["plans"]
    applied = [plan for plan in plans if not plan["refused"]]
    lines = [line.strip() for plan in applied for line in plan["said"].splitlines() if line.startswith("  ")]
    held = [line for line in lines if line.startswith("proposed ")]
    operations = sum(plan["operations"] for plan in applied)
    print(f"\n# Held operations: {len(held)} of {operations} ({len(held) / (operations or 1):.0%})", *held, sep="\n")
    outcomes = Counter(line.split()[0].rstrip(":") for line in lines)
    print(f"Outcomes: {dict(outcomes)}. Plans refused: {len(plans) - len(applied)} of {len(plans)}.")

    labels = map(json.loads, (data / "labels.jsonl").read_text("utf-8").splitlines())
    lasting = [row for row in labels if row["label"] == "lasting" and row["session"] in work.record["sessions"]]
    print(f"\n# Lasting texts: {len(lasting)}")
    for number, row in enumerate(lasting, 1):
        print(f"L{number}. {one_line(row['text'])}")

    sessions, briefs = len(work.record["sessions"]), work.record["briefs"]
    read, written = sum(briefs.values()), sum(plan["tokens"] for plan in plans)
    print(f"\n# Tokens, estimated from characters, over {sessions} sessions and {len(briefs)} briefs")
    print(f"In batches: {read / sessions:,.0f} read and {written / sessions:,.0f} written a session.")
    print(f"With a brief for each session, as under --auto, and all these facts known: {_tokens_singly():,.0f} read.")
    print(f"Still unread: {work.aios('ingest', '--list').stdout.strip()}")


def _tokens_singly() -> float:
    vault = open_vault()
    archive = read_archive(vault, vault.projects()[0])
    size = brief_size(vault, archive)
    draft = Draft(vault, Caller())
    tokens: Counter[str] = Counter()
    for batch in fitting_batches(vault, archive, size, singly=True):
        if has_words(batch.turns):
            tokens[batch.digests[0].session] += estimate_tokens(build_brief(draft, batch, size).text)
    return mean(tokens.values() or [0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=("brief", "apply", "report"))
    parser.add_argument("work", type=Path, metavar="WORK")
    parser.add_argument("plan", nargs="?", default="-", metavar="PLAN")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--sessions", default=":", metavar="FROM:TO", help="set up with only a slice of the sessions")
    options = parser.parse_args()
    work = Work(options.work)
    if not options.data and (options.step == "report" or not work.exists):
        parser.error("this step needs --data")
    work.enter()
    if not work.exists:
        set_up(work, options.data, slice(*(int(end) if end else None for end in options.sessions.split(":"))))
    status = 0
    if options.step == "brief":
        print_brief(work)
    elif options.step == "apply":
        status = apply_plan(work, sys.stdin.read() if options.plan == "-" else Path(options.plan).read_text("utf-8"))
    else:
        print_report(work, options.data)
    work.save()
    return status


if __name__ == "__main__":
    sys.exit(main())
