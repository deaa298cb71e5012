"""Parquet. Only the schema is read here."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reporter.errors import InputError
from reporter.ingest.engines.duck import DamagedFileError, Duck
from reporter.ingest.formats.opening import Opening
from reporter.ingest.table import SAMPLE_ROWS, Kind, ParquetFile, Table, numbered

# Type names as DuckDB and Spark print them.
KINDS: dict[str, Kind] = {
    r"varchar|string": "text",
    r"u?(tinyint|smallint|int|integer)|bigint": "integer",
    r"double|decimal\(.*\)": "float",
    r"float": "float32",
    r"boolean": "boolean",
}


def kind_of(type_name: str) -> Kind:
    """Unsigned 64-bit integers are "other", and so pass through text, where none can wrap."""
    found = (kind for name, kind in KINDS.items() if re.fullmatch(name, type_name.lower()))
    return next(found, "other")


def damaged(shown: str, format_name: str) -> InputError:
    return InputError(
        f"{shown} is not a whole {format_name} file: it is cut short, damaged or of another "
        "format. Copy or write the file again."
    )


def read_parquet(path: Path, opening: Opening) -> Table:
    local, shown = opening.local, opening.origin.shown
    path = opening.for_engine(path)
    stored = f"read_parquet({local.text(str(path))}, hive_partitioning = false)"
    with _blaming(shown):
        schema = local.rows(f"DESCRIBE SELECT * FROM {stored}")

    def load_sample() -> list[tuple[object, ...]]:
        with _blaming(shown):
            return local.rows(
                f"SELECT CAST(COLUMNS(*) AS VARCHAR) FROM {stored} LIMIT {SAMPLE_ROWS}"
            )

    # DuckDB calls a column without a name C0.
    names = ["" if row[0] == f"C{index}" else row[0] for index, row in enumerate(schema)]
    columns = numbered(names, [kind_of(row[1]) for row in schema])
    return Table(opening.origin, "Parquet", ParquetFile(path), columns, load_sample)


def check_decodes(table: Table, local: Duck) -> None:
    """Reads every value, to learn whether this is the file that the engine failed on."""
    with _blaming(table.origin.shown):
        local.rows(f"SELECT max(hash(COLUMNS(*))) FROM ({local.scan([table])})")


@contextmanager
def _blaming(shown: str) -> Iterator[None]:
    try:
        yield
    except DamagedFileError as error:
        raise damaged(shown, "Parquet") from error
