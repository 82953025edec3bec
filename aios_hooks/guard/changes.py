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
    folder, name = os.path.split(known)
    if unknown:
        return os.path.join(os.path.realpath(folder), name) + unknown + rest if known else path
    if follow or name in ("", ".", ".."):
        return os.path.realpath(path)
    return os.path.join(os.path.realpath(folder), name)


def changes_of(call: Call) -> list[Change]:
    """Redirects come first, as the shell makes them before the program starts."""
    changes = [Change(APPEND if appends else REPLACE, target) for target, appends in call.writes]
    changes += _by_program(call)
    for change in changes:
        change.path = call.path(change.path) if change.path else ""
        change.other = call.path(change.other) if change.other else ""
    return [change for change in changes if change.path]


def _by_program(call: Call) -> list[Change]:
    name, args = call.name, call.args
    if "--help" in args:
        return []
    if name in ("rm", "srm", "unlink", "rimraf"):
        options = Options(args)
        tree = name == "rimraf" or options.has("-r -R --recursive")
        return [Change(DELETE, path, tree) for path in options.operands]
    if name == "shred":
        return [Change(REPLACE, path) for path in Options(args, "-n -s --iterations --size").operands]
    if name == "truncate":
        options = Options(args, "-s -r --size --reference")
        return [Change(APPEND if options.value("-s --size")[:1] == "+" else REPLACE, p) for p in options.operands]
    if name in ("trash", "trash-put"):
        return [Change(MOVE, path, True, "/Trash") for path in Options(args).operands]
    if name in ("tee", "sponge"):
        options = Options(args)
        action = APPEND if options.has("-a --append") else REPLACE if name == "tee" else EDIT
        return [Change(action, path) for path in options.operands]
    if name in ("touch", "mkdir"):
        return [Change(CREATE, path) for path in Options(args, "-m -d -t -r --mode").operands]
    if name == "dd":
        return [Change(REPLACE, arg[3:]) for arg in args if arg.startswith("of=")]
    if name in ("curl", "wget", "sort"):
        output = "-O --output-document" if name == "wget" else "-o --output"
        paths = Options(args, output + " -H -d -X -u -k -t").values(output)
        return [Change(EDIT if name == "sort" else REPLACE, path) for path in paths if path != "-"]
    if name in ("sed", "gsed", "perl"):
        options = Options(args, "-e -f --expression --file")
        if not options.has("-i --in-place"):
            return []
        operands = [operand for operand in options.operands if operand]
        script = " ".join(options.values("-e -f --expression --file") or [operands.pop(0)] if operands else [])
        return [Change(EDIT, path, text=script) for path in operands]
    if name in ("mv", "cp", "install", "ln"):
        return _transfers(call)
    if name == "ditto":
        # It copies what a folder holds, and not the folder.
        options = Options(args, "--arch --bom")
        *sources, target = options.operands or [""]
        return [
            Change(REPLACE, target, os.path.isdir(call.path(each)), each) for each in sources if not options.has("-x")
        ]
    if name in ("tar", "zip"):
        return _archived(call)
    if name in ("ssh-keygen", "openssl"):
        return [Change(REPLACE, path) for path in _new_keys(call)]
    return _rsync(call) if name == "rsync" else []


def _transfers(call: Call) -> list[Change]:
    options = Options(call.args, "-t -S -m -o -g --target-directory --suffix --mode --owner --group")
    sources = options.operands
    folder = options.value("-t --target-directory")
    if len(sources) < (1 if folder else 2) or (call.name == "install" and options.has("-d")):
        return []
    target = folder or sources.pop()
    into = bool(folder) or len(sources) > 1 or target.endswith("/") or os.path.isdir(call.path(target))
    into &= not options.has("-T --no-target-directory") and not (call.name == "ln" and options.has("-n"))
    keeps = options.has("-n -i -b --no-clobber --interactive --backup") or (call.name == "ln" and not options.has("-f"))
    changes = []
    for source in sources:
        path = os.path.join(target, os.path.basename(source.rstrip("/"))) if into else target
        changes.append(Change(CREATE if keeps else REPLACE, path, os.path.isdir(call.path(source)), source))
        if call.name == "mv":
            changes.append(Change(MOVE, source, True, path))
    return changes


def _archived(call: Call) -> list[Change]:
    """The files that an archiver is told to remove once it has packed them."""
    if call.name == "zip":
        options = Options(call.args, "-x -i -P")
        return [Change(DELETE, path, True) for path in options.operands[1:] if options.has("-m --move")]
    if "--remove-files" not in call.args:
        return []
    first, *rest = call.args  # `tar czf` means `tar -czf`
    options = Options([first if first[:1] == "-" else "-" + first, *rest], "-f -C -T -X --file --directory --exclude")
    paths = options.operands + [UNKNOWN] * options.has("-T --files-from")
    return [Change(DELETE, os.path.join(options.value("-C --directory"), path), True) for path in paths]


def _new_keys(call: Call) -> list[str]:
    """Where a newly made private key is written."""
    if call.name == "openssl":
        makes_key = call.args[:1] in (["genrsa"], ["genpkey"]) or "-genkey" in call.args
        return Options(call.args, "-out -keyout").values("-out" if makes_key else "-keyout")
    options = Options(call.args, "-a -b -C -f -m -N -O -t")
    if not set(options.flags) <= {"-a", "-b", "-C", "-f", "-m", "-N", "-O", "-t", "-o", "-q", "-v"}:
        return []  # any other option picks a job other than making a key
    return [options.value("-f") or os.path.expanduser(f"~/.ssh/id_{options.value('-t') or 'ed25519'}")]


def _rsync(call: Call) -> list[Change]:
    options = Options(call.args, "-e -f --rsh --exclude --include --filter --exclude-from --files-from")
    if len(options.operands) < 2 or options.has("-n --dry-run"):
        return []
    *sources, target = options.operands
    deletes = any(flag.startswith("--del") and not flag.startswith("--delay") for flag in options.flags)
    local = [source for source in sources if ":" not in source.partition("/")[0]]
    changes = [Change(DELETE, source, True) for source in local if options.has("--remove-source-files")]
    for source in sources:
        is_tree = source.endswith("/") or os.path.isdir(call.path(source))
        into = is_tree or target.endswith("/") or os.path.isdir(call.path(target))
        path = os.path.join(target, os.path.basename(source)) if into else target
        if ":" not in target.partition("/")[0]:
            changes.append(Change(DELETE, path + "/", True) if deletes else Change(REPLACE, path, is_tree, source))
        elif deletes and path.partition(":")[2].strip("/") in ("", "~", "."):
            changes.append(Change(DELETE, UNKNOWN + path, True))
    return changes
