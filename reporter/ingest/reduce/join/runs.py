"""Lists the settings and trials of both sides of a join, compares them, and numbers the runs."""

from collections.abc import Mapping
from dataclasses import dataclass

from reporter.errors import InputError
from reporter.ingest.engines.engine import same, union
from reporter.ingest.reduce.join.joined_rows import JoinColumns, is_pooled
from reporter.ingest.reduce.rows.locate import place_of
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.reduce.settings import check_setting_count
from reporter.ingest.wording import quoted

# A constant column, which keeps a list of columns valid SQL where there is no other.
_FILLER = "filler"
_SELECT_FILLER = f"0 AS {_FILLER}"


@dataclass(frozen=True)
class Survey:
    """What one side of a join holds: its settings and trials, and how many rows."""

    scan: NormalizedScan
    table: str  # in the engine: the number of `answers` by fields, `trial`, `source` and `fault`
    answers: int  # in all
    distinct_values: int  # roughly, counted apart in each row of `table`
    pooled_rows: int  # those with a * among their keys


def survey(scan: NormalizedScan, columns: JoinColumns) -> Survey:
    """Reads one side of a join once, to see what it holds."""
    engine = scan.job.engine
    groups = ", ".join([*scan.fields, "trial", "source", "fault"])
    table = engine.materialize(
        f"""SELECT {groups}, count(*) AS answers, count_if({is_pooled(scan, columns)}) AS pooled,
            approx_count_distinct({scan.values[0]}) AS distinct_values
        FROM ({scan.sql()}) GROUP BY {groups}"""
    )
    [(answers, distinct, pooled)] = engine.rows(
        f"SELECT sum(answers), sum(distinct_values), sum(pooled) FROM {table}"
    )
    return Survey(scan, table, answers or 0, distinct or 0, pooled or 0)


def refuse_runs_without_truth(release: Survey, truth: Survey, columns: JoinColumns) -> None:
    """Refuses a release with a setting, or a trial, for which there are no true counts."""
    names = list(columns.shared)
    if "trial" in columns.divisions:
        names.append("trial")
    values = _first_only_in(release, truth, names)
    if values:
        raise InputError(
            f"{place_of(release.scan, values)}: {truth.scan.tables[0].origin} has no true counts "
            f"for {_described(values)}. Add them, or spell the setting the same way in both."
        )


def unused_truth_hints(release: Survey, truth: Survey, columns: JoinColumns) -> tuple[str, ...]:
    """A hint, if the truth has counts for a setting that was not released."""
    values = _first_only_in(truth, release, columns.shared)
    if not values:
        return ()
    hint = (
        f"{truth.scan.tables[0].origin} also has counts for {_described(values)}, which no "
        "release has. They were not used."
    )
    return (hint,)


def refuse_ambiguous_truth(truth: Survey, columns: JoinColumns) -> None:
    """Refuses a truth that has several values of a field which the release would inherit."""
    shared = ", ".join([_SELECT_FILLER, *columns.shared])
    groups = ", ".join([_FILLER, *columns.shared])
    for name in columns.inherited:
        has_several = truth.scan.job.engine.rows(
            f"""SELECT 1 FROM (SELECT DISTINCT {shared}, {name} FROM {truth.table})
            GROUP BY {groups} HAVING count(*) > 1 LIMIT 1"""
        )
        if has_several:
            raise InputError(
                f"{truth.scan.tables[0].origin} has counts for more than one {name}, and the "
                "release does not say which is its own. Add that column to the release, or give "
                f"one {name}'s truth."
            )


def number_runs(release: Survey, truth: Survey, columns: JoinColumns) -> str:
    """Stores the table of runs in the engine, and returns its name. Refuses too many settings."""
    engine = release.scan.job.engine
    # An empty file is a run too, if its path says which.
    sources = [f"SELECT * FROM {release.table}", *release.scan.per_file_sql(columns.run_fields)]
    run_fields = ", ".join([_SELECT_FILLER, *columns.run_fields])
    runs = union([f"SELECT {run_fields} FROM ({source})" for source in sources])

    truth_fields = ", ".join([_SELECT_FILLER, *columns.shared, *columns.inherited])
    selected = ", ".join(["r.*", *(f"t.{name}" for name in columns.inherited)])
    order = ", ".join(f"r.{name}" for name in [_FILLER, *columns.run_fields])
    table = engine.materialize(
        f"""SELECT {selected}, CAST(row_number() OVER (ORDER BY {order}) AS INTEGER) AS run
        FROM (SELECT DISTINCT * FROM ({runs})) r
        JOIN (SELECT DISTINCT {truth_fields} FROM {truth.table}) t
            ON {same("r", "t", columns.shared)}"""
    )
    setting_fields = [name for name in columns.run_fields if name != "trial"]
    check_setting_count(engine, ", ".join([_FILLER, *setting_fields]), table)
    return table


def _first_only_in(side: Survey, other_side: Survey, names: list[str]) -> dict[str, object]:
    """The first values of these columns that one side has and the other lacks, if any."""
    if not names:
        return {}
    columns = ", ".join(names)
    lacking = f"SELECT {columns} FROM {side.table} EXCEPT SELECT {columns} FROM {other_side.table}"
    rows = side.scan.job.engine.rows(f"SELECT * FROM ({lacking}) ORDER BY {columns} LIMIT 1")
    if not rows:
        return {}
    return dict(zip(names, rows[0], strict=True))


def _described(values: Mapping[str, object]) -> str:
    parts = []
    for name, value in values.items():
        text = f"{value:.15g}" if isinstance(value, float) else quoted(value)
        parts.append(f"{name} {text}")
    return ", ".join(parts)
