"""A limit on this process's own work, which bounds every loop and regular expression at once."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
else:
    import _signal as signal  # `signal` itself imports enum


class OutOfTime(BaseException):
    """Not an Exception, so that no rule takes it for a failure of its own and carries on."""


class TimeLimit:
    """Raises OutOfTime inside its `with` block. It counts CPU time, so a busy machine does not set it off.

    It works in the main thread only, and limits do not nest.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def __enter__(self) -> None:
        signal.signal(signal.SIGVTALRM, _give_up)
        signal.setitimer(signal.ITIMER_VIRTUAL, self._seconds)

    def __exit__(self, *_: object) -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def end_process_after(seconds: float) -> None:
    """Have the kernel end this process once it has used that much CPU time."""
    signal.signal(signal.SIGVTALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)


def _give_up(*_: object) -> None:
    raise OutOfTime
