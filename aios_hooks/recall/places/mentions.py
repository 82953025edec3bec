"""The paths and the error messages that a fact's words name."""

import builtins

_NO_DIGITS = dict.fromkeys(range(ord("0"), ord("9") + 1))
_PATH_SEPARATORS = dict.fromkeys(map(ord, "`\"'“”‘’()[],;:!?=|#"), " ")
_PLACEHOLDERS = "*{<$"
_BEFORE_AN_ACT = ("a", "an", "any", "each", "every", "the", "you", "we", "i", "running", "git")
_GAPS = ("…", "...")
_SHORTEST_MESSAGE = 10
_ERROR_WORDS = """
    error errors failed fail fails failure fatal cannot can't couldn't unable denied refused invalid missing timeout
    timed exceeded expired unknown unexpected undefined forbidden unauthorized locked panic not no too already
"""


def paths_in(text: str) -> set[str]:
    """The files and folders that `text` names, in lower case. Of `docs/{name}.md`, that is the folder."""
    paths = set()
    for word in text.translate(_PATH_SEPARATORS).split():
        word = word.rstrip(".").lstrip("@").removeprefix("./").removeprefix("**/")
        if word.startswith("//") or not _looks_like_path(word):  # the first is the rest of a URL
            continue
        fixed_parts = []
        for part in word.strip("/").split("/"):
            if any(mark in part for mark in _PLACEHOLDERS):
                break
            fixed_parts.append(part)
        paths.add("/".join(fixed_parts).lower())
    return paths - {""}


def errors_in(text: str) -> dict[str, bool]:
    """What `text` quotes of a program's output, and whether each piece is plainly an error."""
    quoted: dict[str, bool] = {}
    for quote in _quotes(text):
        message = without_numbers(_longest_part(quote))
        words = [word.strip(".,:;!()[]") for word in message.split()]
        if len(words) > 1 and len(message) >= _SHORTEST_MESSAGE:
            quoted[message] = any(map(_tells_of_error, words))
    return quoted


def error_names_in(text: str) -> set[str]:
    """The names of errors in `text`, such as `EADDRINUSE`, `TS2345` and `PoolTimeoutError`."""
    words = (word.rpartition(".")[2] for word in text.translate(_PATH_SEPARATORS).replace(". ", " ").split())
    return set(filter(_is_error_name, words))


def acts_preceded(text: str) -> set[str]:
    """The stems of what `text` says to do something before: `commit`, for "Run the linter before every commit"."""
    from aios_hooks.words.stems import stem

    words = [word.strip(".,:;!()`*\"'") for word in text.lower().split()]
    acts: set[str] = set()
    for at, word in enumerate(words):
        if word == "before":
            following = [each for each in words[at + 1 : at + 4] if each not in _BEFORE_AN_ACT]
            acts.update(map(stem, following[:1]))
    return acts


def without_numbers(message: str) -> str:
    """A message in the form in which it is compared: ports, counts and times differ from run to run."""
    return " ".join(message.lower().translate(_NO_DIGITS).split())


def _looks_like_path(word: str) -> bool:
    extension = word.rpartition(".")[2]
    has_extension = "." in word and extension[:1].isalpha() and extension.islower()
    is_build_file = word.istitle() and word.endswith("file")  # Makefile, Dockerfile
    return "/" in word or has_extension or is_build_file


def _tells_of_error(word: str) -> bool:
    return word in _ERROR_WORDS.split() or word.endswith(("error", "exception"))


def _is_error_name(word: str) -> bool:
    if not word.isidentifier() or hasattr(builtins, word):  # a ValueError could come from anywhere
        return False
    if word.endswith(("Error", "Exception")):
        return word not in ("Error", "Exception")
    if not word.isupper():
        return False
    letters = word.rstrip("0123456789")
    is_numbered = len(word) - len(letters) >= 4 and len(letters) <= 3
    return is_numbered or word.startswith("ERR_") or _is_errno(word)


def _is_errno(word: str) -> bool:
    import errno

    return hasattr(errno, word) or word in ("ENOTFOUND", "ERESOLVE")


def _quotes(text: str) -> list[str]:
    quotes = []
    for mark in '`"':
        quotes += text.split(mark)[1:-1:2]
    for opening, closing in (("“", "”"), (" '", "'")):
        quotes += [part.partition(closing)[0] for part in text.split(opening)[1:] if closing in part]
    return quotes


def _longest_part(quote: str) -> str:
    """The longest stretch of a quote that leaves nothing out."""
    for gap in _GAPS:
        quote = max(quote.split(gap), key=len)
    return quote.strip(" .,")
