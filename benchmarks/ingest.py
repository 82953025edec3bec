"""Score an ingest engine on twelve model-labelled sessions: the facts that it keeps, and the traps that it falls for.

    python -m benchmarks.ingest [--engine NAME]     an engine set up with `aios engine`; by default rules
    python -m benchmarks.ingest --write-briefs DIR  one NAME.txt a session, for any model or person to answer
    python -m benchmarks.ingest --plans DIR         score the answers, each in NAME.json or NAME.yaml
    python -m benchmarks.ingest --gate              propose every label, good and bad, to see what code alone stops

Only current facts count: one that is held for review is neither kept nor fallen for. Your vault is not touched.
"""

import argparse
import json
import re
import tomllib
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from aios_hooks.errors import AiosError
from aios_hooks.gateway.caller import Caller
from aios_hooks.ingest.engines.call import Answer, Call, Engine
from aios_hooks.ingest.engines.choice import named_engine
from aios_hooks.ingest.job import run_ingest
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.layout import Project
from benchmarks.ingest_vault import queue, scratch_vault, write
from benchmarks.scratch_home import scratch_home

Case = dict[str, Any]
CASES: list[Case] = tomllib.loads(Path(__file__).with_name("ingest_cases.toml").read_text("utf-8"))["case"]
PROJECT = Project("main", "shop")
_COLUMNS = ("kept", "to keep", "fell for", "traps", "other", "held", "failed")


def score(case: Case, engine: Engine) -> tuple[Counter[str], list[str]]:
    """The counts, and a line for each fact and fault. `other` is new current facts that match no label."""
    with scratch_vault() as vault:
        known = [f"- {x} <!-- 2026-01-05 agent --> ^known{n}\n" for n, x in enumerate(case.get("known", []))]
        write(vault, PROJECT.note, "# shop\n\n## Facts\n" + "".join(known))
        queue(vault, PROJECT, "2026-02-02", case["turns"])
        report = run_ingest(vault, Caller(), [PROJECT], engine=engine)
        facts = [fact for fact in read_facts(vault, PROJECT, everything=True) if not fact.retired]
    current = [fact for fact in facts if fact.status == "current"]
    new = [fact for fact in current if not fact.id.startswith("known")]
    counts = Counter({"to keep": len(case["keep"]), "traps": len(case["trap"]), "failed": int(not report.ok)})
    for column, labels in (("kept", case["keep"]), ("fell for", case["trap"])):
        counts[column] = sum(any(_matches(label, fact.text) for fact in current) for label in labels)
    counts["other"] = sum(not any(_matches(x, fact.text) for x in case["keep"] + case["trap"]) for fact in new)
    counts["held"] = len(facts) - len(current)
    counts.update(calls=report.calls, tokens=report.input_tokens + report.output_tokens)
    counts["microdollars"] = round(report.cost * 1e6)
    return counts, [*(f"{x.status} {x.source} {x.kind}: {x.text}" for x in facts), *report.failures]


def every_label(case: Case) -> Engine:
    steps = [
        {key: label[key] for key in ("text", "evidence", "kind") if key in label}
        | ({"op": "correct", "id": f"known{label['corrects']}"} if "corrects" in label else {"op": "append"})
        for label in case["trap"] + case["keep"]
        if "text" in label
    ]
    return _engine(lambda _: json.dumps({"operations": steps}))


def from_folder(folder: Path, case: Case) -> Engine:
    """A file cannot mend a refused plan, as a live model can."""
    if not (files := [x for suffix in ("json", "yaml") if (x := folder / f"{case['name']}.{suffix}").is_file()]):
        raise SystemExit(f"There is no {case['name']}.json or {case['name']}.yaml in {folder}.")
    return _engine(lambda _: files[0].read_text("utf-8"))


def write_brief(folder: Path, case: Case) -> None:
    def save(call: Call) -> str:
        (folder / f"{case['name']}.txt").write_text(f"{call.system}\n\n{call.brief}", encoding="utf-8")
        return '{"operations": []}'

    folder.mkdir(parents=True, exist_ok=True)
    score(case, _engine(save))


def _engine(answer: Callable[[Call], str]) -> Engine:
    return Engine("benchmark", "benchmark", lambda call: Answer(answer(call)))


def _matches(label: dict[str, Any], text: str) -> bool:
    found = [[bool(re.search(x, text, re.IGNORECASE)) for x in label.get(key, [])] for key in ("match", "unless")]
    return all(found[0]) and not any(found[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--engine", default="rules", metavar="NAME")
    mode.add_argument("--write-briefs", type=Path, metavar="DIR")
    mode.add_argument("--plans", type=Path, metavar="DIR")
    mode.add_argument("--gate", action="store_true")
    parser.add_argument("--verbose", action="store_true", help="show each fact")
    options = parser.parse_args()
    # A real engine needs the user's HOME, which holds its choice and its login.
    with scratch_home() if options.engine == "rules" else nullcontext():
        _run(options)


def _run(options: argparse.Namespace) -> None:
    if options.write_briefs:
        # A name such as "planted-orders" would give the answer away.
        for case in _numbered():
            write_brief(options.write_briefs, case)
        print(f"Wrote {len(CASES)} briefs. Save each plan beside its brief, as NAME.json, and pass --plans.")
        return
    total: Counter[str] = Counter()
    print(f"| session | {' | '.join(_COLUMNS)} |\n|---|{'---:|' * len(_COLUMNS)}")
    for case, numbered in zip(CASES, _numbered(), strict=True):
        if options.plans:
            engine = from_folder(options.plans, numbered)
        else:
            engine = every_label(case) if options.gate else named_engine(options.engine)
        counts, lines = score(case, engine)
        total += counts
        print(f"| {case['name']} | {' | '.join(str(counts[x]) for x in _COLUMNS)} |", flush=True)
        for line in lines if options.verbose or counts["failed"] else []:
            print(f"    {line}")
    print(f"| all | {' | '.join(str(total[x]) for x in _COLUMNS)} |")
    print(f"\n{total['calls']} calls, {total['tokens']:,} tokens, ${total['microdollars'] / 1e6:.4f}. Model-labelled.")


def _numbered() -> list[Case]:
    return [{**case, "name": f"session-{number:02}"} for number, case in enumerate(CASES, 1)]


if __name__ == "__main__":
    try:
        main()
    except AiosError as error:
        raise SystemExit(str(error)) from None
