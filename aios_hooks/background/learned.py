"""What ingest and agents have kept since a project's last start, kept for the start line.

Facts are kept by id, so that their words stand in the vault alone.
"""

from aios_hooks import machine
from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.text import count, one_line, shorten
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SHOWN = 2
_SHOWN_LENGTH = 80


def keep(
    vault: Vault, project: Project, fact_ids: list[str], *, tokens: int = 0, cost: float = 0.0, capped: bool = False
) -> None:
    """`fact_ids` were added, corrected or proposed. `capped` is whether the daily cap left sessions unread."""
    if fact_ids or tokens or cost or capped:
        news = machine.load_state(_path(vault, project))
        news["facts"] = news.get("facts", []) + fact_ids
        news["tokens"] = news.get("tokens", 0) + tokens
        news["cost"] = news.get("cost", 0) + cost
        if capped or tokens or cost:  # only a model's run knows
            news["capped"] = capped
        machine.save_state(_path(vault, project), news)


def tell(vault: Vault, project: Project) -> str:
    """The sentences for the start line, which are given once. Empty when there is no news."""
    news = machine.load_state(_path(vault, project))
    if not news:
        return ""
    machine.remove(_path(vault, project))
    from aios_hooks.vault.facts import read_facts

    new_ids = set(news["facts"])
    every_fact = read_facts(vault, project, everything=True, problems=[])
    facts = [fact for fact in every_fact if fact.id in new_ids]
    learned = sorted((fact for fact in facts if fact.is_current), key=lambda fact: fact.source != "user")
    held = sum(fact.awaits_verdict for fact in facts)
    sentences = []
    if learned:
        from aios_hooks.redact.redactor import redact

        shown = [f'"{shorten(one_line(redact(fact.text)), _SHOWN_LENGTH)}" ({fact.id})' for fact in learned[:_SHOWN]]
        more = "; see `aios facts`" if len(learned) > _SHOWN else ""
        sentences.append(f"Learned {count(len(learned), 'fact')}: {', '.join(shown)}{more}.")
        sentences.append("`aios forget ID` drops one, and `aios undo` takes back the latest change.")
    current = {fact.id for fact in every_fact if fact.is_current}
    for fact in [fact for fact in learned if fact.contradicts in current][:_SHOWN]:
        sentences.append(f"If {fact.id} replaces what it contradicts, run `aios forget {fact.contradicts}`.")
    if held:
        sentences.append(f"{count(held, 'new fact')} to look at in `aios review`.")
    if price := _price(news):
        sentences.append(f"The model's reading cost {price}.")
    if news.get("capped"):
        sentences.append("It reached its daily cap (ingest.daily_usd, daily_calls), and goes on the next day.")
    return " ".join(sentences)


def _price(news: "dict[str, Any]") -> str:
    """Not every engine reports money."""
    if news["cost"]:
        return f"${news['cost']:.2f}" if news["cost"] >= 0.005 else "under a cent"
    return count(news["tokens"], "token") if news["tokens"] else ""


def _path(vault: Vault, project: Project) -> str:
    return f"{vault.state}/ingest/learned/{short_hash(project.key)}"
