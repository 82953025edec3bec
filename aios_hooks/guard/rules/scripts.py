"""Code given to Python, Node, Perl, Ruby or PHP on the command line. This only tells whether it needs reading."""

from aios_hooks.guard.scene import Scene
from aios_hooks.guard.shell.call import Call
from aios_hooks.guard.verdict import Verdict

_CODE_FLAGS = ("-c", "-e", "-E", "-p", "-r", "--eval", "--print", "eval", "-le", "-ne", "-pe")
_TELLING = (
    *("rm", "remove", "unlink", "truncate", "system", "exec", "spawn", "subprocess", "popen", "`", "qx", "open"),
    *("read", "write", "append", "file_", "delete", "drop_", "flush", "rename", "move", "environ", "env"),
)


def check(call: Call, scene: Scene) -> Verdict | None:
    args = call.args
    pieces = [args[index + 1] for index, arg in enumerate(args[:-1]) if arg in _CODE_FLAGS]
    if not pieces and (call.stdin.calls or call.stdin.text) and ("-" in args or all(a[:1] == "-" for a in args)):
        from aios_hooks.guard.shell.output import input_text

        pieces = [input_text(call.stdin)]
    code = "\n".join([arg for arg in args if "system(" in arg] if call.name.endswith("awk") else pieces)
    if "-m" in args[:1] or not any(word in code.lower() for word in _TELLING):
        return None
    from aios_hooks.guard.rules.script_calls import check_code

    return check_code(code, call, scene)
