"""Merging a digest, turn by turn."""

from aios_hooks.formats.digest import header_of, parse_turns
from aios_hooks.sync.merge.sequence import changed_one, merge_sets


def merge_digest(base: str, ours: str, theirs: str) -> str:
    """Without the turns that either side took out, as an ingest does. Empty when no turn is left."""
    old, mine, other = ({turn.id: turn for turn in parse_turns(text)} for text in (base, ours, theirs))
    kept = merge_sets(set(old), set(mine), set(other))
    blocks = []
    for turn in sorted({**other, **mine}.values(), key=lambda turn: turn.time):
        if turn.id in kept:
            versions = [side[turn.id].render() if turn.id in side else "" for side in (old, mine, other)]
            blocks.append(changed_one(*versions))
    return header_of(theirs or ours) + "".join(blocks) if blocks else ""
