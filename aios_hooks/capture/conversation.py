"""From a transcript's items to exchanges: a prompt, what was done about it, and the reply."""

import os

from aios_hooks.capture import excerpts, typed
from aios_hooks.capture.commands import COMMAND_LENGTH, Commands
from aios_hooks.formats.hashing import short_hash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from aios_hooks.capture.transcript import Item
    from aios_hooks.policy.screen import Screen

# What kind of prompt an exchange has, which decides whether its reply is news.
REQUEST, GO_AHEAD, COURTESY, OUR_COMMAND = "request", "go-ahead", "courtesy", "our command"
_SHORTEST_NEWS = {REQUEST: 1, GO_AHEAD: 30, COURTESY: 300}
_SIGN_OFF_LENGTH = 80
_MAX_FAILURES = 5
_MAX_FILES = 40
_MAX_REMEMBERED = 20


class Exchange:
    def __init__(self, kind: str, place: str = "", time: str = "", branch: str = "") -> None:
        self.kind, self.time, self.branch = kind, time, branch
        self.place = place  # the client's name for where it begins, which a rewind goes back to
        self.filler = ""  # the prompt, if it is worth keeping only for what came of it
        self.entries: list[tuple[str, str]] = []
        self.edits: list[tuple[str, str]] = []  # a call's id, and a file
        self.reply = ""
        self.finding = ""  # the last long message before the reply


