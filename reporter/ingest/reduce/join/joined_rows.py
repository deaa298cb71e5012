"""The query that joins a release to its truth, and keeps the groups that only one of them has.

A run is a trial of a setting, before it is divided in the ways that the truth itself is: into its
subgroups, and into trials if it has those too.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from reporter.ingest.engines.engine import same
from reporter.ingest.reduce.rows.cells import as_text
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.table import Table
from reporter.ingest.vocabulary.labels import POOLED
from reporter.tallies.reading import Inference


@dataclass(frozen=True)
class JoinColumns:
    """The SQL columns of a join of noisy to true answers, sorted by role: keys, run labels, etc."""

    divisions: list[str]  # by which the truth divides a run
    run_fields: list[str]  # which tell the release's runs apart
    shared: list[str]  # the run's fields that the truth has too
    inherited: list[str]  # fields that only the truth has, and lends to the release
    keys: list[str]  # on which rows are matched within a run

    @property
    def truth_only_divisions(self) -> list[str]:
        """The --by columns that the release lacks, so that a row's key decides its subgroup."""
        return [name for name in self.divisions if name not in self.keys]


@dataclass(frozen=True)
class Join:
    """A release and its truth, checked and ready to be read as one table of answers.

    Each run is held against every true count that applies to it. So a subgroup, or a trial of the
    truth, of which nothing was released still appears, as dropped.
    """

    release: NormalizedScan
    truth: NormalizedScan
    columns: JoinColumns
    true_counts: str  # a query for the truth, added up over the keys that --ignore names
    runs_table: str  # in the engine: the number `run`, the run's fields and those it inherits
    has_one_run: bool  # then the rows are matched by their keys alone, which is quicker
    row_counts: Mapping[Table, int]
    hints: tuple[str, ...]  # for the terminal
    inferences: tuple[Inference, ...]
    has_few_values: bool  # as where most counts are small and whole
    skips_pooled_rows: bool  # the release has rows with a * key, and the truth has none

    @property
    def fields(self) -> list[str]:
        """The columns that tell settings apart, from either side."""
        return list(dict.fromkeys([*self.release.fields, *self.truth.fields, "scale"]))

    def sql(self) -> str:
        """A query like that of a scan, with `expected`: whether the truth has the key."""
        fields = [*self.columns.run_fields, *self.columns.inherited]
        columns = ["j.*", *_qualified("u", fields)]
        if "scale" not in fields:
            columns.append("CAST(NULL AS DOUBLE) AS scale")  # until the sums are known
        if not (self.release.has_trials or self.truth.has_trials):
            columns.append("CAST(NULL AS BIGINT) AS trial")
        return f"""
            SELECT {", ".join(columns)}, 0 AS fault
            FROM ({self._matched_sql()}) j JOIN {self.runs_table} u ON j.run = u.run"""

    def _matched_sql(self) -> str:
        """The full join of what is expected and what was released, by `run` and key."""
        keys = self.columns.keys
        run = "coalesce(r.run, e.run)"
        is_match = f"e.run = r.run AND {same('e', 'r', keys)}"
        if self.has_one_run:
            run = "1"
            is_match = same("e", "r", keys)
        columns = [f"{run} AS run", *(f"coalesce(r.{name}, e.{name}) AS {name}" for name in keys)]
        for name in self.columns.truth_only_divisions:
            columns.append(f"{as_text(f'e.{name}')} AS {name}")
        for name in self.truth.values:
            if is_true_mean(name):
                columns.append(f"e.{name}")  # a group that does not exist has no mean
            else:
                columns.append(f"coalesce(e.{name}, 0e0) AS {name}")
        columns += _qualified("r", self.release.values)
        return f"""
            SELECT {", ".join(columns)},
                e.run IS NOT NULL AS expected, coalesce(r.source, -1) AS source
            FROM ({self._expected_sql()}) e
            FULL JOIN ({self._released_sql()}) r ON {is_match}"""

    def _expected_sql(self) -> str:
        """The true counts, once for each run to which they apply."""
        names = [*self.columns.keys, *self.columns.truth_only_divisions, *self.truth.values]
        return f"""
            SELECT u.run, {", ".join(_qualified("t", names))} FROM ({self.true_counts}) t
            JOIN {self.runs_table} u ON {same("t", "u", self.columns.shared)}"""

    def _released_sql(self) -> str:
        """The released rows, with the number of their run in place of its fields."""
        names = [*self.columns.keys, *self.release.values, "source"]
        rows = self.release.sql()
        if self.skips_pooled_rows:
            rows = f"SELECT * FROM ({rows}) WHERE NOT {is_pooled(self.release, self.columns)}"
        if self.has_one_run:
            return f"SELECT {', '.join(names)} FROM ({rows})"
        return f"""
            SELECT u.run, {", ".join(_qualified("r", names))} FROM ({rows}) r
            JOIN {self.runs_table} u ON {same("r", "u", self.columns.run_fields)}"""


def is_pooled(side: NormalizedScan, columns: JoinColumns) -> str:
    """SQL for whether a row has the key of a row that pools suppressed groups."""
    pooled = side.job.engine.string_literal(POOLED)
    tests = [f"{key} = {pooled}" for key in columns.keys if not side.is_integer(key)]
    return f"({' OR '.join(tests) or 'FALSE'})"


def is_true_mean(name: str) -> bool:
    """Whether a column of the truth's values holds a mean, and not a count or a sum."""
    return name.startswith("true_mean")


def _qualified(table: str, names: Iterable[str]) -> list[str]:
    return [f"{table}.{name}" for name in names]
