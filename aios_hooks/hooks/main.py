"""The way into every hook: `hook NAME [CLIENT]`, with the payload on standard input.

It always exits 0, because clients take other codes as an order to block.
"""

import gc
import os
import sys

from aios_hooks.hooks.code_pack import CodePack


def main() -> None:
    gc.disable()  # a hook makes few cycles, and ends at once
    pack = CodePack()
    sys.meta_path.insert(0, pack)
    from aios_hooks.hooks.answering import answer_client

    try:
        sys.stdout.write(answer_client(sys.argv[1:3]))
        sys.stdout.flush()
        pack.update()
    finally:
        os._exit(0)  # also skips the interpreter's clean-up, which the agent would wait for
