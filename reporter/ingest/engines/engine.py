"""What the SQL needs from an engine: a way to run it, and the few words that differ."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, Literal

from numpy.typing import NDArray

from reporter.ingest.table import Table

# What str.strip leaves, so that an engine and Python agree on which rows are blank.
NOT_SPACE = r"[^\t-\r\x1c-\x1f\x85\p{Z}]"


class MalformedTextError(Exception):
    """A text file that began cleanly is not clean throughout, and needs a surer reading."""


class Engine(ABC):
    """A database that runs our SQL, and writes the expressions that differ between databases.

    The expressions here are DuckDB's, and Spark overrides those that it spells otherwise. Their
    arguments are SQL too, apart from patterns and the values of literals.
    """

    name: Literal["DuckDB", "Spark"]

    @abstractmethod
    def scan(self, tables: Sequence[Table]) -> str:
        """Write a query for the rows of tables that are stored alike.

        Its columns are the cells, as c0, c1, ..., and `file`, the index of the row's table.
        """

    @abstractmethod
    def rows(self, query: str) -> list[tuple[Any, ...]]:
        """Run a query, and fetch its result as rows."""

    @abstractmethod
    def arrays(self, query: str) -> dict[str, NDArray[Any]]:
        """Run a query, and fetch its result by column. It must be all numbers, none null."""

    @abstractmethod
    def materialize(self, query: str) -> str:
        """Store a query's result inside the engine, and return the name of that table."""

    def materialize_each(self, shared: str, queries: Mapping[str, Sequence[str]]) -> list[str]:
        """Store the results of several queries, and return a table to select from for each.

        `queries` maps each query to its columns, and all may use the WITH clauses in `shared`.
        They run as one, so that the engine can read the rows once for all of them.
        """
        all_columns = dict.fromkeys(chain.from_iterable(queries.values()))
        padded_queries = []
        for nth, (query, columns) in enumerate(queries.items()):
            padded = [name if name in columns else f"NULL AS {name}" for name in all_columns]
            padded_queries.append(f"SELECT {nth} AS nth, {', '.join(padded)} FROM ({query})")
        stored = self.materialize(f"WITH {shared} {' UNION ALL '.join(padded_queries)}")
        return [
            f"(SELECT {', '.join(columns)} FROM {stored} WHERE nth = {nth})"
            for nth, columns in enumerate(queries.values())
        ]

    def repeated(self, query: str, rows: int | None, most: int) -> list[int]:
        """Find the lowest integers that stand more than once in a query's column `value`.

        `rows` is the size of the query's result if that is known, and `most` how many to return.
        """
        found = self.rows(
            f"SELECT value FROM ({query}) GROUP BY 1 HAVING count(*) > 1 ORDER BY 1 LIMIT {most}"
        )
        return [value for (value,) in found]

    def string_literal(self, value: str) -> str:
        """Write any text as a SQL literal."""
        escaped = value.encode(errors="replace").decode().replace("'", "''")
        return "('" + escaped.replace("\0", "' || chr(0) || '") + "')"

    def tidy(self, text: str) -> str:
        """Write SQL for the text without spaces around it, and with its accents composed."""
        return f"nfc_normalize(trim({text}))"

    def plain_number(self, text: str) -> str:
        """Write SQL for the number in a text, if spelt as programs do, or else null."""
        # DuckDB also reads "1_4", "+-1" and "nan(1)" as numbers. A pattern would be slower.
        is_odd = " OR ".join(f"contains({text}, '{part}')" for part in ("_", "+-", "("))
        return f"CASE WHEN NOT ({is_odd}) THEN TRY_CAST({text} AS DOUBLE) END"

    def double_as_text(self, value: str) -> str:
        """Write SQL for a DOUBLE as Python prints it: 0.0005, 1e-05, 2e+21, inf."""
        return f"CAST({value} AS STRING)"

    def matches(self, text: str, pattern: str) -> str:
        """Write the condition that a regular expression matches somewhere in the text."""
        return f"regexp_matches({text}, {self.string_literal(pattern)})"

    def without(self, text: str, pattern: str) -> str:
        """Write SQL for the text with every match of a regular expression removed."""
        return f"regexp_replace({text}, {self.string_literal(pattern)}, '', 'g')"

    def pick(self, values: Sequence[str], index: str) -> str:
        """Write SQL for the value at an index that counts from 0."""
        return f"[{', '.join(values)}][{index} + 1]"

    def unnest(self, lists: Mapping[str, Sequence[str]]) -> str:
        """Write named columns that have a row for each place in their equally long lists."""
        columns = [f"unnest([{', '.join(values)}]) AS {name}" for name, values in lists.items()]
        return ", ".join(columns)

    def instant(self, text: str) -> str:
        """Write SQL for the time in a text, or null. Without a zone it is in the session's."""
        return f"TRY_CAST({text} AS TIMESTAMPTZ)"

    def hash(self, columns: Sequence[str]) -> str:
        """Write SQL for a hash of the columns, as a 64-bit integer."""
        # Hashed twice: DuckDB combines columns so simply that sums of the result can coincide.
        return f"CAST(hash(hash({', '.join(columns)})) >> 1 AS BIGINT)"

    def exact_sum(self, integer: str) -> str:
        """Write SQL for a sum of 64-bit integers that cannot overflow."""
        return f"sum({integer})"

    def wide(self, integer: str) -> str:
        """Write SQL for an integer in a type with room for its product with a row count."""
        return f"CAST({integer} AS HUGEINT)"

    def literal(self, value: object) -> str:
        """Write a Python value as a SQL literal. A float keeps every bit."""
        if value is None:
            return "NULL"
        if isinstance(value, int):
            return str(value)
        if not isinstance(value, float):
            return self.string_literal(str(value))
        if math.isfinite(value):
            return f"{value:.17e}"
        return f"CAST('{value}' AS DOUBLE)"

    def has_values(self, values: Mapping[str, object]) -> str:
        """Write the condition that each column has its given value, which may be null."""
        tests = (
            f"{name} IS NOT DISTINCT FROM {self.literal(value)}" for name, value in values.items()
        )
        return " AND ".join(tests) or "TRUE"

    def is_filled(self, cells: Sequence[str], *, starts_with_number: bool = False) -> str:
        """Write the condition that a row holds more than delimiters and spaces."""
        # A look at the first cell spares most rows the slow test of all cells.
        if starts_with_number:
            first_is_filled = f"{cells[0]} IS NOT NULL"
        else:
            first_is_filled = f"{cells[0]} BETWEEN '!' AND '~'"
        joined = f"concat_ws('', {', '.join(cells)})"
        return f"{first_is_filled} OR {self.matches(joined, NOT_SPACE)}"


def same(left: str, right: str, columns: Sequence[str]) -> str:
    """Write the condition that two tables agree in these columns, where null equals null."""
    tests = (f"{left}.{name} IS NOT DISTINCT FROM {right}.{name}" for name in columns)
    return " AND ".join(tests) or "TRUE"


def union(queries: Sequence[str]) -> str:
    """Join queries with UNION ALL, as a balanced tree since engines limit the depth of a query."""
    if len(queries) == 1:
        return queries[0]
    half = len(queries) // 2
    return f"({union(queries[:half])}) UNION ALL ({union(queries[half:])})"
