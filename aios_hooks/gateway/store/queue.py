"""Taking ingested turns out of a queued digest, to which a hook, holding no lock, may be adding."""

import os
from pathlib import Path

from aios_hooks import machine
from aios_hooks.formats.digest import header_of, parse_turns
from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.text import decode_loosely


def release(path: Path, ingested: set[str]) -> None:
    """Take the `ingested` turns out of the queued digest at `path`.

    Doing so twice is harmless. If the hook puts ingested turns back, the next ingest knows them from the archive.
    The file is first renamed, to a name that is still a queued digest, so no turn can slip in between the read and the
    removal. Newer turns stay under that name: the hook may be about to begin the old one anew.
    """
    session = path.stem.partition("+")[0]
    aside = path.with_name(f"{session}+{short_hash(*sorted(ingested))}.md")
    if aside.exists() and aside != path:  # a writer died here
        _trim(aside, ingested)
    target = path.with_name(f"{session}+{os.urandom(3).hex()}.md") if aside.exists() else aside
    try:
        path.rename(target)
    except FileNotFoundError:
        return
    _trim(target, ingested)


def _trim(path: Path, ingested: set[str]) -> None:
    data = path.read_bytes()
    text = decode_loosely(data)
    if rest := [turn for turn in parse_turns(text) if turn.id not in ingested]:
        machine.write_atomically(str(path), (header_of(text) + "".join(x.render() for x in rest)).encode(), 0o644)
    else:
        path.unlink()
