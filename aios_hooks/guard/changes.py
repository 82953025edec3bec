"""What a call does to files, as far as its arguments tell."""

import os

from aios_hooks.guard.shell.call import UNKNOWN, Call
from aios_hooks.guard.shell.options import Options

CREATE = "create"  # makes the path if it is missing, and changes no content
APPEND = "append"
EDIT = "edit"  # changes part of a file
REPLACE = "replace"  # the old content is gone
DELETE = "delete"
MOVE = "move"  # the path is taken away, and `other` is where to


class Change:
    """`tree` says that all below the path is touched too. `other` is a copy's source. `text` is what gets written."""

    __slots__ = ("action", "inputs", "other", "path", "text", "tree")

    def __init__(self, action: str, path: str, tree: bool = False, other: str = "", text: str = "") -> None:
        self.action = action
        self.path = path
        self.tree = tree
        self.other = other
        self.text = text
        self.inputs: list[str] = []  # files whose content gets written too


def resolved(path: str, follow: bool) -> str:
    """The real path. Deleting or moving a link leaves its target alone, unless the path ends in a slash."""
    known, unknown, rest = path.partition(UNKNOWN)
    if unknown and not known:
        return path
    folder, name = os.path.split(known)
    if not unknown and (follow or name in ("", ".", "..")):
        return os.path.realpath(path)
    return os.path.join(os.path.realpath(folder), name) + unknown + rest


def changes_of(call: Call) -> list[Change]:
    """The changes that a call makes. Redirects come first, as the shell makes them before the program starts."""
    changes = [Change(APPEND if appends else REPLACE, target) for target, appends in call.writes]
    if call.name in _BY_PROGRAM and "--help" not in call.args:
        changes += _BY_PROGRAM[call.name](call)
    changes = [change for change in changes if change.path]
    for change in changes:
        change.path = call.path(change.path)
        if change.other:
            change.other = call.path(change.other)
    return changes


def _remove(call: Call) -> list[Change]:
    options = Options(call.args)
    tree = call.name == "rimraf" or options.has("-r -R --recursive")
    return [Change(DELETE, path, tree) for path in options.operands]


def _shred(call: Call) -> list[Change]:
    options = Options(call.args, "-n -s --iterations --size")
    return [Change(REPLACE, path) for path in options.operands]


def _truncate(call: Call) -> list[Change]:
    options = Options(call.args, "-s -r --size --reference")
    only_grows = options.value("-s --size").startswith("+")
    action = APPEND if only_grows else REPLACE
    return [Change(action, path) for path in options.operands]


def _trash(call: Call) -> list[Change]:
    return [Change(MOVE, path, tree=True, other="/Trash") for path in Options(call.args).operands]


def _tee(call: Call) -> list[Change]:
    options = Options(call.args)
    action = REPLACE
    if options.has("-a --append"):
        action = APPEND
    elif call.name == "sponge":  # it is used to write back what was just read
        action = EDIT
    return [Change(action, path) for path in options.operands]


def _create(call: Call) -> list[Change]:
    return [Change(CREATE, path) for path in Options(call.args, "-m -d -t -r --mode").operands]


def _dd(call: Call) -> list[Change]:
    return [Change(REPLACE, arg.removeprefix("of=")) for arg in call.args if arg.startswith("of=")]


def _output_option(call: Call) -> list[Change]:
    flags = "-O --output-document" if call.name == "wget" else "-o --output"
    action = EDIT if call.name == "sort" else REPLACE
    paths = Options(call.args, f"{flags} -H -d -X -u -k -t").values(flags)
    return [Change(action, path) for path in paths if path != "-"]


def _edit_in_place(call: Call) -> list[Change]:
    options = Options(call.args, "-e -f --expression --file")
    operands = [operand for operand in options.operands if operand]
    if not (operands and options.has("-i --in-place")):
        return []
    scripts = options.values("-e -f --expression --file") or [operands.pop(0)]
    return [Change(EDIT, path, text=" ".join(scripts)) for path in operands]


def _ditto(call: Call) -> list[Change]:
    """`ditto` copies what a folder holds, and not the folder."""
    options = Options(call.args, "--arch --bom")
    if not options.operands or options.has("-x"):
        return []
    *sources, target = options.operands
    return [Change(REPLACE, target, os.path.isdir(call.path(each)), each) for each in sources]


