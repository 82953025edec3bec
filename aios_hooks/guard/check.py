"""The verdict on a shell command: each call that it makes goes to the rule families for that program."""

from aios_hooks.guard.families import families_for
from aios_hooks.guard.scene import CannotTellError, Scene
from aios_hooks.guard.shell.call import UNKNOWN, Call
from aios_hooks.guard.shell.expansion import Shell
from aios_hooks.guard.shell.syntax import UnreadableError
from aios_hooks.guard.shell.walk import calls_in
from aios_hooks.guard.time_limit import OutOfTime, TimeLimit
from aios_hooks.guard.verdict import ASK, DENY, Verdict, clipped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.guard.shell.output import Probe

_READING_SECONDS = 0.75
_LISTING_SECONDS = 2.5  # `find` over a large tree is honest work
_MAX_NESTED_SCRIPTS = 8


def check_command(text: str, scene: Scene) -> Verdict | None:
    """The strongest stop that any step of the command earns, or None."""
    verdict = _check_within(_READING_SECONDS, text, scene)
    if not (verdict and verdict.unsure):
        return verdict
    # Only now is it worth working out what `find`, `ls` or `git ls-files` would hand to the step in doubt.
    from aios_hooks.guard.listing import listing

    scene.rewind()
    return _check_within(_LISTING_SECONDS, text, scene, lambda call: listing(call, scene))


def check_script(text: str, shell: Shell, scene: Scene, probe: "Probe | None" = None) -> Verdict | None:
    """The verdict on one script. A rule calls this for a script that it finds in a call, such as a git alias."""
    scene.depth += 1
    try:
        if scene.depth > _MAX_NESTED_SCRIPTS:
            raise UnreadableError("it is nested too deeply")
        calls = calls_in(text, shell, probe)
        scene.calls += calls
        return _strongest_verdict(calls, scene)
    except (UnreadableError, CannotTellError, UnicodeError, RecursionError) as error:
        return _unreadable(error)
    finally:
        scene.depth -= 1


def _check_within(seconds: float, text: str, scene: Scene, probe: "Probe | None" = None) -> Verdict | None:
    try:
        with TimeLimit(seconds):
            return check_script(text, Shell(scene.cwd, dict(scene.env)), scene, probe)
    except OutOfTime:
        return _unreadable("there is too much to look at")


def _strongest_verdict(calls: list[Call], scene: Scene) -> Verdict | None:
    """The first denial; else a question that a closer look may settle; else the first question."""
    strongest = None
    for call in calls:
        scene.seconds_left()
        for verdict in _verdicts_on(call, scene):
            if verdict.decision == DENY:
                return verdict
            if verdict.unsure or not strongest:
                strongest = verdict
    return strongest


def _verdicts_on(call: Call, scene: Scene) -> list[Verdict]:
    """What the built-in rules say of one call, as the user's settings amend it."""
    answers = [_ask_family(family, call, scene) for family in families_for(call)]
    verdicts = [verdict for verdict in answers if verdict]
    if not scene.rules:
        return verdicts
    from aios_hooks.guard.user_rules import apply_rules

    return apply_rules(scene.rules, call.line(), verdicts)


def _ask_family(family: str, call: Call, scene: Scene) -> Verdict | None:
    # Loaded on first use, because a hook pays for each import.
    module = __import__(f"{__package__}.rules.{family}", fromlist=["check"])
    try:
        verdict: Verdict | None = module.check(call, scene)
    except (CannotTellError, OSError) as error:
        reason = f"There is no telling what `{clipped(call.line())}` would destroy: {error}."
        return Verdict(ASK, "unreadable", reason, unsure=UNKNOWN in "".join(call.args))
    return verdict


def _unreadable(why: object) -> Verdict:
    return Verdict(ASK, "unreadable", f"This command cannot be checked: {why}. Split it into simpler ones.")
