"""Finds the margins of a table: rows such as sex = Total, which hold its records once more.

The rows that are margins in the same keys form a layer. Labels only raise the question. It is
settled by the true counts, which must add up to the same total in every layer.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from reporter.ingest.engines.engine import Engine
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.reduce.settings import SettingValues
from reporter.ingest.vocabulary.labels import MARGIN, REMAINDER
from reporter.ingest.wording import listed, quoted
from reporter.tallies.reading import Inference

MOST_MARGIN_KEYS = 12  # since every choice among them may be tried


@dataclass(frozen=True)
class _Layer:
    """The rows of one dataset that have a margin's label in the same keys."""

    keys: frozenset[str]
    total: float  # of their true counts
    rows: int


@dataclass(frozen=True)
class Margins:
    """The `Total` rows found in a truth table, as how many times each record is counted."""

    fields: Sequence[str] = ()  # the columns that tell the datasets apart
    layers: dict[Hashable, int] = field(default_factory=dict)  # by the values of `fields`
    inferences: tuple[Inference, ...] = ()
    hints: tuple[str, ...] = ()  # for the terminal

    def times_counted(self, setting: SettingValues) -> int:
        """How many times a record of this setting's dataset is counted."""
        return self.layers.get(tuple(setting[name] for name in self.fields), 1)


def find_margins(truth: NormalizedScan, dividing: Sequence[str]) -> Margins:
    """Looks for margins in the keys, and in the --by columns that are `dividing` the records."""
    labels = _margin_labels(truth, [*truth.keys, *dividing])
    if not labels:
        return Margins()
    fields = [name for name in truth.fields if name not in dividing]
    layer_counts = {}
    confirmed: set[str] = set()
    for dataset, layers in _fetch_layers(truth, fields, list(labels)).items():
        keys, layer_counts[dataset] = _confirmed_margins(layers)
        confirmed |= keys

    names = {**truth.key_names, **truth.by}
    inferences: tuple[Inference, ...] = ()
    if confirmed:
        columns = listed(names[key] for key in labels if key in confirmed)
        inferences = (
            Inference(
                "margins", f"the totals in {columns} (not added to the scale)", "their true counts"
            ),
        )
    hints = []
    for key, label in labels.items():
        if key not in confirmed and label:
            hints.append(
                f"The rows with {quoted(label)} in {quoted(names[key])} do not prove to be totals "
                "of the others, so --scale sum counted them as further records. If they are, "
                "give the number of records with --scale N."
            )
    return Margins(fields, layer_counts, inferences, tuple(hints))


def margins_among(truth: NormalizedScan, columns: Sequence[str]) -> dict[str, str]:
    """The label of the margins in each of these columns that proves to have some."""
    labels = _margin_labels(truth, [*columns, *truth.keys])
    if labels.keys().isdisjoint(columns):
        return {}
    confirmed: set[str] = set()
    for layers in _fetch_layers(truth, truth.fields, list(labels)).values():
        confirmed |= _confirmed_margins(layers)[0]
    return {column: labels[column] for column in columns if column in confirmed}


def is_margin_sql(engine: Engine, key: str) -> str:
    """SQL for whether a row's label is one that margins have."""
    return f"({engine.matches(key, MARGIN)} AND NOT {engine.matches(key, REMAINDER)})"


def _margin_labels(truth: NormalizedScan, keys: Sequence[str]) -> dict[str, str]:
    """A margin's label for each of the keys that has one, and other labels too."""
    keys = [key for key in keys if not truth.is_integer(key)]
    if not keys:
        return {}
    searches = []
    for key in keys:
        is_margin = is_margin_sql(truth.job.engine, key)
        searches.append(
            f"CASE WHEN NOT min({is_margin}) THEN max(CASE WHEN {is_margin} THEN {key} END) END"
        )
    # Each label is tested once, and not in every row that has it.
    each_key = ", ".join(f"({key})" for key in keys)
    distinct = f"SELECT {', '.join(keys)} FROM ({truth.sql()}) GROUP BY GROUPING SETS ({each_key})"
    [found] = truth.job.engine.rows(f"SELECT {', '.join(searches)} FROM ({distinct})")
    labels = [(key, label) for key, label in zip(keys, found, strict=True) if label is not None]
    return dict(labels[:MOST_MARGIN_KEYS])


def _fetch_layers(
    truth: NormalizedScan, fields: Sequence[str], keys: Sequence[str]
) -> dict[Hashable, list[_Layer]]:
    """The layers of each dataset, over all its trials."""
    groups = ", ".join([*fields, *(is_margin_sql(truth.job.engine, key) for key in keys)])
    rows = truth.job.engine.rows(
        f"SELECT {groups}, sum(true_answer), count(*) FROM ({truth.sql()}) GROUP BY {groups}"
    )
    datasets: dict[Hashable, list[_Layer]] = defaultdict(list)
    for *values, total, count in rows:
        marks = zip(keys, values[len(fields) :], strict=True)
        marked = frozenset(key for key, is_margin in marks if is_margin)
        datasets[tuple(values[: len(fields)])].append(_Layer(marked, total, count))
    return datasets


def _confirmed_margins(layers: list[_Layer]) -> tuple[set[str], int]:
    """The most keys whose labels prove to be margins, and the number of layers that they make.

    In the other keys, a label such as "All" names an ordinary group.
    """
    candidates = sorted({key for layer in layers for key in layer.keys})
    for size in range(len(candidates), 0, -1):
        for keys in combinations(candidates, size):
            totals: dict[frozenset[str], float] = defaultdict(float)
            rows: dict[frozenset[str], int] = defaultdict(int)
            for layer in layers:
                totals[layer.keys.intersection(keys)] += layer.total
                rows[layer.keys.intersection(keys)] += layer.rows
            are_equal = math.isclose(min(totals.values()), max(totals.values()), rel_tol=1e-9)
            # Two groups that merely have the same size are two layers with equally many rows.
            if are_equal and (size > 1 or len(set(rows.values())) > 1):
                return set(keys), len(totals)
    return set(), 1
