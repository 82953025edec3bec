"""What each hook last did, and the tokens that it added, for `aios status`."""

import os
import time

from aios_hooks.clients.event import Event, Reply
from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.text import estimate_tokens
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def last_runs_folder(vault: Vault, project: Project) -> str:
    """The folder that has a file for each hook, holding the time of its last run and what it did."""
    return f"{vault.state}/last/{short_hash(project.key)}"


def account(hook: str, event: Event, vault: Vault, project: Project, reply: Reply | None) -> None:
    did = reply.did if reply else ""
    if event.from_stranger:
        did = "was called by an unknown client, which is not served"
    elif reply and reply.context:
        from aios_hooks.capture.session import session_key
        from aios_hooks.capture.trail import Trail

        tokens = estimate_tokens(reply.context)
        Trail(vault, project, session_key(event.session)).add("TOKENS", str(tokens), hook)
        did = f"added about {tokens} tokens"
    folder = last_runs_folder(vault, project)
    try:
        if not os.path.isdir(folder):
            os.makedirs(folder, exist_ok=True)
        # Fixed in length and written in place, which is atomic enough and the cheapest there is.
        descriptor = os.open(f"{folder}/{hook}", os.O_WRONLY | os.O_CREAT, 0o600)
        os.write(descriptor, f"{int(time.time())} {did or 'ran':<60.60}".encode())
        os.close(descriptor)
    except OSError:
        pass  # an account is never worth a hook's answer
