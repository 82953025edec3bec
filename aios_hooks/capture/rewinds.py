"""Taking back turns that are in a queued digest already, when the user rewinds the conversation past them."""

from aios_hooks import machine
from aios_hooks.capture.conversation import Conversation, first_rewound
from aios_hooks.capture.session import Session
from aios_hooks.formats.digest import header_of, parse_turns
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_REMEMBERED_PROMPTS = 100
# A rewind takes back what was said. What git shows has happened all the same.
_FROM_GIT = ("commit", "body", "changed", "new")


def note_prompts(session: Session, conversation: Conversation, turn_id: str) -> None:
    """Remember where this reading's prompts stand, and which turn holds them."""
    prompts = session.state.get("prompts", [])
    for exchange in conversation.exchanges[1:]:
        prompts.append((exchange.place, turn_id))
    session.state["prompts"] = prompts[-_REMEMBERED_PROMPTS:]


def take_back(vault: Vault, project: Project, session: Session, conversation: Conversation) -> None:
    prompts: list[tuple[str, str]] = session.state.get("prompts", [])
    withdrawn: set[str] = set()
    for rewind in conversation.rewinds:
        first = first_rewound([place for place, _ in prompts], rewind)
        if first is not None:
            withdrawn.update(turn_id for _, turn_id in prompts[first:])
            del prompts[first:]
    withdrawn -= {"", *(turn_id for _, turn_id in prompts)}
    if not withdrawn:
        return
    path = digests.queue_path(vault, project, session.state["digest"])
    text = vault.read(path)
    turns = parse_turns(text)
    for turn in turns:
        if turn.id in withdrawn:
            turn.entries = [(label, entry) for label, entry in turn.entries if label in _FROM_GIT]
    if standing := "".join(turn.render() for turn in turns if turn.entries):
        machine.write_atomically(vault.path(path), (header_of(text) + standing).encode(), 0o644)
    else:
        machine.remove(vault.path(path))
