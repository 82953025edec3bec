"""Checking the user's skills for what clients silently ignore, and counting what each costs."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from aios_hooks import machine
from aios_hooks.errors import AiosError
from aios_hooks.formats.finding import Finding
from aios_hooks.formats.text import (
    byte_order_mark,
    decode_loosely,
    encoding_of,
    estimate_tokens,
    lines_of,
    one_line,
)
from aios_hooks.gateway.notes.frontmatter import Header, field_line, read_header
from aios_hooks.lint.markdown import links_in
from aios_hooks.policy.wall import Wall
from aios_hooks.redact.redactor import find_secrets
from aios_hooks.vault import layout
from aios_hooks.vault.files import files_below, is_note
from aios_hooks.vault.skills import FOLDER, enabled_skills, is_skill_name, skill_file, skill_names
from aios_hooks.vault.vault import MAX_NOTE_BYTES, Vault

# A skill with one of these cannot be enabled: clients would not load it, or should not.
FATAL = ("skill-file", "skill-name", "skill-frontmatter", "skill-description", "skill-secret")
UNWRITTEN = "TODO"
BUILT_IN = (
    "agents", "batch", "clear", "code-review", "compact", "config", "context", "debug", "deep-research", "doctor",
    "exit", "goal", "help", "hooks", "init", "insights", "login", "logout", "loop", "mcp", "memory", "model",
    "permissions", "recap", "resume", "run", "simplify", "skills", "status", "usage", "verify",
)  # fmt: skip
_FIELDS = (
    "name", "description", "license", "compatibility", "metadata", "allowed-tools", "argument-hint", "arguments",
    "disable-model-invocation", "user-invocable", "model", "effort", "context", "agent", "hooks", "paths", "shell",
    "when_to_use", "version",
)  # fmt: skip
_MEANT = {"tools": "allowed-tools"}
_MAX_DESCRIPTION = 1024
_MAX_BODY_TOKENS = 5000
_INJECTED = re.compile(r"!`[^`\n]*\$(ARGUMENTS|\d)")
_BUNDLED = re.compile(r"(?<![\w/.-])(?:references|assets)/[\w./-]*\.\w+")

Fault = tuple[str, int, str]


@dataclass(frozen=True)
class Tokens:
    """Estimates for the three tiers: loaded at every start, on use, and on demand."""

    description: int = 0
    body: int = 0
    files: int = 0


@dataclass(frozen=True)
class SkillReport:
    name: str
    enabled: bool
    description: str
    tokens: Tokens
    findings: list[Finding]


def check_skills(vault: Vault) -> list[SkillReport]:
    """Every skill, also those that are enabled but gone, and notes that lie where a skill's folder should."""
    enabled = enabled_skills(vault)
    loose = [name[:-3] for name in machine.names_in(vault.path(FOLDER)) if is_note(name) and name != "README.md"]
    return [_report(vault, name, name in enabled) for name in sorted({*skill_names(vault), *enabled, *loose})]


def check_skill(vault: Vault, name: str) -> SkillReport:
    return _report(vault, name, name in enabled_skills(vault))


def _report(vault: Vault, name: str, enabled: bool) -> SkillReport:
    path, files = skill_file(name), files_below(vault, f"{FOLDER}/{name}")
    try:
        if path not in files:  # by the listing, since macOS would open skill.md as SKILL.md
            return SkillReport(name, enabled, "", Tokens(), [_misplaced(vault, name, files)])
        text = vault.read(path)
    except AiosError as error:
        return SkillReport(name, enabled, "", Tokens(), [Finding("skill-file", path, 1, str(error))])
    header = read_header(text)
    body = "".join(lines_of(text)[header.end :])
    description = given.strip() if isinstance(given := header.fields.get("description"), str) else ""
    faults = [*_header_faults(name, text, header, description), *_body_faults(vault, name, text, header, body)]
    start = vault.read_bytes(path, 4) or b""
    if byte_order_mark(start) or encoding_of(start) != "utf-8":
        faults.append(("skill-encoding", 1, "Some clients miss its frontmatter. Save it as UTF-8 without a BOM."))
    findings = [Finding(rule, path, line, message) for rule, line, message in faults]
    others = 0
    for each in files:
        content = text if each == path else _text_of(vault, each)
        others += 0 if each == path else estimate_tokens(content)
        for line, kind in find_secrets(content):
            findings.append(Finding("skill-secret", each, line, f"It holds a secret ({kind}). Take it out."))
    listed = header.fields.get("disable-model-invocation") is not True
    tokens = Tokens(estimate_tokens(f"{name}: {description}") if listed else 0, estimate_tokens(body), others)
    return SkillReport(name, enabled, one_line(description), tokens, findings)


