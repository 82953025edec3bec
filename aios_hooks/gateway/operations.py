"""The typed operations by which durable memory changes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from aios_hooks.errors import UsageError
from aios_hooks.formats.fact import MAX_LENGTH
from aios_hooks.redact.redactor import redact

Kind = Literal["rule", "decision", "gotcha", "fact", "todo"]
Source = Literal["user", "agent", "git", "import"]
Target = Literal[
    "project", "identity", "style", "priorities", "domain", "preferences",
    "learnings", "corrections", "decisions", "backlog",
]  # fmt: skip


def _statement(text: str) -> str:
    if len(text := text.strip()) > MAX_LENGTH:
        raise ValueError(f"a fact is at most {MAX_LENGTH:,} characters, and this has {len(text):,}. Split it")
    if not text:
        raise ValueError("it is empty")
    return text


Statement = Annotated[str, AfterValidator(_statement)]
FactId = Annotated[str, AfterValidator(lambda value: value.strip().removeprefix("^"))]
Anchors = Annotated[list[str], Field(max_length=5, description="PATH or PATH:SYMBOL of the code it speaks of")]
Cues = Annotated[str, Field(max_length=20_000)]  # those that do not fit in a row are left out


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


Condition = Annotated[str, Field(max_length=500)]


class Conditions(Strict):
    """Where and when a fact applies, and what a rule forbids. Each may be left empty."""

    under: Condition = ""
    before: Condition = ""
    forbid_command: Condition = ""
    forbid_text: Condition = ""

    @property
    def has_check(self) -> bool:
        return bool(self.forbid_command or self.forbid_text)

    @property
    def has_conditions(self) -> bool:
        return bool(self.under or self.before or self.has_check)


class Append(Conditions):
    """Add a fact."""

    op: Literal["append"] = "append"
    text: Statement
    kind: Kind = "fact"
    to: Target = "project"
    anchors: Anchors = []
    cues: Cues = ""


class Correct(Conditions):
    """Supersede a fact."""

    op: Literal["correct"] = "correct"
    id: FactId
    text: Statement
    anchors: Anchors = []
    cues: Cues = ""


class Forget(Strict):
    """Retract a fact."""

    op: Literal["forget"] = "forget"
    id: FactId


class Create(Strict):
    """Add a note. It never replaces one."""

    op: Literal["create"] = "create"
    area: Literal["Wiki", "References", "Sources"] = "Wiki"
    title: Annotated[str, Field(min_length=1, max_length=120)]
    text: Annotated[str, Field(min_length=1, max_length=10 << 20)]
    summary: Annotated[str, Field(max_length=300)] = ""


class Cue(Strict):
    """Give cues to a fact that has none."""

    id: FactId
    cues: Cues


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

    def said(self) -> str:
        """The outcome in words, for whoever asked for the change."""
        said = _SAID[self.result].format(id=self.id, path=self.path)
        if self.similar:
            said += f"\nIt resembles {self.similar}. If that one no longer holds: aios forget {self.similar}"
        return said


Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], data: Mapping[str, Any]) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise UsageError("; ".join(reasons(error)) + ".") from None


def reasons(error: ValidationError) -> list[str]:
    """Without the input, which may be long or secret."""
    found = [(".".join(map(str, each["loc"])), each["msg"].removeprefix("Value error, ")) for each in error.errors()]
    return [redact(f"{where}: {what}" if where else what) for where, what in found[:20]]
