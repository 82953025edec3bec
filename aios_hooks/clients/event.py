"""What every client's hook call is translated into, and what every hook answers with."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Event:
    """Fields that an event does not have are empty."""

    client = ""
    session = ""
    cwd = ""
    transcript = ""
    source = ""  # why a session starts: startup, resume, clear or compact
    prompt = ""
    closing = ""  # the last message of the agent, or of a subagent
    agent_id = ""  # set inside a subagent
    agent_type = ""
    tool = ""  # shell, powershell, write, edit, read, search or mcp; otherwise the same as `tool_name`
    tool_name = ""  # the client's own name for the tool
    call_id = ""  # the same before and after one call, where the client gives one
    in_background = False  # the call goes on after its post-tool hook
    command = ""
    paths: tuple[str, ...] = ()  # absolute, with symlinks not resolved
    new_text = ""  # what a write or an edit puts there
    old_text = ""  # what an edit takes away
    output = ""  # all that a finished shell command printed
    error = ""
    failed_unnoticed = False  # the client has called the hook for a success, and will not call the one for a failure
    seconds = 0.0  # how long the call took, where the client says
    started_in = ""  # the session's folder, where a client lets one call run in another
    parts: "tuple[Event, ...]" = ()  # the steps of a call that does several things, each to be judged by itself
    unwired = False  # the repo is not wired to this client, whatever it is to others
    from_stranger = False  # a client that we do not know has run Claude Code's entry
    is_repeat = False  # another entry has just been sent the same payload

    def __init__(self, payload: "dict[str, Any]") -> None:
        self.payload = payload
        self.tool_input: dict[str, Any] = {}

    @property
    def each_part(self) -> "tuple[Event, ...]":
        """The call's parts, or the call itself if it does only one thing."""
        return self.parts or (self,)

    @property
    def runs_command(self) -> bool:
        return self.tool in ("shell", "powershell")

    @property
    def writes_file(self) -> bool:
        return self.tool in ("write", "edit")

    def take_as_mcp_call(self, tool_name: str) -> None:
        """An MCP tool's arguments mean whatever its server says, so none of them is a command or a path."""
        self.tool, self.tool_name = "mcp", tool_name
        self.command, self.paths = "", ()

    def part(self, **fields: object) -> "Event":
        part = Event(self.payload)
        vars(part).update(vars(self), **fields)
        return part


class Reply:
    """`context` goes to the model and `notice` to the user. `decision` is "deny", "ask" or empty: never "allow"."""

    __slots__ = ("context", "decision", "did", "notice", "reason")

    def __init__(
        self, *, context: str = "", notice: str = "", decision: str = "", reason: str = "", did: str = ""
    ) -> None:
        self.context, self.notice, self.decision, self.reason = context, notice, decision, reason
        self.did = did  # for `aios status` alone

    def without_asking(self) -> "Reply":
        """For a client that cannot be relied on to put a hook's question to the user."""
        if self.decision != "ask":
            return self
        reason = f"{self.reason}\nOnly the user can approve this. Ask the user, and if they want it, let them run it."
        return Reply(context=self.context, notice=self.notice, decision="deny", reason=reason)


def mapping_at(mapping: "dict[str, Any]", key: str) -> "dict[str, Any]":
    value = mapping.get(key)
    return value if isinstance(value, dict) else {}


def text_at(mapping: "dict[str, Any]", key: str) -> str:
    value = mapping.get(key)
    return value if isinstance(value, str) else ""


def shell_quoted(word: str) -> str:
    """The word as a shell must be given it. shlex would import `re`."""
    return "'" + word.replace("'", "'\\''") + "'"
