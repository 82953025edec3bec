"""A year of daily ingests, to show that a project's note stays short and that an ingest stays quick.

    python -m benchmarks.ingest_year [--days N]

Each day has three commits, one with a stated reason, and a scripted model that keeps one fact.
"""

import argparse
import datetime
import json
import time
from unittest import mock

from aios_hooks.formats.note import Note
from aios_hooks.gateway.caller import Caller
from aios_hooks.ingest.engines.call import Answer, Engine
from aios_hooks.ingest.job import run_ingest
from aios_hooks.ingest.queue import aging
from aios_hooks.vault.layout import Project, retired_note
from aios_hooks.vault.vault import Vault
from benchmarks.ingest_vault import queue, scratch_vault
from benchmarks.scratch_home import scratch_home

PROJECT = Project("main", "shop")


def ingest_day(vault: Vault, number: int, day: datetime.date) -> None:
    fact = f"The vendor feed v{number} drops rows when its export runs past midnight."
    entries = [f"commit: {number:05x}{step:02} Work on part{number}, step {step}" for step in range(3)]
    entries += [f"body: Split it because part{number} held a lock for too long.", f"closing: {fact}"]
    queue(vault, PROJECT, str(day), ["\n".join(entries)])
    plan = json.dumps({"operations": [{"op": "append", "kind": "gotcha", "text": fact, "evidence": fact}]})
    with mock.patch.object(aging, "days_since", lambda date: (day - datetime.date.fromisoformat(date)).days):
        report = run_ingest(vault, Caller(), [PROJECT], engine=Engine("scripted", "scripted", lambda _: Answer(plan)))
    if not report.ok:
        raise SystemExit(report.failures[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=365)
    days = parser.parse_args().days
    print("| day | facts | lines | KB | archived facts | CPU ms an ingest |\n|---:|---:|---:|---:|---:|---:|")
    with scratch_home(), scratch_vault() as vault:
        for number in range(1, days + 1):
            started = time.process_time()
            ingest_day(vault, number, datetime.date.today() - datetime.timedelta(days - number))
            spent = (time.process_time() - started) * 1000
            if number in (30, 90, 180, days):
                text, archived = vault.read(PROJECT.note), Note(vault.read(retired_note(PROJECT.note))).facts
                cells = [
                    number,
                    len(Note(text).facts),
                    text.count("\n"),
                    len(text) // 1000,
                    len(archived),
                    round(spent),
                ]
                print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
