"""What a search or a diff of a secret file would really print. Often it is a port, or nothing at all."""

import os

from aios_hooks.guard.git_call import parse_git
from aios_hooks.guard.places import repo_root
from aios_hooks.guard.rules.secret_files import GREP_VALUES, GREPS, start_of
from aios_hooks.guard.scene import Scene
from aios_hooks.guard.secret_lines import holds_secret, lines_matching, sounds_secret
from aios_hooks.guard.shell.call import UNKNOWN, Call
from aios_hooks.guard.shell.options import Options

# With any other option, grep may print lines that do not match.
_PLAIN_GREP = """
    -e -i -n -h -H -E -w -x -o -s -m -r -R -I -a --regexp --ignore-case --line-number --color --include --exclude
    --exclude-dir --hidden --no-ignore
"""


def prints_no_secret(call: Call, path: str, scene: Scene) -> bool:
    """True only where that is certain. `path` is a secret file that the call reads."""
    if call.name == "git":
        return _is_harmless_diff(call, scene)
    search = _search_of(call)
    is_settings = "env" in os.path.basename(path) and os.path.isfile(path) and os.path.getsize(path) < 1 << 18
    if search is None or not is_settings or scene.copies or scene.created:
        return False
    lines = _lines_printed(call, path)
    if lines:
        return not any(map(holds_secret, lines))
    # A search for a secret by its name is stopped even while it finds none: an earlier step may put it there.
    return not any(sounds_secret(pattern) or "URL" in pattern for pattern in _patterns(search))


def secret_lines_printed(call: Call, path: str) -> list[str]:
    return [line for line in _lines_printed(call, path) if holds_secret(line)]


def _lines_printed(call: Call, path: str) -> list[str]:
    """The file's lines, less those that a search in the call's pipeline is known to leave out."""
    text, search = start_of(path), _search_of(call)
    if search is None:
        return text.splitlines()
    options = Options(search.args, GREP_VALUES)
    is_basic = search.name == "grep" and not options.has("-E")
    lines = lines_matching(text, _patterns(search), is_basic=is_basic, ignore_case=options.has("-i --ignore-case"))
    return text.splitlines() if lines is None else lines


def _search_of(call: Call) -> Call | None:
    """The plain search that the file goes through: `grep X FILE`, or `cat FILE | grep X`."""
    search = call.reader if call.name == "cat" and not Options(call.args).flags else call
    if search is None or search.name not in GREPS or search.name == "fgrep":
        return None
    return search if set(Options(search.args, GREP_VALUES).flags) <= set(_PLAIN_GREP.split()) else None


def _patterns(search: Call) -> list[str]:
    options = Options(search.args, GREP_VALUES)
    return options.values("-e --regexp") or options.operands[:1]


def _is_harmless_diff(call: Call, scene: Scene) -> bool:
    """The same diff is run, with no program of the repo's. That of an ignored or unchanged file is empty."""
    from aios_hooks.guard.worktree import worktree_at

    git = parse_git(call)
    is_plain = git.verb == "diff" and set(Options(git.args).flags) <= {"--cached", "--staged"}
    if not is_plain or UNKNOWN in git.cwd + "".join(git.args) or scene.git_steps:
        return False
    root = repo_root(os.path.realpath(git.cwd))
    if root is None or any(arg.startswith(("/", "..")) for arg in git.args):  # git would compare the files themselves
        return False
    diff = worktree_at(root, scene).ask("diff", "--no-ext-diff", "--no-textconv", "--no-color", *git.args, cwd=git.cwd)
    lines = [line for line in (diff or "").splitlines() if not line.startswith(("+++ ", "--- "))]
    return not any(holds_secret(line[1:]) for line in lines if line[:1] in ("+", "-", " "))