def _misplaced(vault: Vault, name: str, files: list[str]) -> Finding:
    near = [path for path in files if path.lower().endswith(("/skill.md", "/skills.md"))]
    near += filter(vault.exists, [f"{FOLDER}/{name}.md"])
    if near:
        return Finding("skill-file", near[0], 1, f"Clients ignore it. It must be exactly {skill_file(name)}.")
    if vault.exists(f"{FOLDER}/{name}"):
        return Finding("skill-file", skill_file(name), 1, "It is missing, so clients ignore the folder. Write it.")
    return Finding("skill-file", layout.MASTER_PROMPT, 1, f"It is enabled but gone. Run `aios skill disable {name}`.")


def _header_faults(name: str, text: str, header: Header, description: str) -> Iterator[Fault]:
    def fault(rule: str, key: str, message: str) -> Fault:
        return rule, field_line(text, key) or 1, message

    fields = header.fields
    if not is_skill_name(name):
        yield "skill-name", 1, "Name its folder with up to 64 lower-case letters, digits and single hyphens."
    elif name in BUILT_IN:
        yield "skill-name", 1, f"It would hide the client's own /{name}. Rename it."
    if header.fault or not header.end:
        yield "skill-frontmatter", header.fault_line, header.fault or "Its first line must open the frontmatter: `---`."
        return
    if str(fields.get("name")) != name:
        yield fault("skill-field", "name", f"Write `name: {name}`: some clients go by the folder, and some by this.")
    if not description or description.startswith(UNWRITTEN):
        yield fault("skill-description", "description", "Write a description: what it does, and when to use it.")
    elif len(description) > _MAX_DESCRIPTION:
        yield fault("skill-description", "description", f"The description is over {_MAX_DESCRIPTION:,} characters.")
    for key in fields:
        if key not in _FIELDS:
            meant = _MEANT.get(key) or next(iter(difflib.get_close_matches(key.lower(), _FIELDS, 1, 0.75)), "")
            fix = f"Write `{meant}`." if meant else "Put it under `metadata`."
            yield fault("skill-field", key, f"Clients ignore `{one_line(key)[:40]}`. {fix}")
        elif key in ("disable-model-invocation", "user-invocable") and not isinstance(fields[key], bool):
            yield fault("skill-field", key, f"`{key}` must be true or false.")


def _body_faults(vault: Vault, name: str, text: str, header: Header, body: str) -> Iterator[Fault]:
    lines = lines_of(text)
    if not body.strip() or f"\n1. {UNWRITTEN}" in body:
        yield "skill-body", header.end + 1, "Its steps are not written yet."
    if (size := estimate_tokens(body)) > _MAX_BODY_TOKENS:
        yield (
            "skill-body",
            header.end + 1,
            f"The body takes about {size:,} tokens. Move detail to files in references/.",
        )
    named = {x.target: x.line for x in links_in(text, header.end) if not x.is_wikilink and x.target}
    for number, line in enumerate(lines, 1):
        if _INJECTED.search(line):
            yield "skill-body", number, "The client pastes arguments into this command unquoted, so they run as shell."
        # A bare path may as well be one in the repo at hand, unless the skill has such a folder.
        paths = _BUNDLED.findall(line)
        named.update({x: number for x in paths if vault.exists(f"{FOLDER}/{name}/{x.partition('/')[0]}")})
    for target, number in named.items():
        if not target.startswith(("/", "$", "~")) and not vault.exists(f"{FOLDER}/{name}/{target}"):
            yield "skill-link", number, f"{one_line(target)[:100]} is not in the skill's folder."
    wall = Wall(vault.scopes)
    if any(wall.crossing(scope.name, text) for scope in vault.scopes):
        yield "skill-wall", 1, "It holds a walled word of one scope, and skills are loaded in every scope. Reword it."


def _text_of(vault: Vault, path: str) -> str:
    """Empty for a file that is not text."""
    try:
        data = vault.read_bytes(path, MAX_NOTE_BYTES) or b""
    except AiosError:
        return ""
    text = decode_loosely(data)
    return "" if "\0" in text else text
