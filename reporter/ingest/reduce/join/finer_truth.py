"""Adds up a truth that has finer groups than its release, or else refuses it."""

from reporter.errors import InputError
from reporter.ingest.reduce.derived.measures import zero_if_missing
from reporter.ingest.reduce.join.joined_rows import JoinColumns, is_true_mean
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.reduce.sums.exact import exact_total
from reporter.ingest.reduce.sums.margins import margins_among
from reporter.ingest.wording import each_with, listed, quoted, spelt_out
from reporter.tallies.reading import Inference


def added_up_truth(truth: NormalizedScan) -> tuple[str, tuple[Inference, ...]]:
    """A query for the truth, summed over the keys that --ignore names, and a note if it was."""
    engine = truth.job.engine
    ignored_keys = truth.groups[0].mapping.summed_over
    if not ignored_keys:
        return truth.sql(), ()
    groups = ", ".join([*truth.fields, "trial", *truth.keys])
    grouped = f"FROM ({truth.sql()}) GROUP BY {groups}"
    if not engine.rows(f"SELECT 1 {grouped} HAVING count(*) > 1 LIMIT 1"):
        return truth.sql(), ()

    if any(map(is_true_mean, truth.values)):
        raise InputError(
            f"{truth.tables[0].origin} is finer than the release, and means or medians cannot "
            "be added up. Give the true values of the release's own groups."
        )
    if "true_answer" in truth.groups[0].mapping.roles and not truth.job.asked.as_before_0_3:
        _refuse_margins(truth)
    totals = ", ".join(
        f"{exact_total(engine, zero_if_missing(name))} AS {name}" for name in truth.values
    )
    names = listed(column.label for column in ignored_keys)
    inference = Inference("true counts", f"added up over {names}", "--ignore")
    return f"SELECT {groups}, {totals} {grouped}", (inference,)


def _refuse_margins(truth: NormalizedScan) -> None:
    """Refuses to add up a key that has its own totals, which would double every true count."""
    margins = margins_among(truth, truth.carried)
    for name, label in margins.items():
        table, column = truth.columns_behind(name)[0]
        raise InputError(
            f"{table.origin}: the rows with {quoted(label)} in {quoted(column.label)} add up the "
            "others, so adding up the truth would count its records twice. Remove those rows."
        )


def refuse_finer_subgroups(truth: NormalizedScan, true_counts: str, columns: JoinColumns) -> None:
    """Refuses a --by column of the truth alone that divides released keys. It may group them."""
    truth_only = columns.truth_only_divisions
    others = [name for name in [*truth.fields, "trial", *truth.keys] if name not in truth_only]
    dividing = []
    for name in truth_only:
        varies_within_key = truth.job.engine.rows(
            f"""SELECT 1 FROM ({true_counts})
            GROUP BY {", ".join(others)} HAVING min({name}) <> max({name}) LIMIT 1"""
        )
        if varies_within_key:
            dividing.append(truth.by[name])
    if dividing:
        raise InputError(
            f"{truth.tables[0].origin} divides its counts by {listed(map(quoted, dividing))} and "
            "the release does not, so each released total would be compared with its parts. In "
            f"place of {spelt_out(each_with('--by', dividing))}, give "
            f"{spelt_out(each_with('--ignore', dividing))} to add the truth up."
        )
