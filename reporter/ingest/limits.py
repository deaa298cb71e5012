"""The sizes beyond which an input is refused. docs/inputs.md states them."""

from reporter.errors import InputError
from reporter.ingest.table import Origin

MEGABYTE = 1_000_000

SETTINGS = 100_000
WHOLE_FILE_BYTES = 500 * MEGABYTE  # of a format that cannot be read piece by piece
LINE_BYTES = 10 * MEGABYTE
JSON_DEPTH = 64
COLUMNS = 20_000
KEYS = 1_000  # columns that identify a query


def check_whole_size(origin: Origin, size: int) -> None:
    """Refuse a file that must be read whole and would take too many bytes."""
    if size > WHOLE_FILE_BYTES:
        raise InputError(
            f"{origin} holds more than {WHOLE_FILE_BYTES // MEGABYTE} MB once unpacked, the limit "
            "for a format that must be read whole. Save it as Parquet, CSV or JSON Lines."
        )


def line_too_long(origin: Origin) -> InputError:
    """Make the refusal of a file with a line beyond the limit."""
    return InputError(
        f"{origin} has a line of more than {LINE_BYTES // MEGABYTE} MB, which is the limit. "
        "Check that it is a table with one row to a line."
    )


def check_width(origin: Origin, width: int) -> None:
    """Refuse a table with too many columns."""
    if width > COLUMNS:
        raise InputError(
            f"{origin} has more than {COLUMNS:,} columns, which is the limit. "
            "Save it with one answer to a row, or as .npy."
        )


def check_keys(origin: Origin, count: int) -> None:
    """Refuse a table in which too many columns identify a query."""
    if count > KEYS:
        raise InputError(
            f"{origin} has {count:,} columns that would identify a query, and the limit is "
            f"{KEYS:,}. Name those that do with --key."
        )


def check_settings(count: int) -> None:
    """Refuse an input with too many settings."""
    if count > SETTINGS:
        raise InputError(
            f"The input has more than {SETTINGS:,} settings, which is the limit. Split it, or "
            "check that no column that changes on every row is read as a setting or given to --by."
        )
