"""What the SQL needs from an engine: a way to run it, and the few words that differ."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from numpy.typing import NDArray

from reporter.ingest.table import Table

# What str.strip leaves, so that an engine and Python agree on which rows are blank.
NOT_SPACE = r"[^\t-\r\x1c-\x1f\x85\p{Z}]"


class MalformedTextError(Exception):
    """A text file that began cleanly is not clean throughout, and has to be rewritten."""


class Engine(ABC):
    """The words are DuckDB's. Spark overrides those that it spells otherwise."""

    name: Literal["DuckDB", "Spark"]

    @abstractmethod
    def scan(self, tables: Sequence[Table]) -> str:
        """A query for tables stored alike: their cells as c0, c1, ... and `file`, the index."""

    @abstractmethod
    def rows(self, query: str) -> list[tuple[Any, ...]]: ...

    @abstractmethod
    def arrays(self, query: str) -> dict[str, NDArray[Any]]:
        """The result by column. It must be all numbers, and none of them null."""

    @abstractmethod
    def materialize(self, query: str) -> str:
        """Stores the result inside the engine, and returns its name."""

    def materialize_each(self, shared: str, queries: Mapping[str, Sequence[str]]) -> list[str]:
        """A table for each query, given with its columns. All read the WITH clauses in `shared`.

        They run as one, so that the engine can read the rows once for all of them.
        """
        every = dict.fromkeys(name for columns in queries.values() for name in columns)
        padded = (
            f"""SELECT {nth} AS nth, {", ".join(n if n in own else f"NULL AS {n}" for n in every)}
            FROM ({query})"""
            for nth, (query, own) in enumerate(queries.items())
        )
        stored = self.materialize(f"WITH {shared} {' UNION ALL '.join(padded)}")
        return [
            f"(SELECT {', '.join(own)} FROM {stored} WHERE nth = {nth})"
            for nth, own in enumerate(queries.values())
        ]

    def repeated(self, query: str, rows: int | None, most: int) -> list[int]:
        """The lowest integers that stand twice in the column `value`, of so many rows if known."""
        found = self.rows(
            f"SELECT value FROM ({query}) GROUP BY 1 HAVING count(*) > 1 ORDER BY 1 LIMIT {most}"
        )
        return [value for (value,) in found]

    def string_literal(self, value: str) -> str:
        escaped = value.encode(errors="replace").decode().replace("'", "''")
        return "('" + escaped.replace("\0", "' || chr(0) || '") + "')"

    def tidy(self, text: str) -> str:
        """The text without spaces around it, and with its accents composed."""
        return f"nfc_normalize(trim({text}))"

    def plain_number(self, text: str) -> str:
        """The number as programs write it, or null."""
        return f"TRY_CAST({text} AS DOUBLE)"

    def matches(self, text: str, pattern: str) -> str:
        return f"regexp_matches({text}, {self.string_literal(pattern)})"

    def without(self, text: str, pattern: str) -> str:
        """The text with every match removed."""
        return f"regexp_replace({text}, {self.string_literal(pattern)}, '', 'g')"

    def pick(self, values: Sequence[str], index: str) -> str:
        """The value at an index that counts from 0."""
        return f"[{', '.join(values)}][{index} + 1]"

    def unnest(self, lists: Mapping[str, Sequence[str]]) -> str:
        """Columns of these names, with a row for each place in the equally long lists."""
        return ", ".join(f"unnest([{', '.join(each)}]) AS {name}" for name, each in lists.items())

    def instant(self, text: str) -> str:
        """The time, or null. One without a zone is in the session's."""
        return f"TRY_CAST({text} AS TIMESTAMPTZ)"

    def hash(self, columns: Sequence[str]) -> str:
        # Hashed twice: DuckDB combines columns so simply that sums of the result can coincide.
        return f"CAST(hash(hash({', '.join(columns)})) >> 1 AS BIGINT)"

    def exact_sum(self, integer: str) -> str:
        """A sum of 64-bit integers that cannot overflow."""
        return f"sum({integer})"

    def wide(self, integer: str) -> str:
        """With room for its product with a number of rows."""
        return f"CAST({integer} AS HUGEINT)"

    def literal(self, value: object) -> str:
        if value is None:
            return "NULL"
        if isinstance(value, float):
            return f"{value:.17e}" if math.isfinite(value) else f"CAST('{value}' AS DOUBLE)"
        return str(value) if isinstance(value, int) else self.string_literal(str(value))

    def has_values(self, values: Mapping[str, object]) -> str:
        tests = (
            f"{name} IS NOT DISTINCT FROM {self.literal(value)}" for name, value in values.items()
        )
        return " AND ".join(tests) or "TRUE"

    def is_filled(self, cells: Sequence[str], *, starts_with_number: bool = False) -> str:
        """False for a row of bare separators. The first test spares most rows the second."""
        first = (
            f"{cells[0]} IS NOT NULL" if starts_with_number else f"{cells[0]} BETWEEN '!' AND '~'"
        )
        joined = f"concat_ws('', {', '.join(cells)})"
        return f"{first} OR {self.matches(joined, NOT_SPACE)}"


def same(left: str, right: str, columns: Sequence[str]) -> str:
    """A join condition under which null equals null."""
    tests = (f"{left}.{name} IS NOT DISTINCT FROM {right}.{name}" for name in columns)
    return " AND ".join(tests) or "TRUE"


def union(queries: Sequence[str]) -> str:
    """Nested as a balanced tree, since engines limit the depth of a query."""
    if len(queries) == 1:
        return queries[0]
    half = len(queries) // 2
    return f"({union(queries[:half])}) UNION ALL ({union(queries[half:])})"
