"""Reading what a remote tool is told to do, from the words of its subcommand. It knows no vendor.

`aws sqs purge-queue`, `heroku apps:destroy` and the MCP tool `deleteIndex` all say it in the same few verbs.
"""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_DESTROYING = _set("""
    delete del destroy purge terminate wipe erase rm rmr rb remove drop prune forget truncate nuke
    unpublish deletion teardown obliterate expire deregister decommission empty
""")
# These often mean something mild, so they count only beside a noun that holds data.
_EMPTYING = _set("reset clear flush cleanup close")
_HOLDING_DATA = _set("""
    queue topic stream subscription offset bucket object snapshot backup archive repository index
    indexe indice collection db database pg redis kv table dataset schema namespace volume secret
    vault account cluster all force
""")
# What is cheap to make again, or lives on this machine.
_SMALL = _set("""
    label tag assignee reviewer reaction comment message item alarm changeset cache run config
    configure context alias plugin extension component auth session lock protection breakpoint draft
    scroll browser drag
""")
_READING = _set("""
    list ls get show describe view read search find query count log logs tail status info inspect
    plan preview diff check validate help history watch wait cat peek
""")
_MAKING = _set("""
    create new add put set send pub publish comment invoke call deploy cp copy upload update edit
    init login install generate build test scan cancel unset enable disable undelete restore rotate
    import
""")
_SHOWING = _set("get show read print reveal export access view download decrypt retrieve dump fetch lookup output find")
_SECRETS = _set("secret token password passwd credential apikey privatekey accesskey connectionstring authtoken")
_ISSUED = _set("token apikey accesskey")  # shown once, when they are made
_ABOUT_SECRETS = _set("metadata policy status rotation report sys name count usage public scanning user info")


def words_in(name: str) -> list[str]:
    """The words of `delete-bucket`, `apps:destroy`, `purge_queue` or `deleteIndex`, in lower case."""
    spaced = []
    for before, character in zip(" " + name, name, strict=False):
        if character.isupper() and before.islower():
            spaced.append(" ")
        spaced.append(character if character.isalnum() else " ")
    return "".join(spaced).lower().split()


def is_destroying(subcommands: list[str]) -> bool:
    """Whether the first verb among these subcommands destroys something that matters."""
    everything = [word for name in subcommands for word in words_in(name)]
    for index, name in enumerate(subcommands):
        words = words_in(name)
        if _has_destroying_verb(words, everything):
            nearby = words_in(subcommands[index - 1]) + words if index else words
            return not is_small(nearby)
        if words and (words[0] in _READING | _MAKING or words[-1] in _READING):
            return False
    return False


def only_reads(subcommands: list[str]) -> bool:
    return any(word in _READING for name in subcommands for word in words_in(name)[:1])


def is_small(words: list[str]) -> bool:
    """Whether the words name something of little worth, and nothing that holds data."""
    nouns = _nouns(words)
    return bool(nouns & _SMALL) and not nouns & _HOLDING_DATA


def holds_data(words: list[str]) -> bool:
    return bool(_nouns(words) & _HOLDING_DATA)


def is_revealing(subcommands: list[str], *, is_secret_store: bool = False) -> bool:
    """Whether these subcommands ask for a secret's value. In a secret store, everything shown is one."""
    words = [word for name in subcommands for word in words_in(name)]
    nouns = _nouns(words)
    verb = next((word for word in words if word in _SHOWING | _READING | _MAKING | _DESTROYING), "")
    if verb in ("reveal", "decrypt"):
        return True
    if not verb:
        return _ends_in_secret(subcommands, is_secret_store)
    if verb in ("create", "generate"):
        return bool(nouns & _ISSUED) and not nouns & _ABOUT_SECRETS
    is_about = bool(nouns & _ABOUT_SECRETS) and "token" not in words[-1:]
    return verb in _SHOWING and not is_about and (is_secret_store or bool(nouns & _SECRETS))


def _ends_in_secret(subcommands: list[str], is_secret_store: bool) -> bool:
    """Whether a secret is asked for with no verb, as in `auth token` or `swarm join-token worker`."""
    compounds = [name for name in subcommands if len(words_in(name)) > 1]
    # A noun all by itself, as in `gh secret`, only prints help.
    last = subcommands[-1:] if len(subcommands) > 1 or is_secret_store else []
    named = [_nouns(words_in(name)) for name in compounds + last]
    return any(nouns & _SECRETS and not nouns & _ABOUT_SECRETS for nouns in named)


def _has_destroying_verb(words: list[str], everything: list[str]) -> bool:
    if not words or words[0] in _READING | _MAKING:
        return False
    if any(word in _DESTROYING or word.startswith(("deletef", "deletea", "purgea")) for word in words):
        return True
    return any(word in _EMPTYING for word in words) and (holds_data(everything) or everything == ["reset"])


def _nouns(words: list[str]) -> set[str]:
    """Each word and each pair of words, in the singular: `api-keys` is `apikey`."""
    pairs = [first + second for first, second in zip(words, words[1:], strict=False)]  # noqa: RUF007
    return {form for word in words + pairs for form in (word, word.removesuffix("s"))}
