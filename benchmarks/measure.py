"""Times a command as a whole process and finds its peak memory, workers included."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.1
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int


def measure(command: Sequence[str | Path]) -> Measurement:
    finished = threading.Event()
    with tempfile.TemporaryFile("w+") as messages, ThreadPoolExecutor(1) as sampler:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages)
        tree_peak = sampler.submit(_tree_peak, psutil.Process(process.pid), finished)
        try:
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        finally:
            finished.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            messages.seek(0)
            raise RuntimeError(f"{command} exited with {process.returncode}:\n{messages.read()}")
    return Measurement(seconds, max(tree_peak.result(), usage.ru_maxrss * MAXRSS_BYTES))


def _tree_peak(root: psutil.Process, finished: threading.Event) -> int:
    """The highest summed memory seen while `root` has workers.

    A lone process is not sampled: the kernel knows its peak, and reading its maps slows it.
    """
    peak = 0
    while not finished.wait(SAMPLE_SECONDS):
        with suppress(psutil.NoSuchProcess):
            if workers := root.children(recursive=True):
                peak = max(peak, sum(map(_memory, [root, *workers])))
    return peak


def _memory(process: psutil.Process) -> int:
    """PSS, which counts a page shared between processes once. Only Linux has it."""
    try:
        memory = process.memory_full_info()
    except psutil.NoSuchProcess:
        return 0
    return int(getattr(memory, "pss", memory.rss))
