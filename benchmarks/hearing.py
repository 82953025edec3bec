"""What `aios wire` alone hears of real Claude Code sessions, and whose words it takes them for. No model is called.

    python -m benchmarks.hearing DATA

DATA is as for `benchmarks.ingest_sessions`. Each label also has `via`: prompt, queued, refusal or answer.
"""

import argparse
import json
import re
import tempfile
import time
from pathlib import Path
from typing import Any

from aios_hooks.formats.digest import parse_turns
from benchmarks.ingest_sessions import RECORDED_HOME, Work, set_up

_FEWEST_WORDS = 5  # a shorter text could be found by chance
_OPENING_WORDS = 12
_RUN_WORDS = 6
Label = dict[str, Any]


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower())


def _spaced(words: list[str]) -> str:
    return f" {' '.join(words)} "


def _runs(texts: list[str]) -> set[str]:
    return {_spaced(words[at : at + _RUN_WORDS]) for words in map(_words, texts) for at in range(len(words) - 5)}


def credited_to_user(work: Work) -> list[str]:
    digests = (path.read_text("utf-8") for path in (work.home / "aios-vault").glob("AIOS/Archive/*/digests/**/*.md"))
    texts = (text for digest in digests for turn in parse_turns(digest) for text in turn.texts("user"))
    return [text.replace(str(work.home), RECORDED_HOME) for text in texts]


def print_heard(credited: list[str], labels: list[Label]) -> None:
    kept = _spaced(_words(" ".join(credited)))
    for via in ("prompt", "queued", "refusal", "answer"):
        typed = [_words(label["text"]) for label in labels if label["via"] == via]
        found = [_spaced(words[:_OPENING_WORDS]) in kept for words in typed if len(words) >= _FEWEST_WORDS]
        print(f"Heard by {via}: {sum(found)} of {len(found)}")


def print_misattributed(credited: list[str], labels: list[Label]) -> None:
    """An entry counts if its opening words are in nothing that the user typed. Slash commands have no labels."""
    typed = _spaced(_words(" ".join(label["text"] for label in labels)))
    openings = {text: _words(text.partition("[…]")[0])[:_RUN_WORDS] for text in credited if text[0] != "/"}
    strangers = [text for text, words in openings.items() if words and _spaced(words) not in typed]
    print(f"Credited to the user, but not typed: {len(strangers)} of {len(credited)}")
    for text in strangers:
        print(f"  {text[:100]}")


def print_junk(work: Work, labels: list[Label]) -> None:
    facts = json.loads(work.aios("facts", "--json").stdout)
    passing, lasting = ([x["text"] for x in labels if x["label"] == name] for name in ("passing", "lasting"))
    only_passing = _runs(passing) - _runs(lasting)
    junk = [fact for fact in facts if fact["source"] == "user" and _runs([fact["text"]]) & only_passing]
    print(f"Facts that quote a passing remark as the user's: {len(junk)} of {len(facts)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data.resolve()
    labels = [json.loads(line) for line in (data / "labels.jsonl").read_bytes().splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        work = Work(Path(folder))
        work.enter()
        started = time.monotonic()
        set_up(work, data, slice(None))
        print(f"{len(work.record['sessions'])} sessions, laid out and wired in {time.monotonic() - started:.0f} s")
        credited = credited_to_user(work)
        print_heard(credited, labels)
        print_misattributed(credited, labels)
        print_junk(work, labels)


if __name__ == "__main__":
    main()
