"""What a table without known names may mean. A guess is only ever suggested, never used."""

import re
from collections import defaultdict
from contextlib import suppress
from itertools import combinations

from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.schema.columns import is_numeric
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.roles import ANSWERS, is_statistic, role_of, words_of
from reporter.ingest.wording import each_with

MOST_COMPARED = 12
CENSUS_TRUTHS = ("sf", "sf1", "cef")  # its summary file and its edited file

Side = tuple[str, list[Column]]  # a name or a pattern, and the columns that it takes


def guess_answers(table: Table, mapping: ColumnMap) -> tuple[list[str], bool]:
    """Arguments that name the answers, if any, and whether it is clear which are the true ones."""
    named = {role: mapping.roles[role] for role in ANSWERS if role in mapping.roles}
    columns = [c for c in mapping.unassigned if c.name and c.index is not None]
    sides, single = _families(table, [*named.values(), *columns])
    counts = [column for column in columns if not is_statistic(column.name)]
    sides = sides or _close_pair(table, list(named.values()), counts)
    if not sides:
        return [], False
    sides.sort(key=lambda side: _truthfulness(table, side, named), reverse=True)
    first, second = (_truthfulness(table, side, named) for side in sides)
    stated = [f"{role}={name}" for role, (name, _) in zip(ANSWERS, sides, strict=True)]
    return each_with("--column", stated) + each_with("--ignore", single), first != second


def _families(table: Table, columns: list[Column]) -> tuple[list[Side], list[str]]:
    """The two endings or beginnings that share the most names, and the columns left single."""
    families: dict[str, dict[str, Column]] = defaultdict(dict)
    for column in columns:
        if match := re.fullmatch(r"(.+)([-_. ][^-_. ]+)", column.name):
            families[f"*{match[2]}"][match[1]] = column
        if match := re.fullmatch(r"([^-_. ]+[-_. ])(.+)", column.name):
            families[f"{match[1]}*"][match[2]] = column

    def rank(pair: tuple[str, str]) -> tuple[bool, int]:
        shared = len(families[pair[0]].keys() & families[pair[1]].keys())
        return shared > 1 and any(map(_role_in, pair)), shared

    largest = sorted(families, key=lambda name: (not _role_in(name), -len(families[name])))
    best = max(combinations(largest[:MOST_COMPARED], 2), key=rank, default=None)
    if best is None or rank(best)[1] < 2:
        return [], []
    one, other = (families[pattern] for pattern in best)
    shared = [v for v in one if v in other and is_numeric(table, one[v])]
    if not shared or not _are_close(table, one[shared[0]], other[shared[0]], times=10):
        return [], []
    kept = set(shared)
    single = [c.label for each in (one, other) for v, c in each.items() if v not in kept]
    return [(pattern, [families[pattern][v] for v in shared]) for pattern in best], single


def _close_pair(table: Table, named: list[Column], columns: list[Column]) -> list[Side]:
    pairs = [
        pair
        for pair in combinations([*named, *columns[:MOST_COMPARED]], 2)
        if set(named) <= set(pair) and _are_close(table, *pair, times=0.5)
    ]
    return [(column.label, [column]) for column in pairs[0]] if len(pairs) == 1 else []


def _are_close(table: Table, one: Column, other: Column, times: float) -> bool:
    pairs = []
    for row in table.sample:
        with suppress(ValueError):
            pairs.append((float(row[one.index or 0]), float(row[other.index or 0])))
    gap, size = sum(abs(a - b) for a, b in pairs), sum(abs(a + b) / 2 for a, b in pairs)
    return 0 < gap < times * size


def _role_in(name: str) -> str | None:
    roles = ("true_answer" if word in CENSUS_TRUTHS else role_of(word) for word in words_of(name))
    return next((role for role in roles if role in ANSWERS), None)


def _truthfulness(table: Table, side: Side, named: dict[str, Column]) -> tuple[int, bool]:
    """By its name, and then by holding only whole numbers that are not negative."""
    name, columns = side
    role = next((role for role, column in named.items() if column in columns), _role_in(name))
    cells = (cell for column in columns[:MOST_COMPARED] for cell in table.sample_of(column))
    are_counts = all(cell.removesuffix(".0").isdigit() for cell in cells)
    return (role == "true_answer") - (role == "noisy_answer"), are_counts
