"""report.json: writing it, its JSON Schema, and reading it back from a file or a PDF."""

import io
import json
import logging
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from reporter.errors import InputError
from reporter.record.bounds import impossibilities
from reporter.record.report import FORMAT, Report
from reporter.version import __version__

JSON_NAME = "report.json"
_MOST_INDENTED = 500  # settings; nobody reads more by eye, and spaces are a quarter of the file
_LARGEST_UNNAMED = 500_000_000  # so that long JSON Lines are not read whole to find out


@cache
def _adapter() -> TypeAdapter[Report]:
    return TypeAdapter(Report)


def to_json(report: Report) -> bytes:
    """The bytes of report.json."""
    indent = 1 if len(report.settings) <= _MOST_INDENTED else None
    return _adapter().dump_json(report, indent=indent, by_alias=True) + b"\n"


def json_schema() -> dict[str, Any]:
    """The JSON Schema of report.json."""
    schema = _adapter().json_schema(mode="serialization")
    schema["$defs"]["InputOptions"]["properties"]["epsilon"]["anyOf"].append({"const": "Infinity"})
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema


def is_report(path: Path) -> bool:
    """Whether `path` is a stored report rather than evaluation results."""
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            start = file.read(200).removeprefix(b"\xef\xbb\xbf").lstrip()
        if start.startswith(b"%PDF"):
            return True
        # Other tools may have reordered the keys, so any of ours can come first.
        first_key = re.match(rb'\{\s*"(\w+)"', start)
        if not first_key or first_key[1].decode() not in Report.__annotations__:
            return False
        if path.stat().st_size > _LARGEST_UNNAMED and path.name != JSON_NAME:
            return False
        stored = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return path.name == JSON_NAME  # so that a damaged report is named as one
    return "format" in stored and ("settings" in stored or path.name == JSON_NAME)


@dataclass(frozen=True)
class StoredPdf:
    """A report.pdf as it was read from disk, with the files attached to it."""

    content: bytes
    attachments: dict[str, list[bytes]]  # a PDF may hold several files of one name


@dataclass(frozen=True)
class Stored:
    """A report that was read from disk, both as it was written and as today's `Report`."""

    fields: dict[str, Any]  # the JSON as it was stored
    report: Report  # with defaults for what that lacks
    pdf: StoredPdf | None  # if it was read from one


def load_report(path: Path) -> Report:
    """Reads a report.json, or the one attached to a report.pdf."""
    return load_stored(path).report


def load_stored(path: Path) -> Stored:
    """Reads a report as `load_report` does, and keeps its raw form for `verify`."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give a report.json or report.pdf.") from error
    pdf = None
    if content.lstrip().startswith(b"%PDF"):
        pdf = _read_pdf(path, content)
        content = pdf.attachments[JSON_NAME][0]
    remedy = "Give the report.json or report.pdf of an audit or review edition, unedited."
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not a whole report. {remedy}") from error
    version = stored.get("format") if isinstance(stored, dict) else None
    if not isinstance(version, int):
        raise InputError(f"{path}: this is not a report: it has no format number. {remedy}")
    if version > FORMAT:
        raise InputError(
            f"{path}: this report is in format {version}, but reporter {__version__} knows "
            f"formats up to {FORMAT}. Upgrade reporter to open it."
        )
    try:
        report = _adapter().validate_python(stored)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise InputError(f"{path}: {place}: {fault['msg']}. {remedy}") from None
    if impossible := next(impossibilities(report), None):
        raise InputError(f"{path}: {impossible}. {remedy}")
    return Stored(stored, report, pdf)


def _read_pdf(path: Path, content: bytes) -> StoredPdf:
    from pypdf import PdfReader  # only when a PDF is read: it is slow to import

    # Without a handler, Python prints pypdf's own notes on a damaged file beside ours.
    logging.getLogger("pypdf").addHandler(logging.NullHandler())
    try:
        attached = PdfReader(io.BytesIO(content)).attachments
        attachments = {name: list(map(bytes, attached[name])) for name in attached}
    except Exception as error:  # pypdf raises many kinds on damaged files
        raise InputError(f"{path}: this PDF is damaged. Give its {JSON_NAME} instead.") from error
    if not attachments.get(JSON_NAME):
        raise InputError(
            f"{path}: this PDF has no {JSON_NAME} attached. The plain brief carries none, and "
            "printing to PDF removes it. Give the audit or review edition as it was written."
        )
    return StoredPdf(content, attachments)
