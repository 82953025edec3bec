"""The user's skills whose descriptions bear on a prompt."""

from aios_hooks import machine
from aios_hooks.errors import AiosError
from aios_hooks.recall.router.by_words import relevant
from aios_hooks.recall.router.topics import Prompt
from aios_hooks.vault.vault import Vault

_MAX_SKILLS = 200
_HEADER_BYTES = 2000
_LEAST_EVIDENCE = 1.0  # a description is written to match widely


def matching_skills(vault: Vault, prompt: Prompt) -> list[tuple[str, str]]:
    """The path and the description of each relevant skill, best first."""
    names = machine.names_in(vault.path("AIOS/Skills"))[:_MAX_SKILLS]
    paths = [f"AIOS/Skills/{name}/SKILL.md" for name in names]
    descriptions = [_description(vault, path) for path in paths]
    texts = [
        f"{name} {text}".replace("\n", " ") if text else "" for name, text in zip(names, descriptions, strict=True)
    ]
    found = [match.place for match in relevant(prompt, texts) if match.evidence >= _LEAST_EVIDENCE]
    return [(paths[at], descriptions[at]) for at in found if vault.is_direct(paths[at])]


def _description(vault: Vault, path: str) -> str:
    """A skill's description, which may be folded over indented lines, as YAML allows."""
    try:
        header = vault.read_start(path, _HEADER_BYTES).partition("\n---")[0]
    except AiosError:
        return ""
    first, *rest = header.partition("\ndescription:")[2].split("\n")
    lines = [first.strip().lstrip(">|+-")]
    for line in rest:
        if line[:1].strip():
            break
        lines.append(line)
    return " ".join(" ".join(lines).split()).strip("\"'")
