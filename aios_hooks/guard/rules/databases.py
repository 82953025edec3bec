"""Database clients. What a database holds cannot be looked at, so the user is asked."""

import os

from aios_hooks.guard.rules.sql import destructive_statement, is_test_database
from aios_hooks.guard.scene import Scene
from aios_hooks.guard.shell.call import HERE, UNKNOWN, Call, Input
from aios_hooks.guard.shell.options import Options
from aios_hooks.guard.verdict import ASK, Verdict, clipped

_MONGO = (".dropDatabase(", ".drop(", ".deleteMany({})", ".deleteMany()", ".remove({})", ".updateMany({},")
_BACKUPS = {
    "sqlite": "sqlite3 DATABASE '.backup backup.db'",
    "mysql": "mysqldump DATABASE > backup.sql",
    "maria": "mariadb-dump DATABASE > backup.sql",
    "mongo": "mongodump --out backup",
    "redis": "redis-cli --rdb backup.rdb",
    "psql": "pg_dump DATABASE > backup.sql",
    "pg": "pg_dump DATABASE > backup.sql",
    "dropdb": "pg_dump DATABASE > backup.sql",
}
# Words that together destroy data, for the programs that take no query language.
_WORDS = {
    "pg_dropcluster": ("",),
    "pg_resetwal": ("",),
    "pg_restore": ("--clean", "-c"),
    "mysqladmin": ("drop",),
    "mariadb-admin": ("drop",),
    "mongorestore": ("--drop",),
    "etcdctl": ("del --prefix", "del --from-key"),
}


def check(call: Call, scene: Scene) -> Verdict | None:
    found = None if "--help" in call.args else _destruction(call, scene)
    if not found:
        return None
    reason = f"`{clipped(found)}` would destroy data that git cannot bring back. Take a backup first."
    return Verdict(ASK, "databases", reason, backup_command(call.name))


def backup_command(program: str) -> str:
    return next((command for start, command in _BACKUPS.items() if program.startswith(start)), f"{program} --help")


def _destruction(call: Call, scene: Scene) -> str | None:
    name, args = call.name, call.args
    if name == "dropdb":
        databases = Options(args, "-h -p -U --host --port --username --maintenance-db").operands
        return None if databases and all(map(is_test_database, databases)) else call.line()
    if any(all(word in args for word in words.split()) for words in _WORDS.get(name, ())):
        return call.line()
    texts = [*args, *(arg.partition("=")[2] for arg in args if arg[:2] == "--"), *(a[2:] for a in args if a[:1] == "-")]
    texts += [_input(call.stdin, call), *(_file(path, call) for path in Options(args, "-f --file").values("-f --file"))]
    if name.endswith("-cli"):
        valued = "-h -p -a -n -u -s -r -i --user --pass --cacert --cert --key --cluster"
        words = [word.upper() for word in Options(args, valued, leading=True).operands]
        words = words if words[:1] in (["DEL"], ["UNLINK"]) or "--cluster" in args else words[:1]
        words += [line.split()[0].upper() for line in _input(call.stdin, call).splitlines() if line.strip()]
        deletes_many = UNKNOWN in words and ("DEL" in words or "UNLINK" in words)
        return call.line() if deletes_many or "FLUSHALL" in words or "FLUSHDB" in words else None
    if name.startswith("mongo"):
        return next((text for text in texts if any(form in "".join(text.split()) for form in _MONGO)), None)
    if name.startswith(("sqlite", "duckdb")) and _is_scratch_database(call, scene):
        return None
    return next(filter(None, map(destructive_statement, texts)), None)


def _is_scratch_database(call: Call, scene: Scene) -> bool:
    from aios_hooks.guard.places import is_temporary, repo_root

    file = next((arg for arg in call.args if not arg.startswith("-") and " " not in arg), "")
    if file in ("", ":memory:"):
        return True
    if UNKNOWN in call.path(file):
        return False
    path = os.path.realpath(call.path(file))
    return is_temporary(path, scene) and not repo_root(path)


def _input(stdin: Input, call: Call) -> str:
    from aios_hooks.guard.shell.output import input_text

    files = [stdin.path, *(arg for up in stdin.calls if up.name == "cat" for arg in up.args)]
    return input_text(stdin).replace(UNKNOWN, " ") + "".join(";" + _file(path, call) for path in files if path)


def _file(argument: str, call: Call) -> str:
    path = call.path(argument)
    if call.place != HERE or UNKNOWN in path or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return ""
    with open(path, "rb") as file:
        return file.read(1 << 18).decode("utf-8", "replace")
