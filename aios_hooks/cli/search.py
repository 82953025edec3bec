"""`aios search`, without typer: importing it would take longer than searching 10,000 notes."""

import os
import sys

from aios_hooks.errors import UsageError
from aios_hooks.formats.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEFAULT_LIMIT = 10
_MAX_INPUT_BYTES = 1 << 16


def run_plain(arguments: list[str]) -> bool:
    """Run a plain call. False for any other, such as --help or a mistake, which is left to typer."""
    values = {"-n": str(DEFAULT_LIMIT), "--scope": "", "--project": ""}
    flags = {"--all": False, "--json": False}
    words: list[str] = []
    rest = iter(arguments)
    for argument in rest:
        if argument == "--":
            words += rest
        elif argument in values:
            if (value := next(rest, None)) is None:
                return False
            values[argument] = value
        elif argument in flags:
            flags[argument] = True
        elif argument in ("-h", "--help"):
            return False
        else:
            words.append(argument)
    # Alone, a word such as --force can only be the query. Beside others it may be an option.
    if not words or (len(words) > 1 and any(word.startswith("-") for word in words)):
        return False
    if not (values["-n"].isdecimal() and len(values["-n"]) < 10 and int(values["-n"]) > 0):
        return False
    run(words, int(values["-n"]), flags["--all"], values["--scope"], values["--project"], flags["--json"])
    return True


def run(words: list[str], limit: int, everything: bool, scope: str, project: str, as_json: bool) -> None:
    from aios_hooks.gateway.routing import route
    from aios_hooks.recall.search.passages import search
    from aios_hooks.vault.vault import open_vault

    typed = sys.stdin.buffer.read(_MAX_INPUT_BYTES) if words == ["-"] else os.fsencode(" ".join(words))
    if not (query := typed.decode("utf-8", "replace").strip()):
        raise UsageError("The query is empty. Give some words, as in `aios search pool size`.")
    vault = open_vault()
    place = route(vault, os.getcwd(), scope, project)
    problems: list[str] = []
    passages = search(vault, place, query, limit, everything=everything, in_repo=True, problems=problems)
    if as_json:
        import json

        print(json.dumps(passages, ensure_ascii=False, indent=2))
    else:
        print("\n\n".join(map(_shown, passages)) or f"Nothing in scope {place.scope} matches.")
    sys.stdout.flush()
    for problem in problems:
        print(f"aios: {one_line(problem)}", file=sys.stderr)


def _shown(passage: "dict[str, Any]") -> str:
    lines = passage["text"].split("\n")
    lines += [f"Corrected: {fact['text']}{_provenance(fact)}" for fact in passage.get("corrections", [])]
    lines += [f"Later on this matter: `aios why {later}`" for later in passage.get("later", [])]
    heading = passage["path"] + _provenance(passage)
    if "precedent" in passage:
        heading = f"From a {passage['from']}:"  # `aios why` takes its id, and a commit has no path
    return "\n  ".join(map(one_line, [heading, *lines]))


def _provenance(passage: "dict[str, Any]") -> str:
    if "id" not in passage:
        return ""
    remarks = [passage["id"], passage["kind"], passage["source"], passage.get("said_by", ""), passage["date"]]
    if passage["status"] != "current":
        remarks.append(passage["status"])
    if passage["check"] != "none":
        remarks.append(f"{' '.join(passage['anchors'])}: {passage['check']}")
    return f" ({', '.join(filter(None, remarks))})"
