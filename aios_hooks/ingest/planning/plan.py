"""A model's plan for a batch: its schema, and reading one from whatever the model printed."""

import json
import re
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from aios_hooks.errors import AiosError
from aios_hooks.formats.cues import joined, phrases_of
from aios_hooks.formats.fact import MAX_LENGTH
from aios_hooks.formats.text import one_line, shorten
from aios_hooks.gateway.operations import Kind, bare_id, reasons

MAX_OPERATIONS = 20
_MAX_LENGTH = 256 << 10
_FENCED = re.compile(r"^```\w*[ \t]*\r?\n(.*?)^```", re.MULTILINE | re.DOTALL)
_ONE_WORD_KEYS = ("batch", "op", "kind", "to", "id")
# On the same line; or on the next, where a remark would begin with a space and `#42` does not.
_COMMENT = re.compile(r"[ \t]*#|\s*#[^\s#]")


class PlanError(AiosError):
    def __init__(self, why: list[str]) -> None:
        super().__init__("; ".join(why))
        self.reasons = why


class NoPlanError(PlanError):
    """What came back is not a plan at all, which says more about the engine than about the batch."""


def _as_cues(value: Any) -> str:
    """Cues are a help, so no fault in them is worth another call to a model."""
    parts = value if isinstance(value, list) else [value]
    return joined(phrases_of(";".join(part for part in parts if isinstance(part, str))[: 8 * MAX_LENGTH]))


LenientCues = Annotated[str, BeforeValidator(_as_cues)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


# One flat shape for every operation: small models and strict servers cope badly with unions.
class Step(_Strict):
    op: Literal["append", "correct", "forget"]
    evidence: Annotated[str, Field(max_length=MAX_LENGTH)]
    text: Annotated[str, Field(max_length=MAX_LENGTH)] = ""
    kind: Kind = "fact"
    to: Literal["project", "preferences", "learnings"] = "project"
    id: Annotated[str, AfterValidator(bare_id)] = ""
    anchors: list[str] = Field(default=[], max_length=5)
    under: str = ""
    before: str = ""
    forbid_command: str = ""
    forbid_text: str = ""
    cues: LenientCues = ""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value not in (None, "")}

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.op != "forget" and not any(letter.isalnum() for letter in self.text):
            raise ValueError(f"{self.op} needs a text")
        if self.op != "append" and not self.id:
            raise ValueError(f"{self.op} needs the id of a current fact")
        return self


class Plan(_Strict):
    batch: str = ""
    operations: Annotated[list[Step], Field(max_length=MAX_OPERATIONS)]
    cues: dict[str, str] = Field(default={})  # by id, for facts that were known already

    @field_validator("cues", mode="before")
    @classmethod
    def _by_id(cls, rows: Any) -> dict[str, str]:
        if isinstance(rows, list):
            rows = {str(row.get("id")): row.get("cues") for row in rows if isinstance(row, dict)}
        if not isinstance(rows, dict):
            return {}
        return {bare_id(str(key)): _as_cues(cues) for key, cues in rows.items()}


def plan_schema() -> dict[str, Any]:
    step = Step.model_json_schema()
    # A server that builds a grammar from the schema may fail on a long maxLength. The gate checks it anyway.
    plain = ("type", "enum", "items", "maxItems")
    fields = {name: {key: x[key] for key in plain if key in x} for name, x in step["properties"].items()}
    operation = {"type": "object", "properties": fields, "required": step["required"], "additionalProperties": False}
    operations = {"type": "array", "items": operation, "maxItems": MAX_OPERATIONS}
    text = {"type": "string"}
    row = {"type": "object", "properties": {"id": text, "cues": text}, "required": ["id", "cues"]}
    cues = {"type": "array", "items": {**row, "additionalProperties": False}}
    properties = {"batch": text, "operations": operations, "cues": cues}
    return {"type": "object", "properties": properties, "required": ["operations"], "additionalProperties": False}


def read_documents(text: str) -> list[dict[str, Any]]:
    """The plans in `text`: JSON or YAML, bare or in a code fence. None is checked yet."""
    text = text.partition("</think>")[2] if text.lstrip().startswith("<think>") else text
    if not text.strip():
        raise NoPlanError(["the answer was empty"])
    if len(text) > _MAX_LENGTH:
        raise NoPlanError(["the answer was over the limit of 256 KB"])
    faults: list[str] = []
    for candidate in (text, *_FENCED.findall(text)[-1:], text[max(text.find("{"), 0) : text.rfind("}") + 1]):
        try:
            documents = _load(candidate.strip())
        except (ValueError, OverflowError, RecursionError, yaml.YAMLError) as error:
            faults += _place_of(error) if "operations" in candidate else []
            continue
        if documents and all(isinstance(each, dict) and "operations" in each for each in documents):
            return documents
    why = "the answer was not a plan: it must be one whole JSON or YAML object with `operations`"
    raise NoPlanError([why, *faults[:1]])


def parse_plan(document: dict[str, Any]) -> Plan:
    try:
        return Plan.model_validate(document)
    except ValidationError as error:
        raise PlanError([shorten(one_line(reason), 300) for reason in reasons(error)]) from None


def _load(text: str) -> list[Any]:
    """Claude Code asks the user about any heredoc that holds `{"`, so a slash command sends its plans as YAML."""
    if text.startswith(("{", "[")):
        value = json.loads(text)
        return value if isinstance(value, list) else [value]
    return [each for each in yaml.load_all(text, _Loader) if each]


class _Loader(yaml.BaseLoader):
    """Every scalar stays text. Aliases are refused, since a few lines of them can stand for gigabytes."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.anchors = {}
        node = super().compose_node(parent, index)
        holds_words = isinstance(index, yaml.ScalarNode) and index.value not in _ONE_WORD_KEYS
        if holds_words and isinstance(node, yaml.ScalarNode) and not node.style and _comment_follows(node):
            raise _CutShortError(problem_mark=node.end_mark)
        return node


class _CutShortError(yaml.MarkedYAMLError):
    """YAML takes `#42` in an unquoted text for a comment, and what is left of the text may mean something else."""


def _comment_follows(node: Any) -> bool:
    return bool(_COMMENT.match(node.end_mark.buffer, node.end_mark.pointer))


def _place_of(error: Exception) -> list[str]:
    """Where the answer went wrong, in none of its own words, which have not been screened."""
    if isinstance(error, json.JSONDecodeError):
        return [f"line {error.lineno} is not valid JSON"]
    if isinstance(error, _CutShortError) and error.problem_mark:
        return [f"line {error.problem_mark.line + 1} has a `#`, where YAML would cut the text short: quote the text"]
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return [f"line {error.problem_mark.line + 1} is not plain YAML: quote the text, and indent with spaces"]
    return []
