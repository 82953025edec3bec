"""Time each parser on hostile input at two sizes. A growth of 1 is linear; one that is quadratic shows 8.

python -m benchmarks.hostile [BYTES]
"""

import gc
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress

from aios_hooks.capture.transcript import Transcript
from aios_hooks.clients.registry import record_reader
from aios_hooks.errors import AiosError
from aios_hooks.formats.digest import parse_turns
from aios_hooks.formats.fact import Fact
from aios_hooks.formats.note import Note
from aios_hooks.formats.settings import parse_settings
from aios_hooks.formats.splice import add_fact, replace_fact
from aios_hooks.ingest.planning.plan import read_documents
from aios_hooks.setup.wiring.hook_entries import with_entries
from aios_hooks.vault.manifests import read_scopes, require_sound_walls

_PATH = "AIOS/Projects/main/app.md"
_STEP = 8
_RECORDED = "- a <!-- 2026-01-01 user --> ^same\n"


def _note(text: str) -> None:
    Note(text, _PATH)


def _splice(text: str) -> None:
    add_fact(replace_fact(text, _PATH, "same", None), _PATH, Fact("abcd", "New.", "rule"))


def _scopes(text: str) -> None:
    require_sound_walls(read_scopes(text, "x"), text, "x")


def _transcript(text: str) -> None:
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(text)
        file.flush()
        sum(1 for _ in Transcript(file.name, record_reader("claude")).items())


# For each parser, inputs as a start and then parts, each repeated to fill an equal share of the size.
_INPUTS: dict[str, tuple[Callable[[str], object], list[tuple[str, ...]]]] = {
    "note": (
        _note,
        [("", "- a\n"), ("", "<!--\n"), ("", "```a\n"), ("---\n", "a: b\n"), ("- a\n", "  - b\n"), ("- ", "\\<`"),
         ("- ", "\\", "<"), ("## ", "é", "\n- a"), ("", "## a\n"), ("", "a\r\n\r"), ("- <!-- user ", "a=b ", "-->")],
    ),
    "splice": (_splice, [("", _RECORDED), ("", "## Rules\n"), ("", "- a\n  b\n")]),
    "digest": (parse_turns, [("", "## a ^b\n"), ("## a ^b\n", "- user: \\[[\n"), ("## a ^b\n- user: ", "\\%%`")]),
    "manifest": (_scopes, [("", "a\ta\tb\ta\n"), ("a", "\t"), ("a", " "), ("", '#"\n')]),
    "settings": (lambda text: parse_settings(text, "x"), [("", "a."), ("a=", "["), ("", "[[a]]\n"), ("a=", "{a=")]),
    "transcript": (_transcript, [("", "{}\n"), ("", "a"), ("{", "[\n"), ("", '{"a":'), ("", "\n")]),
    "client settings": (lambda text: with_entries(text, "x", "claude"), [('{"a":"', "/*"), ("{", " "), ("", '{"a":')]),
    "plan": (read_documents, [("", "```a\n"), ("", "["), ("a:\n", "- &a [*a]\n"), ("", "a: b\n"), ("", "- ")]),
}  # fmt: skip


def _seconds(parse: Callable[[str], object], parts: tuple[str, ...], size: int) -> float:
    text = parts[0] + "".join(part * (size // len(parts[1:]) // len(part.encode())) for part in parts[1:])
    gc.collect()
    started = time.process_time()
    with suppress(AiosError):
        parse(text)
    return time.process_time() - started


def main() -> None:
    size = int(sys.argv[1]) if sys.argv[1:] else 10 << 20
    print(f"{'parser':16}{'worst growth':>13}{'slowest, CPU s':>16}  on")
    for name, (parse, inputs) in _INPUTS.items():
        times = {parts: [_seconds(parse, parts, each) for each in (size // _STEP, size)] for parts in inputs}
        growth = max(large / max(small, 0.002) / _STEP for small, large in times.values())
        slowest = max(times, key=lambda parts: times[parts][1])
        print(f"{name:16}{growth:13.1f}{times[slowest][1]:16.2f}  {slowest}", flush=True)


if __name__ == "__main__":
    main()
