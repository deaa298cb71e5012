"""SQL that reads a cell as a number or as a label.

A label is a value that is only compared with others, such as a key or an algorithm's name.
In each function, `cell` is the SQL for the cell, and `column` says how it is stored.
"""

from collections.abc import Sequence
from typing import Literal

from reporter.ingest.engines.engine import Engine
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.table import NUMBER_KINDS, Column
from reporter.ingest.vocabulary.numerals import METRICS_TUPLE, SPACES, WITH_MARK

# What labels are taken for when they are compared: as numbers, 7 and 7.0 are equal.
Comparison = Literal["text", "integer", "number", "boolean"]

# The parts of a tuple as Python prints it, such as ('a', np.int64(3)).
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*["]"""
_ITEM = rf"""(?:{_QUOTED}|\((?:{_QUOTED}|[^()'"])*\)|[^,('"])+"""
_WRAPPED = r"^ *(?:np[.][a-z0-9]+|Timestamp|Period|Decimal)[(]'?([^')]*)"

_METRIC = r"^MetricsTuple\((?:.*, )?{}=(?:np\.\w+\()?([^,)]+)"
_LONG_DECIMAL = r"^-?[1-9][0-9]{15,}([.][0-9]*)?$"  # has more digits than a DOUBLE keeps


def number(
    engine: Engine, cell: str, column: Column, mapping: ColumnMap, *, is_answer: bool
) -> str:
    """SQL for the cell as a DOUBLE, or null if the cell is empty or is no number."""
    # A 32-bit 0.1 widens to 0.10000000149, which is right for an answer but not for a budget.
    if column.kind in NUMBER_KINDS and (column.kind != "float32" or is_answer):
        return f"CAST({cell} AS DOUBLE)"
    if column.kind != "text" or column.index is None:
        return engine.plain_number(f"CAST({cell} AS STRING)")
    if mapping.has_metrics_tuples:
        pattern = _METRIC.format(column.metric) if column.metric else METRICS_TUPLE
        value = f"regexp_extract({cell}, {engine.string_literal(pattern)}, 1)"
        cell = f"coalesce(nullif({value}, ''), {cell})"
    quick = engine.plain_number(cell)
    if mapping.decimal == ",":
        pointed = engine.plain_number(f"replace({cell}, ',', '.')")
        quick = f"CASE WHEN {cell} NOT LIKE '%.%' THEN {pointed} END"
    return f"coalesce({quick}, {_formatted_number(engine, cell, mapping)})"


def _formatted_number(engine: Engine, cell: str, mapping: ColumnMap) -> str:
    """SQL for a number with thousands separators, a true minus sign or the sign for infinity."""
    text = engine.tidy(cell)
    thousands = "," if mapping.decimal == "." else "."
    digits = engine.without(text, f"[{thousands}{SPACES}]")
    plain = f"replace(replace({digits}, ',', '.'), {engine.string_literal('−')}, '-')"
    return f"""CASE
        WHEN {engine.matches(text, WITH_MARK[mapping.decimal])} THEN TRY_CAST({plain} AS DOUBLE)
        WHEN {text} = {engine.string_literal("∞")} THEN CAST('inf' AS DOUBLE) END"""


def is_empty(engine: Engine, cell: str, column: Column) -> str:
    """SQL for whether the cell is null or holds only spaces."""
    if column.kind != "text":
        return f"{cell} IS NULL"
    blank = f"coalesce({engine.tidy(cell)}, '') = ''"
    # The first test spares most cells the second.
    return f"CASE WHEN {cell} BETWEEN '!' AND '~' THEN FALSE ELSE {blank} END"


def is_suppressed(engine: Engine, cell: str, column: Column, markers: Sequence[str]) -> str:
    """SQL for whether the cell holds a marker given to --suppressed.

    A marker that is a number, such as -999, is also found where it is written -999.0.
    """
    text = f"CAST({cell} AS STRING)"
    literals = [engine.string_literal(marker.strip()) for marker in markers]
    value = f"CAST({cell} AS DOUBLE)" if column.kind in NUMBER_KINDS else engine.plain_number(text)
    tests = [f"{value} = {engine.plain_number(literal)}" for literal in literals]
    if column.kind not in NUMBER_KINDS:
        tests.append(f"{engine.tidy(text)} IN ({', '.join(literals)})")
    return f"coalesce({' OR '.join(tests)}, FALSE)"


def comparison(columns: Sequence[Column]) -> Comparison:
    """How the columns that hold one key are compared. Text is a number only beside a number."""
    kinds = {column.kind for column in columns}
    if kinds == {"integer"}:
        return "integer"
    if kinds & set(NUMBER_KINDS):
        return "number"
    if "boolean" in kinds:
        return "boolean"
    return "text"


def label(engine: Engine, cell: str, column: Column, compared_as: Comparison) -> str:
    """SQL for the cell as a label: a BIGINT if compared as such, or else text, never null."""
    if compared_as == "integer":
        return f"CAST({cell} AS BIGINT)"
    text = f"CAST({cell} AS STRING)"
    if column.element:
        text = _tuple_item(engine, cell, *column.element)
    if column.kind in ("float", "float32"):
        text = _float_as_label(engine, cell, text, column)
    elif column.kind == "other":
        text = engine.without(text, r" 00:00:00(\+00)?$")  # a date that was stored as a time
    elif column.kind == "text":
        text = engine.tidy(text)
        if compared_as == "number":
            text = _normalized_number(engine, text)
    if compared_as == "boolean":
        text = f"CASE WHEN lower({text}) IN ('true', 'false') THEN lower({text}) ELSE {text} END"
    return f"coalesce({text}, '')"


def as_text(label: str) -> str:
    """SQL for a label of any type as text that is never null."""
    return f"coalesce(CAST({label} AS STRING), '')"


def _float_as_label(engine: Engine, cell: str, text: str, column: Column) -> str:
    """SQL for a float or a decimal as text. A long id keeps every digit."""
    # Through text, since a float32 gains digits as a DOUBLE, and so may a decimal in DuckDB 1.
    printed = f"CAST({text} AS DOUBLE)"
    value = printed if column.kind == "float32" else cell
    is_long = f"abs(CAST({cell} AS DOUBLE)) >= 1e15 AND {engine.matches(text, _LONG_DECIMAL)}"
    digits = _without_trailing_zeros(engine, text)
    return f"CASE WHEN {is_long} THEN {digits} ELSE {_number_as_label(engine, value, printed)} END"


def _without_trailing_zeros(engine: Engine, text: str) -> str:
    trimmed = engine.without(text, "[.]?0*$")
    return f"CASE WHEN {text} LIKE '%.%' THEN {trimmed} ELSE {text} END"


def _number_as_label(engine: Engine, value: str, printed: str | None = None) -> str:
    """SQL for a number as text, without a point if it is whole.

    `printed` is slower SQL for the same number, to be used only where it is not whole.
    """
    value = f"CAST({value} AS DOUBLE)"
    whole = f"CAST(CAST({value} AS BIGINT) AS STRING)"
    is_whole = f"CASE WHEN abs({value}) <= 1e18 THEN {value} = floor({value}) END"
    return f"CASE WHEN {is_whole} THEN {whole} ELSE {engine.double_as_text(printed or value)} END"


def _normalized_number(engine: Engine, text: str) -> str:
    """SQL that gives 7 for 7.0, 07 and 7e0. Most cells pass the first test."""
    return f"""CASE
        WHEN {text} NOT LIKE '%.%' AND {text} NOT LIKE '0_%' AND {text} NOT LIKE '%e%' THEN {text}
        WHEN {engine.matches(text, _LONG_DECIMAL)} THEN {_without_trailing_zeros(engine, text)}
        ELSE coalesce({_number_as_label(engine, engine.plain_number(text))}, {text}) END"""


def tuple_pattern(length: int, wanted: int = 0) -> str:
    """A regular expression for a printed tuple of this length, which captures the wanted item."""
    items = [_ITEM] * length
    items[wanted] = f"({_ITEM})"
    return r"^\s*\(" + ",".join(items) + r",?\)\s*$"


def _tuple_item(engine: Engine, cell: str, place: int, length: int) -> str:
    """SQL for an item of a printed tuple, without its quotes or a wrapper such as np.int64()."""
    item = f"regexp_extract({cell}, {engine.string_literal(tuple_pattern(length, place))}, 1)"
    bare = engine.without(item, r"""^\s*(None$|nan$|(np\.\w+\()?['"]?)|['"]\)?$""")
    for escaped in "'\\":
        written = engine.string_literal("\\" + escaped)
        bare = f"replace({bare}, {written}, {engine.string_literal(escaped)})"
    # np.int64(3) has no quote before its bracket, and a quoted "(a)" must keep its brackets.
    wrapped = engine.string_literal(_WRAPPED)
    return f"coalesce(nullif(regexp_extract({item}, {wrapped}, 1), ''), {bare})"
