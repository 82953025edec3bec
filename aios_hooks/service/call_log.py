"""This machine's record of the calls that clients make. It holds none of their words."""

from aios_hooks import machine
from aios_hooks.formats.clock import instant
from aios_hooks.formats.text import one_line


def record(client: str, action: str, subject: str, outcome: str) -> None:
    cells = [one_line(cell) or "-" for cell in (instant(), client, action, subject, outcome)]
    machine.append_log(f"{machine.state_dir()}/calls.log", "\t".join(cells), limit=8 << 20)