class Conversation:
    """Takes items in order. `carried` is what one reading of a live transcript must leave for the next."""

    def __init__(self, screen: "Screen", checkout: str, carried: "dict[str, Any]") -> None:
        self.exchanges = [Exchange(carried.get("prompt_kind", GO_AHEAD))]
        self.rewinds: list[Item] = []  # those that reach back before this reading
        self._screen, self._checkout, self._carried = screen, checkout, carried
        self._commands = Commands(screen, carried.setdefault("failures", []))
        self._calls: dict[str, str] = dict(carried.get("running", {}))  # commands with no result yet, by call
        self._queue: list[tuple[str, Exchange, list[tuple[str, str]]]] = []
        self._branch = self._last_prompt = ""

    def take(self, item: "Item", time: str = "") -> None:
        kind, name, text = item
        if kind == "user":
            self._begin(name, text, time)
        elif kind in ("aside", "queued", "unqueued", "question", "choice"):
            self._hear_mid_turn(kind, name, text)
        elif kind == "assistant":
            self._hear_agent(text)
        elif kind == "branch":
            self._branch = text
        elif kind == "rewind":
            self._rewind(item)
        else:
            self._follow_call(kind, name, text)
        self.exchanges[-1].time = self.exchanges[-1].time or time

    def finish(self) -> list[Exchange]:
        """The exchanges that hold anything, each with all of its entries."""
        for exchange in self.exchanges:
            exchange.branch = excerpts.excerpt(self._screen, exchange.branch, 100)
            exchange.entries += self._edited(exchange)
            exchange.entries += self._closing(exchange)
            if exchange.entries and exchange.filler:
                exchange.entries.insert(0, ("user", exchange.filler))
        self._carried["prompt_kind"] = self.exchanges[-1].kind
        running = list(self._calls.items())[-_MAX_FAILURES:]
        self._carried["running"] = {
            call: excerpts.excerpt(self._screen, text, COMMAND_LENGTH) for call, text in running
        }
        return [exchange for exchange in self.exchanges if exchange.entries]

    def _begin(self, place: str, prompt: str, time: str) -> None:
        if prompt == self._last_prompt:  # a client may record one prompt in two forms
            return
        self._last_prompt = prompt
        self._unqueue([waiting for waiting in self._queue if waiting[0] == prompt])
        exchange = Exchange(_kind_of(prompt), place, time, self._branch)
        self.exchanges.append(exchange)
        if exchange.kind == GO_AHEAD:
            exchange.filler = excerpts.excerpt(self._screen, prompt, 60)
        elif exchange.kind == REQUEST and not self._was_heard(prompt):
            exchange.entries += excerpts.user_entries(self._screen, prompt)

    def _hear_mid_turn(self, kind: str, name: str, text: str) -> None:
        exchange = self.exchanges[-1]
        if kind == "question":
            exchange.entries.append(("asked", excerpts.excerpt(self._screen, text, 300)))
        elif kind == "choice":
            exchange.entries.append(("chose", excerpts.excerpt(self._screen, text, 300)))
        elif kind == "queued":
            self._queue.append((text, exchange, self._add_aside(text)))
        elif kind == "aside":
            self._add_aside(text)
        elif name == "delivered":
            del self._queue[:1]
        elif name == "all":
            self._unqueue(self._queue[:])
        else:
            self._unqueue([waiting for waiting in self._queue if text in ("", waiting[0])][:1])

    def _add_aside(self, text: str) -> list[tuple[str, str]]:
        if _kind_of(text) != REQUEST or self._was_heard(text):
            return []
        self._carried["asides"] = [*self._carried.get("asides", []), short_hash(text)][-_MAX_REMEMBERED:]
        entries = excerpts.user_entries(self._screen, text)
        self.exchanges[-1].entries += entries
        self.exchanges[-1].kind = REQUEST
        return entries

    def _was_heard(self, text: str) -> bool:
        """What is typed mid-turn may be recorded again, when it is delivered or becomes a prompt."""
        return short_hash(text) in self._carried.get("asides", [])

    def _unqueue(self, leaving: "list[tuple[str, Exchange, list[tuple[str, str]]]]") -> None:
        """Take back queued messages that were withdrawn, or that get a record of their own."""
        for text, exchange, entries in leaving:
            self._queue.remove((text, exchange, entries))
            if entries:
                exchange.entries = [entry for entry in exchange.entries if entry not in entries]
                self._carried["asides"] = [heard for heard in self._carried["asides"] if heard != short_hash(text)]

    def _hear_agent(self, text: str) -> None:
        exchange = self.exchanges[-1]
        exchange.branch = self._branch  # as for a live turn, it is the one on which the work ended
        self._last_prompt = ""
        if text.strip() == exchange.reply:
            return
        if len(exchange.reply) > 3 * _SIGN_OFF_LENGTH:
            exchange.finding = exchange.reply
        exchange.reply = text.strip()

    def _follow_call(self, kind: str, call: str, text: str) -> None:
        exchange = self.exchanges[-1]
        if kind == "call":
            self._calls[call] = text.strip()
            return
        if kind == "edit":
            exchange.edits.append((call, text))
            return
        command = self._calls.pop(call, "")
        files = [path for edit, path in exchange.edits if edit == call]
        if kind != "succeeded":
            exchange.edits = [(edit, path) for edit, path in exchange.edits if edit != call]
        if kind == "refused":
            if what := command or ", ".join(filter(None, map(self._in_checkout, files))):
                exchange.entries.append(("refused", excerpts.excerpt(self._screen, what, COMMAND_LENGTH)))
        elif command and kind != "stopped" and "AIOS guard" not in text[:300]:
            self._add_outcome(self._commands.outcome(command, text, failed=kind == "failed"))

    def _add_outcome(self, entry: tuple[str, str] | None) -> None:
        entries = self.exchanges[-1].entries
        if not entry or entry in entries[-_MAX_FAILURES:]:
            return
        if entry[0] != "failed" or sum(label == "failed" for label, _ in entries) < _MAX_FAILURES:
            entries.append(entry)

    def _rewind(self, item: "Item") -> None:
        first = first_rewound([exchange.place for exchange in self.exchanges[1:]], item)
        if first is None:
            self.rewinds.append(item)
        else:
            del self.exchanges[first + 1 :]
        self._last_prompt = ""

    def _edited(self, exchange: Exchange) -> list[tuple[str, str]]:
        files = dict.fromkeys(self._in_checkout(path) for _, path in exchange.edits)
        return [("edited", excerpts.excerpt(self._screen, path, 300)) for path in files if path][:_MAX_FILES]

    def _in_checkout(self, path: str) -> str:
        """The path from the checkout's root, or nothing for a file outside it."""
        whole = os.path.normpath(os.path.join(self._checkout, path))
        if not whole.startswith(f"{self._checkout}/") and "\0" not in whole:
            whole = os.path.realpath(whole)
        if whole.startswith(f"{self._checkout}/"):
            return whole[len(self._checkout) + 1 :]
        return ""

    def _closing(self, exchange: Exchange) -> list[tuple[str, str]]:
        reply = exchange.reply
        if not reply:
            return []
        # A hook is often given the reply before the transcript is, and then meets it again at the next reading.
        is_repeat = exchange is self.exchanges[0] and self._carried.get("reply") == short_hash(reply)
        self._carried["reply"] = short_hash(reply)
        if is_repeat or exchange.kind == OUR_COMMAND:
            return []
        if len(reply) < _SIGN_OFF_LENGTH and exchange.finding:
            reply = f"{exchange.finding}\n{reply}"
        if len(reply) < _SHORTEST_NEWS[exchange.kind] and not exchange.entries:
            return []
        return [("closing", excerpts.reply_excerpt(self._screen, reply))]


def first_rewound(places: list[str], rewind: "Item") -> int | None:
    """The position of the first prompt that a rewind takes back, among prompts at these places, if it is among them."""
    _, place, number = rewind
    if place in places and place:
        return places.index(place)
    if number.isdecimal() and 0 < int(number) <= len(places):
        return len(places) - int(number)
    return None


def _kind_of(prompt: str) -> str:
    if prompt.startswith("/aios-"):
        return OUR_COMMAND
    if typed.is_courtesy(prompt):
        return COURTESY
    if typed.is_filler(prompt):
        return GO_AHEAD
    return REQUEST
