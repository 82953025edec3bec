"""The user's own rules: `[[guard.rules]]` in aios.toml."""

from aios_hooks.guard.shell.globs import matches
from aios_hooks.guard.verdict import ASK, DENY, Verdict, clipped

PASS = "pass"
BUILT_IN = (
    "files",
    "git-discard",
    "git-history",
    "git-push",
    "system",
    "databases",
    "migrations",
    "containers",
    "kubernetes",
    "clouds",
    "secrets",
    "unreadable",
)
_KEYS = ("command", "rule", "verdict", "reason", "project")


def problem_with(rule: object) -> str | None:
    """Why a rule cannot be used, or None."""
    if not isinstance(rule, dict) or not all(isinstance(value, str) for value in rule.values()):
        return "each rule must be a [[guard.rules]] table of quoted strings"
    if unknown := [key for key in rule if key not in _KEYS]:
        return f"`{unknown[0]}` is not one of {', '.join(_KEYS)}"
    if rule.get("verdict") not in (PASS, ASK, DENY):
        return '`verdict` must be "pass", "ask" or "deny"'
    if not (rule.get("command") or rule.get("rule")):
        return "it needs a `command` pattern or the name of a built-in `rule`"
    if "rule" in rule and rule["rule"] not in BUILT_IN:
        return f"`rule` must be one of {', '.join(BUILT_IN)}"
    return None


def apply_rules(rules: list[dict[str, str]], line: str, verdicts: list[Verdict]) -> list[Verdict]:
    """The verdicts on one call after the user's rules, of which later ones win. None of them reaches the vault's."""
    fixed = [verdict for verdict in verdicts if verdict.rule not in BUILT_IN]
    found = [verdict for verdict in verdicts if verdict.rule in BUILT_IN]
    current = found
    for rule in rules:
        pattern, decision = rule.get("command", "*").replace("\xa0", " ").strip(), rule["verdict"]
        if not (matches(pattern, line) or matches(pattern + " *", line)):
            continue
        if "rule" in rule:
            named = [verdict for verdict in found if verdict.rule == rule["rule"] and decision != PASS]
            current = [verdict for verdict in current if verdict.rule != rule["rule"]]
            current += [Verdict(decision, v.rule, rule.get("reason") or v.reason, v.instead, v.unsure) for v in named]
        else:
            reason = rule.get("reason") or f"`{clipped(line)}` matches the user's rule `{pattern}` in aios.toml."
            current = [] if decision == PASS else [Verdict(decision, "user-rule", reason)]
    return fixed + current
