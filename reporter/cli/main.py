"""The entry point: runs a command, and turns whatever goes wrong into a message and a code."""

import gc
import io
import os
import shlex
import signal
import sys
from typing import NoReturn

import click

from reporter.cli.commands import app
from reporter.cli.terminal import complain
from reporter.errors import InputError, UnfinishedError

# Exit codes. Those of the verdicts are in commands.py.
BAD_INPUT = 2
UNFINISHED = 4
KILLED = 128  # plus the number of the signal


def main() -> None:
    """Runs the command that `sys.argv` gives, and exits with its code."""
    _set_up_process()
    try:
        # We expand globs ourselves. Click would turn the one after --truth into further inputs.
        code = app(prog_name="reporter", standalone_mode=False, windows_expand_args=False)
    except click.ClickException as error:
        error.show()
        sys.exit(BAD_INPUT)
    except (click.Abort, KeyboardInterrupt):  # Click's own code for this is that of a failed review
        sys.exit(KILLED + signal.SIGINT)
    except InputError as error:
        _stop(_with_suggested_command(error), BAD_INPUT)
    except (UnfinishedError, OSError) as error:
        _stop(str(error), UNFINISHED)
    except MemoryError:
        _stop("Out of memory. Close other programs, or report on fewer settings.", UNFINISHED)
    except Exception as error:
        if os.environ.get("REPORTER_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        _stop(
            f"This is a bug in reporter, not a fault in your input: {error!r}. "
            "Run again with REPORTER_DEBUG=1 to get the details for a bug report.",
            UNFINISHED,
        )
    gc.freeze()  # spares the last collection
    sys.exit(code)


def _set_up_process() -> None:
    gc.set_threshold(200_000)  # collecting while the libraries load costs a tenth of a build
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # unused, and its idle threads spin
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # not every console has ε
    # As an exception, a kill unwinds like Ctrl-C and temporary files are removed.
    kills = [kind for kind in signal.Signals if kind.name in ("SIGTERM", "SIGHUP")]
    for kill in kills:
        if signal.getsignal(kill) != signal.SIG_IGN:  # nohup has it ignored
            signal.signal(kill, lambda number, _frame: sys.exit(KILLED + number))


def _with_suggested_command(error: InputError) -> str:
    """The error's message, followed by the command that would settle it, if there is one."""
    command = shlex.join(["reporter", *sys.argv[1:], *error.suggested])
    if error.suggested and command.isprintable():
        return f"{error}\nTry: {command}"
    return str(error)


def _stop(message: str, code: int) -> NoReturn:
    complain(message)
    sys.exit(code)
