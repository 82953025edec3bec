"""What every engine is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any

MAX_ANSWER_BYTES = 4 << 20


@dataclass(frozen=True)
class Call:
    """The limits are what is left of the run's."""

    system: str
    brief: str
    schema: dict[str, Any]
    seconds: float
    usd: float
    turns: int
    checkout: str = ""  # of the project that the brief is about, if this machine has one


class Fault(Enum):
    """What a failure is due to."""

    ENGINE = "the engine does not work, and asking again would not help"
    CAP = "time or money ran out"
    BRIEF_TOO_LONG = "the model cannot read so much, or answer at such length"
    DECLINED = "the model will not answer this brief"


@dataclass(frozen=True)
class Answer:
    """With `failure` there is no plan, and `fault` says why. The call may still have cost money."""

    text: str = ""
    failure: str = ""
    fault: Fault = Fault.ENGINE
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0.0


@dataclass(frozen=True)
class Engine:
    """`identity` changes with the model, endpoint or program. The rules engine has nothing to `ask`."""

    name: str
    identity: str = ""
    ask: Callable[[Call], Answer] | None = None


def out_of_time(call: Call) -> Answer:
    return Answer(failure=f"it gave no answer in {call.seconds:.0f} s (ingest.max_seconds)", fault=Fault.CAP)


def number(record: object, key: str) -> float:
    """A figure from an engine's report, which may lack it or hold anything in its place."""
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, int | float) and 0 <= value < 1e12 else 0
