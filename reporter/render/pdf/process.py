"""Starts the PDF worker and talks to it.

A process of its own lets WeasyPrint load while the input is read, use the second core, and
fail for want of Pango without taking the other formats with it.
"""

import contextlib
import datetime
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from reporter.errors import UnfinishedError

NO_PANGO = 3  # an exit code of the worker
_INSTALL_PANGO = {
    "darwin": "brew install weasyprint",
    "win32": "pacman -S mingw-w64-x86_64-pango (in MSYS2)",
}
_INSTALL_PANGO_ON_DEBIAN = (
    "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0"
)


class NoPangoError(UnfinishedError):
    """The Pango library, which the PDF needs, is not installed. Trying again will not help."""


@dataclass(frozen=True)
class PdfJob:
    """The worker's first message: the pages to lay out.

    The charts and then the attachments follow, in a message each.
    """

    html: str
    fonts: dict[str, bytes]  # by their names as assets
    chart_sizes: dict[str, tuple[int, int]]  # in points
    date: datetime.date


class PdfProcess:
    """A running PDF worker, as the main process sees it."""

    def __init__(self, worker: "subprocess.Popen[bytes]", sender: Executor, log: Path) -> None:
        self._worker, self._sender, self._log = worker, sender, log

    def send(self, message: PdfJob | dict[str, bytes]) -> None:
        """Queues a message, and returns at once. If the worker has died, `receive` says why."""
        self._sender.submit(_write_all, self._worker.stdin, pickle.dumps(message))

    def receive(self) -> tuple[bytes, list[str]]:
        """Waits for the PDF, and the addresses that the pages asked for and were refused."""
        output = self._worker.stdout.read() if self._worker.stdout else b""
        if self._worker.wait() == NO_PANGO:
            command = _INSTALL_PANGO.get(sys.platform, _INSTALL_PANGO_ON_DEBIAN)
            raise NoPangoError(f"The PDF needs the Pango library. Install it with: {command}")
        if self._worker.returncode:
            raise UnfinishedError(f"The PDF could not be made: {self._reason_for_failure()}")
        result: tuple[bytes, list[str]] = pickle.loads(output)
        return result

    def _reason_for_failure(self) -> str:
        lines = self._log.read_text("utf-8", "replace").strip().splitlines()
        if lines:
            return lines[-1]
        return "its process stopped, perhaps for want of memory or disk"


@contextlib.contextmanager
def pdf_process() -> Iterator[PdfProcess]:
    """Starts a worker, and stops it on the way out."""
    with contextlib.ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="reporter-pdf-"))
        log = Path(scratch, "log")
        environment = os.environ | {
            "TMPDIR": scratch,  # WeasyPrint copies fonts there, and a stopped worker cannot tidy up
            "PYTHONPATH": os.pathsep.join(entry for entry in sys.path if entry),
            "PYTHONHASHSEED": "0",
        }
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", "reporter.render.pdf.worker"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stack.enter_context(log.open("wb")),
            env=environment,
        )
        stack.enter_context(worker)
        sender = stack.enter_context(ThreadPoolExecutor(1))
        stack.callback(worker.kill)  # first on the way out, so that the sender is not left waiting
        yield PdfProcess(worker, sender, log)


def _write_all(pipe: IO[bytes] | None, content: bytes) -> None:
    rest = memoryview(content)
    while pipe and rest:
        written = pipe.write(rest)  # an unbuffered pipe may take only a part
        rest = rest[written:]
