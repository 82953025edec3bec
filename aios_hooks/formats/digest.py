"""A digest: one agent session as a list of turns, each a heading and one-line entries.

Every entry is one escaped line, so no text in it can pose as another entry, such as the user's.
"""

from aios_hooks.formats.markup import escape, unescape
from aios_hooks.formats.text import lines_of, one_line

# commit: "sha subject", and body: the message of the commit above it. user: what the user typed.
# asked: the agent's question, and chose: the option that the user picked. refused: a call that the user declined.
# failed: a command and its error, and worked: the command that then succeeded. changed, new: uncommitted files.
# edited: one file that the turn changed, from the checkout's root. closing: the agent's last message.


class Turn:
    __slots__ = ("branch", "entries", "id", "time")

    def __init__(self, id: str, time: str, branch: str, entries: list[tuple[str, str]]) -> None:
        self.id, self.time, self.branch, self.entries = id, time, branch, entries

    def texts(self, label: str) -> list[str]:
        return [text for found, text in self.entries if found == label]

    def render(self) -> str:
        branch = f" on {escape(one_line(self.branch), links=False)}" if self.branch else ""
        entries = "".join(f"- {label}: {escape(one_line(text), links=False)}\n" for label, text in self.entries)
        return f"\n## {self.time}{branch} ^{self.id}\n{entries}"


def digest_header(project: str, client: str) -> str:
    return f"---\ntype: digest\nproject: {project}\nclient: {client}\n---\n"


def parse_turns(text: str) -> list[Turn]:
    turns: list[Turn] = []
    for line in lines_of(text):
        line = line.rstrip()
        if line.startswith("## ") and " ^" in line:
            heading, _, turn_id = line[3:].rpartition(" ^")
            time, _, branch = heading.partition(" on ")
            turns.append(Turn(turn_id, time, unescape(branch, links=False), []))
        elif line.startswith("- ") and turns:
            label, colon, entry = line[2:].partition(": ")
            turns[-1].entries.append((label, unescape(entry, links=False)) if colon else ("note", label))
    return turns


def header_of(text: str) -> str:
    """All that stands above the first turn."""
    return text.partition("\n## ")[0]
