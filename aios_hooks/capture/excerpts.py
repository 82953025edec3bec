"""Cutting text down to a digest's entries. All of it is screened before it is shortened."""

from aios_hooks.capture.typed import own_words
from aios_hooks.formats.text import GAP, both_ends, count, first_few, one_line, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.policy.screen import Screen
    from aios_hooks.repo.activity import Activity, Commit

_PROMPT_LENGTH = 4000
_REPLY_LENGTH = 2400
_WHOLE = 64_000
_FILES_NAMED = 10


def excerpt(screen: "Screen", text: str, limit: int) -> str:
    if len(text) > _WHOLE:  # the cut word goes too, as it may be half a secret
        text = text[:_WHOLE].rpartition(" ")[0]
    # Screened as written, for secrets that span lines, and again as it will be stored.
    masked = screen.mask(text)
    line = one_line(masked)
    return shorten(line if line == masked else screen.mask(line), limit)


def user_entries(screen: "Screen", message: str) -> list[tuple[str, str]]:
    """The user's own words in a message. Of a very long one: its start, what it asks to have kept, and its end."""
    whole = excerpt(screen, own_words(screen.mask(message[:200_000])), _WHOLE)
    if not whole.replace(GAP, "").strip():
        return []
    start = shorten(whole, _PROMPT_LENGTH)
    if start == whole:
        return [("user", whole)]
    *middle, last = whole[start.rfind(". ") + 1 :].strip().split(". ")
    kept = [sentence for sentence in middle if _asks_to_remember(sentence)]
    if middle or _asks_to_remember(last):
        kept.append(last)
    return [("user", start), *(("user", shorten(sentence, 2000)) for sentence in kept)]


def _asks_to_remember(sentence: str) -> bool:
    return "remember" in sentence.lower() or "from now on" in sentence.lower()


def reply_excerpt(screen: "Screen", reply: str) -> str:
    """An agent's message. A long one loses its code and then its middle: the finding leads, and the caveats close."""
    reply = screen.mask(reply[:1_000_000])
    if len(reply) > _REPLY_LENGTH:
        reply = f" {GAP} ".join(reply.split("```")[::2])
    line = one_line(reply)
    if line != reply:
        line = screen.mask(line)
    return both_ends(line, _REPLY_LENGTH)


def commit_entries(screen: "Screen", commits: "list[Commit]") -> list[tuple[str, str]]:
    entries = []
    for commit in commits:
        entries.append(("commit", f"{commit.sha} {excerpt(screen, commit.subject, 200)}"))
        if commit.body:
            entries.append(("body", excerpt(screen, _bullets_as_sentences(screen.mask(commit.body)), 600)))
    return entries


def _bullets_as_sentences(body: str) -> str:
    """On one line, a list would read as a single run-on sentence."""
    parts = [""]
    for line in map(str.strip, body.splitlines()):
        marker, _, rest = line.partition(" ")
        if marker in ("-", "*", "+", "•") or (marker[:-1].isdigit() and marker[-1] in ".)"):
            parts.append(rest)
        elif not line and len(parts) > 1:
            parts.append("")
        else:
            parts[-1] += f" {line}"
    *ended, last = [part.strip() for part in parts if part.strip()] or [""]
    return " ".join([*(part.rstrip(".:;,") + "." for part in ended), last])


def uncommitted_entries(screen: "Screen", activity: "Activity") -> list[tuple[str, str]]:
    entries = []
    if activity.changes:
        added, removed = (sum(int(row[i]) for row in activity.changes if row[i].isdigit()) for i in (1, 2))
        files = first_few([f"{path} +{plus} -{minus}" for path, plus, minus in activity.changes], _FILES_NAMED)
        entries.append(("changed", f"{count(len(activity.changes), 'file')}, +{added} -{removed}: {files}"))
    if activity.new_files:
        entries.append(("new", first_few(activity.new_files, _FILES_NAMED)))
    return [(label, excerpt(screen, text, 600)) for label, text in entries]
