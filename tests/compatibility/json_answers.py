"""Every command that takes --json, really run. They share this process, to save sixty start-ups."""

import io
import json
import os
import shlex
import threading
import time
from contextlib import chdir, contextmanager, redirect_stdout
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest import mock

from aios_hooks.snapshots.records import Record
from tests.compatibility.first_vault import copy_with_repo
from tests.reference import CLI

# In order, on vault-1. Before the | stands the name of the answer's form, and after it the rest of the call.
CALLS = """\
wire --dry-run | .
wire | .
wire --check | .
scope list
scope check | ~/draft.md --scope personal
facts
why | 79y8h12b
review
review --accept | eyqrqxe9
share
share --dry-run | 79y8h12b
search | pool
show
context
status
activity
profile | identity
ingest --list
ingest --brief
ingest
engine
log | 'Coupons expire at midnight.'
undo
cues
cues --brief
cues --apply | ~/cues.txt
correct | 79y8h12b 'Staging runs in Oslo.'
forget | 0p6z2x9t
forget --purge | fr3pm2dd
archive
source add | ~/draft.md
source list
wiki write | Draft ~/draft.md
wiki update
skill new | changelog
skill list
skill check
connection list
connection check
connection call | tracker me
grant | cursor work
grants
revoke | cursor
token | desk
import sessions
import notes | ~/old
import vault | ~/old
doctor
audit
report
lint
check | NOTES.md
guard explain | ls
restore
sync | --remote ~/remote.git
schedule status
rebuild
""".splitlines()


def json_answers(home):
    repo = copy_with_repo(home)
    with mock.patch.dict(os.environ, home.env, clear=True), chdir(repo.path), _server() as url:
        _run("init")
        _prepare(home, url)
        _give_findings(repo)
        calls = [call.partition(" | ") for call in CALLS]
        return [(name, json.loads(_run(f"{name} {rest} --json"))) for name, _, rest in calls]


def _prepare(home, url):
    files = {
        home.path / "draft.md": "Ask roadrunner about [[Nothing yet]].\n",
        home.path / "cues.txt": "79y8h12b: where is staging\n",
        home.path / "old/AIOS/Systems/layers.tsv": "main\tMain\t*\n",
        home.vault / ".env": f'TRACKER_KEY={os.urandom(8).hex()}\nTRACKER_KEY_FOR="{url} bearer"\n',
        home.vault / "AIOS/References/work/tracker.md": (
            f"---\nbase_url: {url}\nauth: TRACKER_KEY as bearer\ncalls:\n  me: GET /me\n---\nThe tracker.\n"
        ),
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    home.git("init", "-q", "--bare", "remote.git", cwd=home.path)


def _give_findings(repo):
    """Something for `aios check` and `aios restore` to list."""
    repo.commit("Add notes", **{"NOTES.md": "The cache is in `db/cache.py`.\n", "db/cache.py": "TTL = 5\n"})
    repo.git("rm", "-q", "db/cache.py")
    repo.commit("Drop the cache")
    loss = Record(str(repo.path), time.time_ns(), "make clean")
    loss.store.prepare()
    repo.write("draft.txt", "Unsaved work.\n")
    loss.files = {"draft.txt": loss.store.save_file("draft.txt", os.lstat("draft.txt"))}
    loss.lost = ["draft.txt"]
    loss.save()
    os.remove("draft.txt")


def _run(call):
    with redirect_stdout(io.StringIO()) as output:
        CLI.main([os.path.expanduser(word) for word in shlex.split(call)], "aios", standalone_mode=False)
    return output.getvalue()


class _Empty(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(204)
        self.end_headers()


@contextmanager
def _server():
    with HTTPServer(("127.0.0.1", 0), _Empty) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
