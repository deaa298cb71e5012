"""The two ways in which reporter stops on purpose."""


class ReporterError(Exception):
    """A fault with a message that names the place and the remedy."""


class InputError(ReporterError, ValueError):
    """Bad input, configuration or usage. Nothing was written."""

    suggested: tuple[str, ...] = ()  # arguments that, added to the command, settle it


class UnfinishedError(ReporterError):
    """A fault of the machine, not of the input: no Pango, no Java, a full disk."""
