"""The typed operations by which durable memory changes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeVar, get_args

from aios_hooks.errors import UsageError
from aios_hooks.formats.fact import MAX_LENGTH
from aios_hooks.redact.redactor import redact
from aios_hooks.vault.vault import MAX_NOTE_BYTES

if TYPE_CHECKING:
    from pydantic import ValidationError

Kind = Literal["rule", "decision", "gotcha", "fact", "todo"]
Source = Literal["user", "agent", "git", "import"]
Target = Literal[
    "project", "identity", "style", "priorities", "domain", "preferences",
    "learnings", "corrections", "decisions", "backlog",
]  # fmt: skip


_MAX_ANCHORS = 5
_MAX_LENGTHS = {
    "cues": 20_000,  # those that do not fit in a row are left out
    "under": 500, "before": 500, "forbid_command": 500, "forbid_text": 500, "title": 120,
}  # fmt: skip
_CHOICES = {"kind": get_args(Kind), "to": get_args(Target)}


class _Checked:
    """Its values are checked when it is made. Their types are checked by `validated`, for data from outside.

    These are dataclasses, since importing pydantic would add half to the time of `aios log`.
    """

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            if name in _CHOICES and value not in _CHOICES[name]:
                *others, last = map(repr, _CHOICES[name])
                raise UsageError(f"{name}: Input should be {', '.join(others)} or {last}.")  # as `validated` says it
            if name in _MAX_LENGTHS and len(value) > _MAX_LENGTHS[name]:
                raise UsageError(f"{name}: it is at most {_MAX_LENGTHS[name]:,} characters.")
            if name == "anchors" and len(value) > _MAX_ANCHORS:
                raise UsageError(f"anchors: a fact has at most {_MAX_ANCHORS}.")
            if name == "id":
                object.__setattr__(self, name, bare_id(value))
            if name == "text" and not isinstance(self, Create):
                object.__setattr__(self, name, _statement(value))


def bare_id(typed: str) -> str:
    """A fact's id, which may have been copied from a note with its `^`."""
    return typed.strip().removeprefix("^")


def _statement(text: str) -> str:
    if len(text := text.strip()) > MAX_LENGTH:
        raise UsageError(f"text: a fact is at most {MAX_LENGTH:,} characters, and this has {len(text):,}. Split it.")
    if not text:
        raise UsageError("text: it is empty.")
    return text


@dataclass(frozen=True, kw_only=True)
class Conditions(_Checked):
    """Where and when a fact applies, and what a rule forbids. Each may be left empty."""

    under: str = ""
    before: str = ""
    forbid_command: str = ""
    forbid_text: str = ""

    @property
    def has_check(self) -> bool:
        return bool(self.forbid_command or self.forbid_text)

    @property
    def has_conditions(self) -> bool:
        return bool(self.under or self.before or self.has_check)


@dataclass(frozen=True, kw_only=True)
class Append(Conditions):
    """Add a fact. Each anchor is the PATH or PATH:SYMBOL of code that it speaks of."""

    op: Literal["append"] = "append"
    text: str
    kind: Kind = "fact"
    to: Target = "project"
    anchors: list[str] = field(default_factory=list)
    cues: str = ""


@dataclass(frozen=True, kw_only=True)
class Correct(Conditions):
    """Supersede a fact."""

    op: Literal["correct"] = "correct"
    id: str
    text: str
    anchors: list[str] = field(default_factory=list)
    cues: str = ""


@dataclass(frozen=True, kw_only=True)
class Forget(_Checked):
    """Retract a fact."""

    op: Literal["forget"] = "forget"
    id: str


@dataclass(frozen=True, kw_only=True)
class Create(_Checked):
    """Add a note. It never replaces one."""

    op: Literal["create"] = "create"
    title: str
    text: str

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, value in (("title", self.title), ("text", self.text.strip())):
            if not value:
                raise UsageError(f"{name}: it is empty.")
        if len(self.text) > MAX_NOTE_BYTES:
            raise UsageError("text: it is over the limit of 10 MB.")


@dataclass(frozen=True, kw_only=True)
class Cue(_Checked):
    """Give cues to a fact that has none."""

    id: str
    cues: str


Operation = Append | Correct | Forget | Create


@dataclass(frozen=True)
class Provenance:
    """Decided by code, never by whoever wrote the operation."""

    source: Source = "agent"
    evidence: str = ""
    date: str = ""  # today if empty
    by_model: bool = False
    revive: bool = False  # whether words that were corrected or forgotten may come back
    doubt: str = ""  # why it must wait for review, whatever its kind
    turn: str = ""  # where an ingest found it
    quote: str = ""  # the user's verified words, when the text is a model's wording of them
    origin: str = ""  # the file of a client's own memory that the fact follows

    @property
    def is_firmly_the_users(self) -> bool:
        return self.source == "user" and not self.doubt

    @property
    def is_only_a_models(self) -> bool:
        """Whether a model sent it with no word from the user behind it."""
        return self.by_model and self.source != "user"


_SAID = {
    "added": "Recorded {id} in {path}.",
    "unchanged": "Nothing to change: see {id} in {path}.",
    "proposed": "Proposed {id}. It is not loaded until the user accepts it with `aios review`.",
    "corrected": "Corrected: the fact is now {id} in {path}.",
    "forgotten": "Forgot {id}.",
    "queued": "Kept. The vault is read-only here, so AIOS's hook records it when this command ends.",
    "sent": "Nothing can be written here, so AIOS's hook reads the ticket in this output, and then confirms. "
    "If no confirmation follows, nothing was recorded.",
}


@dataclass(frozen=True)
class Outcome:
    """`retired` means that nothing was written, because the words were corrected or forgotten before.

    `queued` and `sent` mean that the change was handed to the hooks from inside a sandbox, and has no id yet.
    """

    result: Literal["added", "proposed", "unchanged", "corrected", "forgotten", "created", "retired", "queued", "sent"]
    id: str
    path: str
    similar: str = ""  # a current fact that the new one resembles, and may be meant to correct
    reason: str = ""  # why the fact waits for review, or why its check does

    def said(self) -> str:
        """The outcome in words, for whoever asked for the change."""
        said = _SAID[self.result].format(id=self.id, path=self.path)
        if self.reason:
            said += f"\nHeld: {self.reason}."
        if self.similar:
            said += f"\nIt resembles {self.similar}. If that one no longer holds: aios forget {self.similar}"
        return said


Model = TypeVar("Model")


def validated(model: type[Model], data: Mapping[str, Any]) -> Model:
    """The model made of data whose keys and types are not known to be right."""
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(model).validate_python(data)
    except ValidationError as error:
        raise UsageError("; ".join(reasons(error)) + ".") from None


def reasons(error: "ValidationError") -> list[str]:
    """Without the input, which may be long or secret."""
    found = [(".".join(map(str, each["loc"])), each["msg"].removeprefix("Value error, ")) for each in error.errors()]
    return [redact(f"{where}: {what}" if where else what) for where, what in found[:20]]
