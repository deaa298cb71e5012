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
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from reporter.errors import UnfinishedError

NO_PANGO = 3
_INSTALL_PANGO = {
    "darwin": "brew install weasyprint",
    "win32": "pacman -S mingw-w64-x86_64-pango (in MSYS2)",
}
_INSTALL_PANGO_ON_DEBIAN = (
    "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0"
)


@dataclass(frozen=True)
class PdfJob:
    html: str
    assets: dict[str, bytes]
    attachments: dict[str, bytes]
    date: datetime.date


class PdfProcess:
    def __init__(self, worker: "subprocess.Popen[bytes]") -> None:
        self._worker = worker
        self._exchange: threading.Thread | None = None
        self._output = self._log = b""

    def send(self, job: PdfJob) -> None:
        """Returns at once, even while the worker is still loading."""

        def exchange() -> None:
            self._output, self._log = self._worker.communicate(pickle.dumps(job))

        self._exchange = threading.Thread(target=exchange, daemon=True)
        self._exchange.start()

    def receive(self) -> tuple[bytes, list[str]]:
        """The PDF, and the addresses that the pages asked for and were refused."""
        self._finish()
        if self._worker.returncode == NO_PANGO:
            command = _INSTALL_PANGO.get(sys.platform, _INSTALL_PANGO_ON_DEBIAN)
            raise UnfinishedError(f"The PDF needs the Pango library. Install it with: {command}")
        if self._worker.returncode:
            lines = self._log.decode(errors="replace").strip().splitlines()
            reason = lines[-1] if lines else "its process was stopped, perhaps for want of memory"
            raise UnfinishedError(f"The PDF could not be made: {reason}")
        result: tuple[bytes, list[str]] = pickle.loads(self._output)
        return result

    def stop(self) -> None:
        self._worker.kill()
        self._finish()

    def _finish(self) -> None:
        if self._exchange:
            self._exchange.join()


@contextlib.contextmanager
def pdf_process() -> Iterator[PdfProcess]:
    with tempfile.TemporaryDirectory(prefix="reporter-pdf-") as scratch:
        environment = os.environ | {
            "TMPDIR": scratch,  # WeasyPrint copies fonts there, and a stopped worker cannot tidy up
            "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
            "PYTHONHASHSEED": "0",
        }
        pipe = subprocess.PIPE
        command = [sys.executable, "-P", "-m", "reporter.render.pdf.worker"]
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment
        ) as worker:
            process = PdfProcess(worker)
            try:
                yield process
            finally:
                process.stop()
