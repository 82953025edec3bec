"""Work in a hook whose failure must not cost the agent the rest of its memory."""

# Failures that could not even be written down, as on a full disk. A start tells of them there and then.
unkept: list[str] = []


class SideStep:
    """`with SideStep("Keeping digests"):` logs a failure for the user, and lets the hook go on."""

    def __init__(self, what: str) -> None:
        self._what = what

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        if not isinstance(error, Exception):
            return False
        from aios_hooks.background import problems

        message, detail = problems.describe(self._what, error)
        if not problems.report(message, detail):
            unkept.append(message)
        return True
