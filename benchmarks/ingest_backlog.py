"""Whether the time of one ingest by the rules grows with the number of digests, and no faster.

    python -m benchmarks.ingest_backlog [DIGESTS…]

Each digest has three turns and a commit with a stated reason. One in twenty asks for something to be remembered.
"""

import argparse
import datetime
import os

from aios_hooks.gateway.caller import Caller
from aios_hooks.ingest.job import run_ingest
from aios_hooks.vault.layout import Project
from benchmarks.ingest_vault import queue, scratch_vault
from benchmarks.scratch_home import scratch_home

PROJECT = Project("main", "shop")


def session(number: int) -> list[str]:
    request = f" Remember that vendor{number} throttles its exports." if number % 20 == 0 else ""
    return [
        f"user: Find out why part{number} is slow.{request}\nclosing: It holds a lock while it waits on the network.",
        f"user: Split it, then\ncommit: {number:07x} Split part{number}\nbody: Done because part{number} held a lock.",
        f"user: Now run the tests\nfailed: make test → 1 failed\nworked: make test\nclosing: All {number} pass.",
    ]


def cpu_seconds(digests: int) -> float:
    """Of this process and git together."""
    with scratch_vault() as vault:
        for number in range(digests):
            day = datetime.date.today() - datetime.timedelta(digests - number)
            queue(vault, PROJECT, str(day), session(number))
        before = sum(os.times()[:4])
        report = run_ingest(vault, Caller(), [PROJECT])
        if not report.ok:
            raise SystemExit(report.failures[0])
        return sum(os.times()[:4]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("digests", nargs="*", type=int, default=[500, 2000, 8000], metavar="DIGESTS")
    print("| digests | CPU s | CPU ms a digest |\n|---:|---:|---:|")
    with scratch_home():
        for digests in parser.parse_args().digests:
            seconds = cpu_seconds(digests)
            print(f"| {digests:,} | {seconds:.1f} | {1000 * seconds / digests:.1f} |", flush=True)


if __name__ == "__main__":
    main()
