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

NO_PANGO = 3
_INSTALL_PANGO = {
    "darwin": "brew install weasyprint",
    "win32": "pacman -S mingw-w64-x86_64-pango (in MSYS2)",
}
_INSTALL_PANGO_ON_DEBIAN = (
    "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0"
)


class NoPangoError(UnfinishedError):
    """Unlike a full disk, this will not pass if the build is tried again."""


@dataclass(frozen=True)
class PdfJob:
    """The charts and then the attachments follow, in a message each."""

    html: str
    fonts: dict[str, bytes]
    chart_sizes: dict[str, tuple[int, int]]  # in points
    date: datetime.date


class PdfProcess:
    def __init__(self, worker: "subprocess.Popen[bytes]", sender: Executor, log: Path) -> None:
        self._worker, self._sender, self._log = worker, sender, log

    def send(self, message: PdfJob | dict[str, bytes]) -> None:
        """Returns at once, though the worker may be busy. If it has died, `receive` says why."""
        self._sender.submit(_write, self._worker.stdin, pickle.dumps(message))

    def receive(self) -> tuple[bytes, list[str]]:
        """The PDF, and the addresses that the pages asked for and were refused."""
        output = self._worker.stdout.read() if self._worker.stdout else b""
        if self._worker.wait() == NO_PANGO:
            command = _INSTALL_PANGO.get(sys.platform, _INSTALL_PANGO_ON_DEBIAN)
            raise NoPangoError(f"The PDF needs the Pango library. Install it with: {command}")
        if self._worker.returncode:
            lines = self._log.read_text("utf-8", "replace").strip().splitlines()
            reason = (
                lines[-1] if lines else "its process stopped, perhaps for want of memory or disk"
            )
            raise UnfinishedError(f"The PDF could not be made: {reason}")
        result: tuple[bytes, list[str]] = pickle.loads(output)
        return result


@contextlib.contextmanager
def pdf_process() -> Iterator[PdfProcess]:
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


def _write(pipe: IO[bytes] | None, content: bytes) -> None:
    rest = memoryview(content)
    while pipe and rest:
        rest = rest[pipe.write(rest) :]
