"""Telling what the user typed from what they pasted, and a request from small talk."""

from aios_hooks.formats.text import GAP

_PASTE_OPENS = "<pasted_content"
_PASTE_CLOSES = "</pasted_content"
_GO_AHEAD = "ahead carry continue do go going proceed sure y yeah yep yes"
_COURTESY = "bye cheers goodbye hello hey hi morning night thank thanks thx"
_FILLER = f"""{_GO_AHEAD} {_COURTESY} a again all and awesome cool done fine for good great it keep lgtm looks lot much
nice no nope now ok okay on perfect please right so sounds that that's the there today very you"""


def own_words(text: str) -> str:
    """A message on one line, without what is pasted, fenced or quoted in it: those are somebody else's words."""
    text = _without_pastes(text)
    for fence in ("```", "~~~"):
        text = f" {GAP} ".join(text.split(fence)[::2])
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.lstrip().startswith(">")]
    for place, following in enumerate(lines[1:]):
        if lines[place][-1].isalnum() and following[0].isupper():  # the line break ended a sentence
            lines[place] += "."
    return " ".join(lines)


def is_filler(text: str) -> bool:
    """Whether a message says nothing by itself, as with "ok, go on" or a command with no arguments."""
    if len(text) >= 60:
        return False
    words = _words(text)
    is_bare_command = len(words) == 1 and text.startswith("/")
    return is_bare_command or set(words) <= set(_FILLER.split())


def is_courtesy(text: str) -> bool:
    """Whether a message only greets, thanks or takes leave."""
    if not is_filler(text):
        return False
    words = set(_words(text))
    return not words.isdisjoint(_COURTESY.split()) and words.isdisjoint(_GO_AHEAD.split())


def _words(text: str) -> list[str]:
    return [word.strip(".,!?") for word in text.lower().split()]


def _without_pastes(text: str) -> str:
    kept = []
    while _PASTE_OPENS in text:
        before, _, rest = text.partition(_PASTE_OPENS)
        kept.append(before)
        text = _after_paste(rest)
    return f" {GAP} ".join([*kept, text])


def _after_paste(rest: str) -> str:
    """What follows the paste that `rest` is in. It may hold a closing tag, so its id or the last tag ends it."""
    attributes, _, inside = rest.partition(">")
    own_end = f"{_PASTE_CLOSES}{attributes}>"
    if attributes and own_end in inside:
        return inside.partition(own_end)[2]
    inside, next_paste, later = inside.partition(_PASTE_OPENS)
    if _PASTE_CLOSES not in inside:
        return next_paste + later
    return inside.rpartition(_PASTE_CLOSES)[2].partition(">")[2] + next_paste + later
