"""Joins a release to its truth, and keeps the groups that only one of them has."""

from collections.abc import Mapping
from dataclasses import dataclass

from reporter.errors import InputError
from reporter.ingest.engines.engine import Engine, same, union
from reporter.ingest.reduce.checks.repeats import refuse_repeats
from reporter.ingest.reduce.rows.locate import count_rows, place_of
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.reduce.settings import check_setting_count
from reporter.ingest.reduce.sums.exact import exact_total
from reporter.ingest.table import Table
from reporter.ingest.wording import each_with, listed, quoted, spelt_out
from reporter.tallies.reading import Inference

ROWS_PER_VALUE = 200  # from there, merging equal answers is quicker than measuring each


@dataclass(frozen=True)
class JoinColumns:
    """A run is a trial of a setting, apart from what the truth itself divides it into."""

    divisions: list[str]
    run_fields: list[str]
    shared: list[str]  # the run's fields that the truth has too
    inherited: list[str]  # fields that only the truth has, and lends to the release
    keys: list[str]


@dataclass(frozen=True)
class Join:
    """Each run is held against every true count that applies to it.

    So a subgroup, or a trial of the truth, of which nothing was released still appears, as dropped.
    """

    release: NormalizedScan
    truth: NormalizedScan
    names: JoinColumns
    true_counts: str  # SQL for the truth, added up over the keys that --ignore names
    runs: str  # a table in the engine that numbers them
    row_counts: Mapping[Table, int]
    hints: tuple[str, ...]
    inferences: tuple[Inference, ...]
    has_few_values: bool  # as where most counts are small and whole

    @property
    def fields(self) -> list[str]:
        return list(dict.fromkeys([*self.release.fields, *self.truth.fields, "scale"]))

    def sql(self) -> str:
        """Like the rows of a table of answers, with `expected`: whether the truth has the key."""
        names = self.names
        own = [name for name in names.divisions if name not in names.keys]
        true, noisy = self.truth.values, self.release.values
        expected = f"""
            SELECT u.run, {", ".join(f"t.{name}" for name in [*names.keys, *own, *true])}
            FROM ({self.true_counts}) t JOIN {self.runs} u ON {same("t", "u", names.shared)}"""
        released = f"""
            SELECT u.run, {"".join(f"r.{name}, " for name in [*names.keys, *noisy])} r.source
            FROM ({self.release.sql()}) r JOIN {self.runs} u
                ON {same("r", "u", names.run_fields)}"""
        columns = [f"coalesce(r.{name}, e.{name}) AS {name}" for name in ["run", *names.keys]]
        columns += [f"coalesce(CAST(e.{name} AS STRING), '') AS {name}" for name in own]
        columns += [f"e.{n}" if _is_mean(n) else f"coalesce(e.{n}, 0e0) AS {n}" for n in true]
        columns += [f"r.{name}" for name in noisy]
        per_run = [f"u.{name}" for name in names.run_fields + names.inherited]
        if "scale" not in names.run_fields + names.inherited:
            per_run.append("CAST(NULL AS DOUBLE) AS scale")  # until the sums are known
        if not (self.release.has_trials or self.truth.has_trials):
            per_run.append("CAST(NULL AS BIGINT) AS trial")
        return f"""
            SELECT j.*, {"".join(f"{name}, " for name in per_run)} 0 AS fault FROM (
                SELECT {", ".join(columns)},
                    e.run IS NOT NULL AS expected, coalesce(r.source, -1) AS source
                FROM ({expected}) e
                FULL JOIN ({released}) r ON e.run = r.run AND {same("e", "r", names.keys)}
            ) j JOIN {self.runs} u ON j.run = u.run"""


def join_to_truth(release: NormalizedScan, truth: NormalizedScan) -> Join:
    """Checks each side, and that the truth covers the release."""
    released = release.fields + ["trial"] * release.has_trials
    true = truth.fields + ["trial"] * truth.has_trials
    divisions = [*truth.by] + ["trial"] * (truth.has_trials and release.has_trials)
    run_fields = [name for name in released if name not in divisions]
    names = JoinColumns(
        divisions,
        run_fields,
        shared=[name for name in run_fields if name in true],
        inherited=[name for name in true if name not in released + divisions],
        keys=[name for name in divisions if name in released] + release.keys,
    )
    listed_runs, true_groups = _survey(release), _survey(truth)
    counts = count_rows(release, listed_runs) | count_rows(truth, true_groups)

    engine, origin = release.job.engine, truth.tables[0].origin
    needed = names.shared + ["trial"] * ("trial" in divisions)
    if values := _lacking(engine, listed_runs, true_groups, needed):
        raise InputError(
            f"{place_of(release, values)}: {origin} has no true counts for {_told(values)}. "
            "Add them, or spell the setting the same way in both."
        )
    spare = _lacking(engine, true_groups, listed_runs, names.shared)
    hint = f"{origin} also has counts for {_told(spare)}, which no release has. They were not used."
    for name in names.inherited:
        shared = ", ".join(["0 AS one", *names.shared])
        if engine.rows(
            f"""SELECT 1 FROM (SELECT DISTINCT {shared}, {name} FROM {true_groups})
            GROUP BY {", ".join(["one", *names.shared])} HAVING count(*) > 1 LIMIT 1"""
        ):
            raise InputError(
                f"{origin} has counts for more than one {name}, and the release does not say "
                f"which is its own. Add that column to the release, or give one {name}'s truth."
            )
    has_few_values = True
    for side, survey in ((truth, true_groups), (release, listed_runs)):
        [(rows, distinct)] = engine.rows(f"SELECT sum(answers), sum(distinct_values) FROM {survey}")
        refuse_repeats(side, side.sql(), rows)
        has_few_values &= bool(rows) and rows >= ROWS_PER_VALUE * distinct
    true_counts, inferences = _added_up(truth)
    _refuse_finer_subgroups(truth, true_counts, names)
    runs = _number_runs(release, names, listed_runs, true_groups)
    hints = (hint,) if spare else ()
    return Join(release, truth, names, true_counts, runs, counts, hints, inferences, has_few_values)


