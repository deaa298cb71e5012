"""Reads a PDF as a reader or an archive would."""

import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from pypdf import PdfReader

from tests.tools import TOOLS, require

# veraPDF runs for seconds, so Java's optimising compiler costs more than it saves.
QUICK_JAVA = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


def pdf_pages(path: Path) -> list[str]:
    """Each page's text, with single spaces, so that a sentence is found however it wraps."""
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def verapdf_faults(paths: list[Path], flavour: str) -> list[str]:
    """The rules of PDF/A-3a ("3a") or PDF/UA-1 ("ua1") that the files break.

    Java is slow to start, so pass all files in one call.
    """
    verapdf = (
        os.environ.get("VERAPDF")
        or shutil.which("verapdf", path=TOOLS / "verapdf" / "bin")
        or shutil.which("verapdf")
    )
    require(verapdf is not None, "veraPDF (`make tools`, or set VERAPDF)")
    command = [verapdf, "--flavour", flavour, "--format", "xml", *paths]
    environment = {"JAVA_OPTS": QUICK_JAVA, **os.environ}
    result = subprocess.run(
        command, env=environment, capture_output=True, stdin=subprocess.DEVNULL, timeout=600
    )
    assert result.stdout, f"veraPDF did not run: {result.stderr.decode()}"
    jobs = ElementTree.fromstring(result.stdout).findall("jobs/job")
    assert len(jobs) == len(paths), f"veraPDF read {len(jobs)} of {len(paths)} files"
    faults = []
    for job in jobs:
        faults += [f"{job.findtext('item/name')}: {fault}" for fault in _faults(job)]
    return faults


def _faults(job: ElementTree.Element) -> list[str]:
    if job.find("validationReport[@isCompliant='true']") is not None:
        return []
    broken_rules = [
        f"{rule.get('clause')}-{rule.get('testNumber')} {rule.findtext('description')}"
        f" (at {rule.findtext('check/context')})"
        for rule in job.iterfind(".//rule[@status='failed']")
    ]
    return broken_rules or [f"not validated: {job.findtext('.//exceptionMessage')}"]