def _transfer(call: Call) -> list[Change]:
    options = Options(call.args, "-t -S -m -o -g --target-directory --suffix --mode --owner --group")
    sources = options.operands
    folder = options.value("-t --target-directory")
    if not sources or (call.name == "install" and options.has("-d")):
        return []
    target = folder or sources.pop()
    is_link = call.name == "ln"
    into_folder = bool(folder) or len(sources) > 1 or _is_folder(call, target)
    if options.has("-T --no-target-directory") or (is_link and options.has("-n")):
        into_folder = False
    action = REPLACE
    if options.has("-n -i -b --no-clobber --interactive --backup") or (is_link and not options.has("-f")):
        action = CREATE
    changes = []
    for source in sources:
        path = target
        if into_folder:
            path = os.path.join(target, os.path.basename(source.rstrip("/")))
        changes.append(Change(action, path, os.path.isdir(call.path(source)), source))
        if call.name == "mv":
            changes.append(Change(MOVE, source, tree=True, other=path))
    return changes


def _zip(call: Call) -> list[Change]:
    options = Options(call.args, "-x -i -P")
    if not options.has("-m --move"):
        return []
    return [Change(DELETE, path, tree=True) for path in options.operands[1:]]


def _tar(call: Call) -> list[Change]:
    if "--remove-files" not in call.args:
        return []
    first, *rest = call.args
    if not first.startswith("-"):  # `tar czf` means `tar -czf`
        first = f"-{first}"
    options = Options([first, *rest], "-f -C -T -X --file --directory --exclude")
    paths = options.operands
    if options.has("-T --files-from"):
        paths.append(UNKNOWN)
    folder = options.value("-C --directory")
    return [Change(DELETE, os.path.join(folder, path), tree=True) for path in paths]


def _openssl(call: Call) -> list[Change]:
    """The file that a newly made private key is written to."""
    makes_key = call.args[:1] in (["genrsa"], ["genpkey"]) or "-genkey" in call.args
    paths = Options(call.args, "-out -keyout").values("-out" if makes_key else "-keyout")
    return [Change(REPLACE, path) for path in paths]


def _ssh_keygen(call: Call) -> list[Change]:
    options = Options(call.args, "-a -b -C -f -m -N -O -t")
    if not set(options.flags) <= {"-a", "-b", "-C", "-f", "-m", "-N", "-O", "-t", "-o", "-q", "-v"}:
        return []  # any other option picks a job other than making a key
    usual_path = os.path.expanduser(f"~/.ssh/id_{options.value('-t') or 'ed25519'}")
    return [Change(REPLACE, options.value("-f") or usual_path)]


def _rsync(call: Call) -> list[Change]:
    options = Options(call.args, "-e -f --rsh --exclude --include --filter --exclude-from --files-from")
    if len(options.operands) < 2 or options.has("-n --dry-run"):
        return []
    *sources, target = options.operands
    deletes = any(flag.startswith("--del") and not flag.startswith("--delay") for flag in options.flags)
    changes = []
    if options.has("--remove-source-files"):
        changes += [Change(DELETE, source, tree=True) for source in sources if not _is_remote(source)]
    for source in sources:
        is_tree = _is_folder(call, source)
        path = target
        if is_tree or _is_folder(call, target):
            path = os.path.join(target, os.path.basename(source))
        if _is_remote(target):
            is_root_or_home = path.partition(":")[2].strip("/") in ("", "~", ".")
            if deletes and is_root_or_home:
                changes.append(Change(DELETE, UNKNOWN + path, tree=True))
        elif deletes:
            changes.append(Change(DELETE, path + "/", tree=True))
        else:
            changes.append(Change(REPLACE, path, is_tree, source))
    return changes


def _is_folder(call: Call, written: str) -> bool:
    return written.endswith("/") or os.path.isdir(call.path(written))


def _is_remote(written: str) -> bool:
    return ":" in written.partition("/")[0]


_BY_PROGRAM = {
    **dict.fromkeys(("rm", "srm", "unlink", "rimraf"), _remove),
    **dict.fromkeys(("mv", "cp", "install", "ln"), _transfer),
    **dict.fromkeys(("sed", "gsed", "perl"), _edit_in_place),
    **dict.fromkeys(("curl", "wget", "sort"), _output_option),
    **dict.fromkeys(("trash", "trash-put"), _trash),
    **dict.fromkeys(("tee", "sponge"), _tee),
    **dict.fromkeys(("touch", "mkdir"), _create),
    "dd": _dd,
    "ditto": _ditto,
    "openssl": _openssl,
    "rsync": _rsync,
    "shred": _shred,
    "ssh-keygen": _ssh_keygen,
    "tar": _tar,
    "truncate": _truncate,
    "zip": _zip,
}
