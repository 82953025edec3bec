"""The errors that a user is meant to read. Each message names the cause and the fix."""


class AiosError(Exception):
    """A refusal or a failure. The command line exits 1."""

    exit_code = 1


class UsageError(AiosError):
    """A request that makes no sense as given. The command line exits 2."""

    exit_code = 2


class VaultUnavailableError(AiosError):
    """Nothing can be written in the vault just now. The same request may succeed later."""


class ReadOnlyError(VaultUnavailableError):
    """This process may not write in the vault, as inside an agent's sandbox."""
