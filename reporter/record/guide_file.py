"""guide.json, the file that may travel with the data: writing it, its schema, and reading it."""

import datetime
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from reporter.errors import InputError
from reporter.record.disclosure import Disclosure, PublicTable
from reporter.record.report import Report
from reporter.record.storage import load_report
from reporter.version import __version__

GUIDE_NAME = "guide.json"
GUIDE_FORMAT = 1
_MARK = re.compile(rb'"document"\s*:\s*"reporter guide"')
_REMEDY = "Get it again from its publisher, or write it with --audience plain --format lookup."
_LARGEST_FIGURE = 1e150  # so that its square is finite


@dataclass(frozen=True)
class PublicGuide:
    """How accurate the figures of one release are, as far as the public may know it."""

    document: Literal["reporter guide"]  # tells it from a report.json
    format: int
    title: str
    date: datetime.date
    names: tuple[str, ...]  # of each table, as the brief has it; empty text where there is one
    focus: int | None  # the place in the tables of the one to use unless told otherwise, if any
    release: Disclosure


@cache
def _adapter() -> TypeAdapter[PublicGuide]:
    return TypeAdapter(PublicGuide)


def guide_json(guide: PublicGuide) -> bytes:
    """The bytes of guide.json."""
    return _adapter().dump_json(guide, indent=1) + b"\n"


def guide_schema() -> dict[str, Any]:
    """The JSON Schema of guide.json."""
    schema = _adapter().json_schema(mode="serialization")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema


def load_guide_or_report(path: Path) -> PublicGuide | Report:
    """Reads a guide.json, a report.json or a report.pdf, whichever `path` is."""
    try:
        content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}. Give a guide.json, report.json or report.pdf."
        ) from error
    if path.name == GUIDE_NAME or _MARK.search(content):
        return _parse_guide(content, path)
    return load_report(path)


def _parse_guide(content: bytes, path: Path) -> PublicGuide:
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not a whole guide. {_REMEDY}") from error
    version = stored.get("format") if isinstance(stored, dict) else None
    if not isinstance(version, int) or version < 1 or "document" not in stored:
        raise InputError(
            f"{path}: this is not a guide: it lacks the keys `document` and `format`. {_REMEDY}"
        )
    if version > GUIDE_FORMAT:
        raise InputError(
            f"{path}: this guide is in format {version}, but reporter {__version__} knows "
            f"formats up to {GUIDE_FORMAT}. Upgrade reporter to open it."
        )
    try:
        guide = _adapter().validate_json(content, strict=True)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise InputError(f"{path}: {place}: {fault['msg']}. {_REMEDY}") from None
    if damage := next(_damage_in(guide), None):
        raise InputError(f"{path}: {damage}. {_REMEDY}")
    return guide


def _damage_in(guide: PublicGuide) -> Iterator[str]:
    """What no guide that reporter wrote could hold, each with its place."""
    release = guide.release
    if not release.tables:
        yield "release.tables: there are none"
    if len(guide.names) != len(release.tables):
        yield "names: there must be one for each table"
    if guide.focus is not None and not 0 <= guide.focus < len(release.tables):
        yield "focus: there is no such table"
    if not 0 < release.coverage <= 1:
        yield "release.coverage: it must be above 0, and at most 1"
    if not 0 < release.tolerance < math.inf:
        yield "release.tolerance: it must be above 0"
    for place, table in enumerate(release.tables):
        for damage in _damage_in_table(table):
            yield f"release.tables.{place}.{damage}"


def _damage_in_table(table: PublicTable) -> Iterator[str]:
    if not 0 <= table.clear_from < math.inf:
        yield "clear_from: it must be 0 or more"
    end_of_last = -math.inf
    for place, row in enumerate(table.rows):
        low = -math.inf if row.low is None else row.low
        if not end_of_last <= low < row.high < _LARGEST_FIGURE:
            yield f"rows.{place}: its sizes are out of order"
        if (row.use is None) != (row.margin is None):
            yield f"rows.{place}: it must have both a use and a margin, or neither"
        if row.margin is not None and not 1 / _LARGEST_FIGURE < row.margin < _LARGEST_FIGURE:
            yield f"rows.{place}.margin: it must be a number above 0"
        end_of_last = row.high
