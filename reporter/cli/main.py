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

BAD_INPUT, UNFINISHED = 2, 4


def main() -> None:
    gc.set_threshold(200_000)  # collecting while the libraries load costs a tenth of a build
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # unused, and its idle threads spin
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # not every console has ε
    # As an exception, a kill unwinds like Ctrl-C and temporary files are removed.
    for stop in (one for one in signal.Signals if one.name in ("SIGTERM", "SIGHUP")):
        if signal.getsignal(stop) != signal.SIG_IGN:  # as under nohup
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
    try:
        # We expand globs ourselves. Click would turn the one after --truth into further inputs.
        code = app(prog_name="reporter", standalone_mode=False, windows_expand_args=False)
    except click.ClickException as error:
        error.show()
        sys.exit(BAD_INPUT)
    except (click.Abort, KeyboardInterrupt):  # Click's own code for this is that of a failed review
        sys.exit(128 + signal.SIGINT)
    except InputError as error:
        command = shlex.join(["reporter", *sys.argv[1:], *error.suggested])
        is_offered = error.suggested and command.isprintable()
        _stop(f"{error}\nTry: {command}" if is_offered else str(error), BAD_INPUT)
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


def _stop(message: str, code: int) -> NoReturn:
    complain(message)
    sys.exit(code)
