"""What a table without known names may mean. A guess is only ever suggested, never used."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.schema.columns import find_loosely, is_numeric, stored_columns
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.numerals import plain_float
from reporter.ingest.vocabulary.roles import (
    ANSWERS,
    MEAN_ERRORS,
    NOISE,
    is_error,
    is_statistic,
    role_of,
    words_of,
)
from reporter.ingest.wording import each_with

MOST_COMPARED = 12  # columns or patterns, since each is compared with every other
# The US census's summary file and its edited file, and Privacy Sandbox's word for a true value.
TRUTH_WORDS = ("sf", "sf1", "cef", "unnoised")

_Family = dict[str, Column]  # the columns that a pattern matches, by what its * stands for


@dataclass(frozen=True)
class _Side:
    """Columns that may be the true answers, or the noisy ones."""

    name: str  # a column's name, or a pattern such as *_dp
    columns: list[Column]


def guess_answers(table: Table, mapping: ColumnMap) -> tuple[list[str], bool]:
    """Return arguments that may name the answers, and whether it is clear which are the true ones.

    There are no arguments if no columns look like a pair.
    """
    named = {role: mapping.roles[role] for role in ANSWERS if role in mapping.roles}
    columns = [c for c in stored_columns(mapping.unassigned) if c.name and not is_error(c.name)]
    sides, unpaired = _paired_families(table, [*named.values(), *columns])
    if not sides:
        counts = [column for column in columns if not is_statistic(column.name)]
        sides = _close_pair(table, list(named.values()), counts)
    if not sides:
        return [], False
    true, noisy = sorted(sides, key=lambda side: _truthfulness(table, side, named), reverse=True)
    has_names = named or any(_answer_role_in(side.name) for side in sides)
    if not has_names and not _look_like_answers(table, true, noisy):
        return [], False
    is_clear = _truthfulness(table, true, named) != _truthfulness(table, noisy, named)
    stated = [f"true_answer={true.name}", f"noisy_answer={noisy.name}"]
    return each_with("--column", stated) + each_with("--ignore", unpaired), is_clear


def guess_errors(mapping: ColumnMap) -> list[str]:
    """Return arguments for columns such as mae_laplace and mae_gauss, if there are any."""
    for pattern, family in _families(stored_columns(mapping.unassigned)).items():
        role = role_of(pattern)
        # In mae_mean and mae_std, the * is no algorithm.
        if role in MEAN_ERRORS and not any(map(is_statistic, family)):
            return ["--column", f"{role}={pattern}"]
    return []


def guess_noise(table: Table, mapping: ColumnMap) -> list[str]:
    """Return arguments for a true answer and a column called "noise", if that is ever negative."""
    columns = stored_columns(mapping.unassigned)
    noise = find_loosely(columns, NOISE)
    if noise is None or "noisy_answer" in mapping.roles:
        return []
    if not any(cell.startswith("-") for cell in table.sample_of(noise)):
        return []
    stated = [f"{NOISE}={noise.label}"]
    if "true_answer" not in mapping.roles:
        truths = [column for column in columns if _answer_role_in(column.name) == "true_answer"]
        if len(truths) != 1:
            return []
        stated.insert(0, f"true_answer={truths[0].label}")
    return each_with("--column", stated)


def _paired_families(table: Table, columns: list[Column]) -> tuple[list[_Side], list[str]]:
    """Two patterns whose columns pair up, and the labels of their columns that have no partner."""
    families = _families(columns)
    patterns = _best_patterns(families)
    if patterns is None:
        return [], []
    first, second = (families[pattern] for pattern in patterns)
    shared = [name for name in first if name in second and is_numeric(table, first[name])]
    if not shared or not _are_close(table, first[shared[0]], second[shared[0]], tolerance=10):
        return [], []
    paired = set(shared)
    sides, unpaired = [], []
    for pattern in patterns:
        family = families[pattern]
        sides.append(_Side(pattern, [family[name] for name in shared]))
        unpaired += [column.label for name, column in family.items() if name not in paired]
    return sides, unpaired


def _families(columns: list[Column]) -> dict[str, _Family]:
    """Group the columns by their last word, as in *_dp, and by their first, as in true_*."""
    families: dict[str, _Family] = defaultdict(dict)
    for column in columns:
        if match := re.fullmatch(r"(.+)([-_. ][^-_. ]+)", column.name):
            variable, ending = match.groups()
            families[f"*{ending}"][variable] = column
        if match := re.fullmatch(r"([^-_. ]+[-_. ])(.+)", column.name):
            beginning, variable = match.groups()
            families[f"{beginning}*"][variable] = column
    return families


def _best_patterns(families: dict[str, _Family]) -> tuple[str, str] | None:
    """The two patterns that share the most variables. One that names an answer is preferred."""

    def shared_variables(pair: tuple[str, str]) -> int:
        return len(families[pair[0]].keys() & families[pair[1]].keys())

    def rank(pair: tuple[str, str]) -> tuple[bool, int]:
        return any(map(_answer_role_in, pair)), shared_variables(pair)

    def likeliest_first(pattern: str) -> tuple[bool, int]:
        return not _answer_role_in(pattern), -len(families[pattern])

    likeliest = sorted(families, key=likeliest_first)[:MOST_COMPARED]
    pairs = [pair for pair in combinations(likeliest, 2) if shared_variables(pair) > 1]
    return max(pairs, key=rank, default=None)


def _close_pair(table: Table, named: list[Column], columns: list[Column]) -> list[_Side]:
    """The two columns whose values are close, if there is only one such pair."""
    close = []
    for pair in combinations([*named, *columns[:MOST_COMPARED]], 2):
        if set(named) <= set(pair) and _are_close(table, *pair, tolerance=0.5):
            close.append(pair)
    if len(close) != 1:
        return []
    return [_Side(column.label, [column]) for column in close[0]]


def _are_close(table: Table, first: Column, second: Column, tolerance: float) -> bool:
    """Whether two columns differ, but by less than `tolerance` times their size."""
    pairs = _number_pairs(table, first, second)
    gap = sum(abs(a - b) for a, b in pairs)
    size = sum(abs(a + b) / 2 for a, b in pairs)
    return 0 < gap < tolerance * size


def _look_like_answers(table: Table, true: _Side, noisy: _Side) -> bool:
    """Whether one side holds counts, and the other follows them closely for their spread."""
    pairs = []
    for columns in zip(true.columns[:MOST_COMPARED], noisy.columns, strict=False):
        pairs += _number_pairs(table, *columns)
    if not pairs or not _holds_counts(table, true):
        return False
    mean = sum(count for count, _ in pairs) / len(pairs)
    spread = sum(abs(count - mean) for count, _ in pairs)
    return sum(abs(count - answer) for count, answer in pairs) < spread / 2


def _number_pairs(table: Table, first: Column, second: Column) -> list[tuple[float, float]]:
    """The values of two columns, in those of the first rows where both are numbers."""
    pairs = []
    for row in table.sample:
        with suppress(ValueError):
            pairs.append((plain_float(row[first.index or 0]), plain_float(row[second.index or 0])))
    return pairs


def _answer_role_in(name: str) -> str | None:
    for word in words_of(name):
        if word in TRUTH_WORDS:
            return "true_answer"
        if role_of(word) in ANSWERS:
            return role_of(word)
    return None


def _truthfulness(table: Table, side: _Side, named: dict[str, Column]) -> tuple[int, bool]:
    """Rank a side as the truth: by its name, and then by holding nothing but counts."""
    roles = [role for role, column in named.items() if column in side.columns]
    role = roles[0] if roles else _answer_role_in(side.name)
    by_name = {"true_answer": 1, None: 0, "noisy_answer": -1}[role]
    return by_name, _holds_counts(table, side)


def _holds_counts(table: Table, side: _Side) -> bool:
    cells = []
    for column in side.columns[:MOST_COMPARED]:
        cells += table.sample_of(column)
    return all(cell.removesuffix(".0").isdigit() for cell in cells)
