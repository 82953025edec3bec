"""A checkout's commits as precedents."""

from collections.abc import Iterator

from aios_hooks.formats.clock import instant
from aios_hooks.formats.text import one_line, shorten
from aios_hooks.policy.screen import Screen
from aios_hooks.recall.precedents.precedent import BARE_COMMIT, BODY, COMMIT, SUBJECT, Precedent, precedent_id
from aios_hooks.repo.activity import Commit
from aios_hooks.repo.git import git

MOST_COMMITS = 50_000
_COMMITS_A_CALL = 2000
_GIT_SECONDS = 300
_FEWEST_WORDS_OF_A_REASON = 8
_LONGEST_SUBJECT, _LONGEST_BODY = 200, 1500
_SCREENED_LENGTH = 20_000  # far more than is kept, so that no secret is cut in two before it is recognised
# With -z no field can hold a NUL, and no path is empty, so two NULs in a row can only begin a commit.
_SHOW = ("log", "--no-walk=unsorted", "-z", "--name-only", "--no-renames", "--format=%x00%H %at %aN%n%s%n%b")


def head_of(checkout: str) -> str:
    return (git(checkout, "rev-parse", "--quiet", "--verify", "HEAD") or "").strip()


def latest_hashes(checkout: str) -> list[str]:
    """The checkout's latest commits, less merges, oldest first."""
    listing = git(checkout, "rev-list", "--no-merges", f"-{MOST_COMMITS}", "HEAD", "--", timeout=_GIT_SECONDS)
    return (listing or "").split()[::-1]


def read_commits(checkout: str, hashes: list[str], screen: Screen) -> Iterator[list[Precedent]]:
    """These commits, a batch at a time."""
    for start in range(0, len(hashes), _COMMITS_A_CALL):
        output = git(checkout, *_SHOW, *hashes[start : start + _COMMITS_A_CALL], "--", timeout=_GIT_SECONDS) or ""
        records = f"\0{output}".split("\0\0")[1:]
        yield [_precedent(record, screen) for record in records]


def _precedent(record: str, screen: Screen) -> Precedent:
    message, *paths = record.rstrip("\0").split("\0")
    header, subject, body = [*message.split("\n", 2), "", ""][:3]
    sha, seconds, author = [*header.split(" ", 2), ""][:3]
    commit = Commit(sha, subject, body)
    lines = [(SUBJECT, _screened(screen, commit.subject, _LONGEST_SUBJECT))]
    kind = BARE_COMMIT
    if _gives_reason(commit.body) and not author.endswith("[bot]"):
        kind = COMMIT
        lines.append((BODY, _screened(screen, commit.body, _LONGEST_BODY)))
    # The id is made from what a rebase leaves as it is.
    precedent_time = instant(int(seconds or 0))
    precedent = Precedent(precedent_id(seconds, commit.subject, commit.body), kind, sha, precedent_time, lines)
    precedent.author = _screened(screen, author, 60)
    names = (path.removeprefix("\n") for path in paths)
    precedent.changed = [name for name in names if name.isprintable()]
    return precedent


def _gives_reason(body: str) -> bool:
    """Whether a body holds prose. A list of squashed subjects says what was done, and not why."""
    lines = [line.strip() for line in body.splitlines()]
    prose = [line for line in lines if not line.startswith(("* ", "This reverts commit", "(cherry picked from"))]
    words = [word for line in prose for word in line.split() if "://" not in word]
    return len(words) >= _FEWEST_WORDS_OF_A_REASON or sum(not letter.isascii() for letter in body[:100]) > 20


def _screened(screen: Screen, text: str, limit: int) -> str:
    return shorten(one_line(screen.mask(text[:_SCREENED_LENGTH])), limit)
