"""Printing, and progress for those who are watching."""

import contextlib
import os
import re
import sys
from collections.abc import Callable, Iterator

# Labels, file names and stored reports may hold escape codes, which a terminal would obey.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def say(text: str) -> None:
    """Prints a result on standard output."""
    try:
        print(_escape_controls(text.rstrip("\n")), flush=True)
    except BrokenPipeError:
        # A reader that left early must not turn the exit code into that of a failed review.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def complain(text: str) -> None:
    """Prints an error or a notice on standard error, after the program's name."""
    print(f"reporter: {_escape_controls(text)}", file=sys.stderr, flush=True)


def _escape_controls(text: str) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


@contextlib.contextmanager
def progress(quiet: bool = False) -> Iterator[Callable[[str], None]]:
    """Gives a function that shows the current stage beside a spinner, if there is a terminal."""
    if quiet or not sys.stderr.isatty():
        yield lambda step: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as display:
        task = display.add_task("Starting")
        yield lambda step: display.update(task, description=_escape_controls(step))
