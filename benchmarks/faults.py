"""Kill each writing command at every step, and count the kills that the next command does not recover from.

python -m benchmarks.faults [--kills N] [--seed N] [--sample N] [SCENARIO ...]
"""

import argparse
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path
from random import Random

from tests.faults.scenarios import SCENARIOS, Allow, Precedent, Share
from tests.faults.unattended import UNATTENDED


def main() -> int:
    by_name = {scenario.__name__.lower(): scenario for scenario in (*SCENARIOS, Allow, Share, Precedent, *UNATTENDED)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SCENARIO", help=", ".join(by_name))
    parser.add_argument("--kills", type=int, default=1000, help="go on at random steps until this many have died")
    parser.add_argument("--sample", type=int, help="try only this many steps of each scenario")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random = Random(options.seed)
    kills: Counter[str] = Counter()
    failures: Counter[str] = Counter()

    def attempt(name: str, index: int) -> None:
        scenario = scenarios[name]
        kill = scenario.kills[index]
        try:
            kills[name] += scenario.trial(kill, random)
        except AssertionError as error:
            kills[name] += 1
            failures[name] += 1
            place = traceback.extract_tb(error.__traceback__)[-1].line
            print(f"FAILED {name}, {kill}, at {scenario.steps[kill.step]}\n  {place}\n  {error}", flush=True)

    with tempfile.TemporaryDirectory() as folder:
        scenarios = {name: by_name[name](Path(folder, name)) for name in options.names or by_name}
        for name, scenario in scenarios.items():
            every = range(len(scenario.kills))
            for index in random.sample(every, min(options.sample, len(every))) if options.sample else every:
                attempt(name, index)
            print(
                f"{name:12} {len(scenario.steps):4} steps {kills[name]:5} kills {failures[name]:3} failed", flush=True
            )
        while not options.sample and kills.total() < options.kills:
            name = random.choice(list(scenarios))
            attempt(name, random.randrange(len(scenarios[name].kills)))
    print(f"{kills.total()} kills, {failures.total()} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