def _added_up(truth: NormalizedScan) -> tuple[str, tuple[Inference, ...]]:
    engine, over = truth.job.engine, truth.groups[0].mapping.summed_over
    groups = ", ".join([*truth.fields, "trial", *truth.keys])
    grouped = f"FROM ({truth.sql()}) GROUP BY {groups}"
    if not (over and engine.rows(f"SELECT 1 {grouped} HAVING count(*) > 1 LIMIT 1")):
        return truth.sql(), ()
    if any(map(_is_mean, truth.values)):
        raise InputError(
            f"{truth.tables[0].origin} is finer than the release, and its means cannot be added "
            "up. Give the true means of the release's own groups."
        )
    totals = ", ".join(f"{exact_total(engine, name)} AS {name}" for name in truth.values)
    added = Inference("true counts", f"added up over {listed(c.label for c in over)}", "--ignore")
    return f"SELECT {groups}, {totals} {grouped}", (added,)


def _is_mean(value: str) -> bool:
    return value.startswith("true_mean")


def _refuse_finer_subgroups(truth: NormalizedScan, true_counts: str, names: JoinColumns) -> None:
    """A column that only the truth has may describe the released keys, but not divide them."""
    own = [name for name in truth.by if name not in names.keys]
    rest = ", ".join(name for name in [*truth.fields, "trial", *truth.keys] if name not in own)
    dividing = [
        truth.by[name]
        for name in own
        if truth.job.engine.rows(
            f"""SELECT 1 FROM ({true_counts})
            GROUP BY {rest} HAVING min({name}) <> max({name}) LIMIT 1"""
        )
    ]
    if dividing:
        raise InputError(
            f"{truth.tables[0].origin} divides its counts by {listed(map(quoted, dividing))} and "
            "the release does not, so each released total would be compared with its parts. In "
            f"place of {spelt_out(each_with('--by', dividing))}, give "
            f"{spelt_out(each_with('--ignore', dividing))} to add the truth up."
        )


def _survey(side: NormalizedScan) -> str:
    groups = ", ".join([*side.fields, "trial", "source", "fault"])
    return side.job.engine.materialize(
        f"""SELECT {groups}, count(*) AS answers,
            approx_count_distinct({side.values[0]}) AS distinct_values
        FROM ({side.sql()}) GROUP BY {groups}"""
    )


def _lacking(engine: Engine, these: str, those: str, names: list[str]) -> dict[str, object]:
    """The first values of `names` that these have and those lack."""
    columns = ", ".join(names)
    lacking = f"SELECT {columns} FROM {these} EXCEPT SELECT {columns} FROM {those}"
    rows = engine.rows(f"SELECT * FROM ({lacking}) ORDER BY {columns} LIMIT 1") if names else []
    return dict(zip(names, rows[0], strict=True)) if rows else {}


def _number_runs(
    release: NormalizedScan, names: JoinColumns, listed_runs: str, true_groups: str
) -> str:
    engine, columns = release.job.engine, ", ".join(["0 AS one", *names.run_fields])
    # An empty file is a run too, if its path says which.
    sources = [f"SELECT * FROM {listed_runs}", *release.per_file_sql(names.run_fields)]
    runs = union([f"SELECT {columns} FROM ({source})" for source in sources])
    settings = ", ".join(["0 AS one", *names.shared, *names.inherited])
    order = ", ".join(f"r.{name}" for name in ["one", *names.run_fields])
    numbered = engine.materialize(
        f"""SELECT r.*, {"".join(f"t.{name}, " for name in names.inherited)}
            CAST(row_number() OVER (ORDER BY {order}) AS INTEGER) AS run
        FROM (SELECT DISTINCT * FROM ({runs})) r
        JOIN (SELECT DISTINCT {settings} FROM {true_groups}) t ON {same("r", "t", names.shared)}"""
    )
    setting = ", ".join(["one", *(name for name in names.run_fields if name != "trial")])
    check_setting_count(engine, setting, numbered)
    return numbered


def _told(values: dict[str, object]) -> str:
    return ", ".join(
        f"{name} {value:.15g}" if isinstance(value, float) else f"{name} {quoted(value)}"
        for name, value in values.items()
    )
