"""The facts that a shell command calls for."""

from aios_hooks.guard.steps import only_reads, step_matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.guard.shell.call import Call
    from aios_hooks.recall.places.index import PlaceIndex

# After one of these words, it is the next that says what is run: `npm run lint`, `python -m pytest`.
_RUNNERS = ("run", "exec", "-m", "compose", "dlx")
_MAX_STEPS = 12


def logged_before(index: "PlaceIndex", steps: "list[Call]") -> list[str]:
    """The facts whose `--before` pattern matches one of the steps."""
    patterns = index.command_patterns()
    return [fact_id for pattern, fact_id in patterns if any(step_matches(pattern, step) for step in steps)]


def naming_command(index: "PlaceIndex", steps: "list[Call]") -> dict[str, list[str]]:
    """The facts whose words name one of the steps, by that name. A step that only reads needs no warning."""
    acting = [step for step in steps if step.name and not only_reads(step)]
    by_name = {}
    for step in acting[:_MAX_STEPS]:
        for act in _acts(step):
            by_name[f"before {act}"] = index.preceding(act)
        for phrase in _phrases([step.name, *step.args]):
            by_name[phrase] = index.saying(phrase)
    return {name: ids for name, ids in by_name.items() if ids}


def _acts(step: "Call") -> list[str]:
    """The words that may say what a step does: `push` in `git push`, and `deploy` in `./deploy.sh`."""
    words = [step.name.partition(".")[0], *step.args[:2]]
    return [word.lower() for word in words if word.isalpha() and word not in _RUNNERS]


def _phrases(words: list[str]) -> list[str]:
    """The ways in which a fact may name this command, the most exact first."""
    program = words[0]
    phrases = []
    if len(words) > 1:
        phrases.append(_head(words))
    if "." in program:  # a script, such as deploy.sh
        phrases.append(program)
    else:
        phrases.append(f"`{program}`")
    # What another program runs, as in `uv run pytest`, could be any prose unless the fact marks it as code.
    start = 2 if words[1:2] and words[1] in _RUNNERS else 1
    inner = words[start:]
    if len(inner) > 1:
        phrases.append(f"`{_head(inner)}")
    if inner and start == 2:
        phrases.append(f"`{inner[0]}`")
    return [phrase for phrase in phrases if phrase.isprintable()]


def _head(words: list[str]) -> str:
    """A command's program and subcommand."""
    length = 3 if words[1] in _RUNNERS else 2
    return " ".join(words[:length])
