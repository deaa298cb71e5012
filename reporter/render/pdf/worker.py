"""The PDF worker: reads a pickled job, its charts and attachments, and writes the result."""

import gc
import os
import pickle
import sys
from functools import partial

from reporter.render.pdf.process import NO_PANGO


def main() -> None:
    """Makes one PDF from standard input, and exits."""
    gc.disable()  # layout makes millions of objects and frees few, and the process is short-lived
    results = sys.stdout.buffer
    sys.stdout = sys.stderr  # without Pango, WeasyPrint prints its own advice
    try:
        from reporter.render.pdf.layout import lay_out, warm_up
    except OSError:
        sys.exit(NO_PANGO)
    warm_up()
    next_message = partial(pickle.load, sys.stdin.buffer)
    pickle.dump(lay_out(next_message(), next_message), results)
    results.flush()
    os._exit(0)  # skips freeing those objects one by one


if __name__ == "__main__":
    main()
