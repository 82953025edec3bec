"""What a user is told before and after saying yes to a model that reads each session by itself."""

import shutil
from typing import NamedTuple

from aios_hooks.errors import AiosError
from aios_hooks.formats.settings import DEFAULTS
from aios_hooks.ingest.engines import choice
from aios_hooks.vault.vault import open_vault


class Offer(NamedTuple):
    engine: str
    explanation: str


def offer() -> Offer | None:
    """The engine chosen earlier, else an installed client's. None once the user has answered, or with no engine."""
    chosen = choice.load_choice()
    if chosen.auto is not None:
        return None
    if chosen.engine != "rules":
        engine, reader = chosen.engine, f"your {chosen.engine} engine"
    elif engine := next(filter(shutil.which, choice.CLIENT_ENGINES), ""):
        reader = f"{choice.CLIENT_ENGINES[engine][0]}, on the login that you already have"
    else:
        return None
    return Offer(
        engine,
        'For free, AIOS keeps what you state outright, as in "remember that…". It can also keep your corrections and\n'
        f"decisions, by giving a redacted digest of each session to {reader}.\n"
        "That takes about 5,000 tokens a session: 2 or 3 cents at API prices, or a little of a subscription's usage.\n"
        f"It stops for the day at {_daily_cap()}. Up to half of that goes on the last 30 days' sessions, until they "
        "are read.",
    )


def describe_auto(chosen: choice.Choice) -> list[str]:
    if chosen.engine == "rules":
        return []
    if chosen.auto:
        return [
            f"It reads each session by itself, and stops for the day at {_daily_cap()}. "
            "`aios engine --no-auto` switches that off."
        ]
    return [f"It runs only when you ask. With `aios engine {chosen.engine} --auto` it reads each session by itself."]


def _daily_cap() -> str:
    keys = ("ingest.daily_usd", "ingest.daily_calls")
    try:
        usd, calls = map(open_vault().setting, keys)
    except AiosError:  # an engine may be chosen before there is a vault
        usd, calls = (DEFAULTS[key] for key in keys)
    return f"${usd:.2f} or {calls} model calls"
