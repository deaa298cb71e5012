"""Refuses an input that is a copy of another."""

from collections.abc import Mapping, Sequence

from reporter.errors import InputError
from reporter.ingest.schema.column_map import ScanGroup
from reporter.ingest.table import Origin


def refuse_copies(groups: Sequence[ScanGroup], hashes: Mapping[Origin, str]) -> None:
    """Refuses two named files with the same bytes, unless their paths tell them apart.

    Where nothing names a query or a trial, a copy would pass for more evidence.
    """
    for group in groups:
        first_with_content: dict[object, Origin] = {}
        for table in group.tables:
            origin = table.origin
            if origin not in hashes:
                continue
            content = (hashes[origin], *table.constants.values())
            first = first_with_content.setdefault(content, origin)
            if first is not origin and not origin.in_folder and table.sample:
                raise InputError(f"{origin} is a copy of {first}. Leave one out.")
