"""All that the public may learn of a release. Public files are made from this value alone.

The published table is known, so a fine figure of its errors can be solved for a true count. Each
figure here is therefore coarse, and rests on ten groups or more. The exception is bad news: a
failed check and a fault in the noise are told, whatever they rest on.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.figures.step_counts import FEWEST_ANSWERS
from reporter.analysis.findings.lean import lean_of
from reporter.analysis.findings.noise_faults import NoiseFault, noise_faults
from reporter.levels import Use, rounded
from reporter.record.public import FEWEST_GROUPS, public_report
from reporter.record.public_rows import PublicRow, coarse, public_rows
from reporter.record.report import Report
from reporter.review.judgement import Verdict
from reporter.tallies.tables import QuantityKind, TopOverlap

Amount = Literal["few", "tenth", "fifth", "third", "half", "most"]
Fault = NoiseFault | Literal["no_privacy"]

# The share from which each rough amount applies.
AMOUNTS: dict[Amount, float] = {
    "few": 0,
    "tenth": 0.07,
    "fifth": 0.15,
    "third": 0.27,
    "half": 0.42,
    "most": 0.6,
}
CLEAR_MARGINS = 2  # above a clamp or a threshold, from where neither touches a value
SMALLEST_LEAN = 0.02  # of the true total
ROUGH_RANKING = 0.7  # the share of a top list that is right, below which it is unreliable
FEWEST_RECORDS = 1000  # below this, two digits of the number of records are nearly all of it
# The warnings that cast doubt on the figures, and say nothing of any one group.
DOUBTS = ("near_miss_keys", "mixed_settings", "outliers", "uneven_trials", "few_trials")


@dataclass(frozen=True)
class PublicLean:
    """Which way a table's values are off when all are added up, missing groups included."""

    direction: Literal["low", "high"]
    amount: Amount  # as a share of the true total; see AMOUNTS


@dataclass(frozen=True)
class PublicRanking:
    """How far a list of a table's largest groups can be trusted."""

    name: str
    top: int  # the length of the list
    use: Use


@dataclass(frozen=True)
class PublicTable:
    """One table of a release, for one measure and one value of each `--by` column."""

    index: int  # of its setting in the report, by which `Labels` names it
    table: str | None
    measure: str | None
    by: dict[str, str]  # its value in each `--by` column
    kind: QuantityKind
    derived: bool  # a configured total or share, which readers work out from published counts
    # Its rows go by the count of the value's group, and not by the value's own magnitude.
    sized_by_count: bool
    absolute_tolerance: float | None  # as declared; it takes the place of the relative tolerance
    tolerated_error: float | None  # as declared for counts: so small an error is close as well

    # The one partition of its published values, from the smallest up. Sizes that lie in no row
    # were not tested. Empty if nothing was published, or if only errors were evaluated.
    rows: tuple[PublicRow, ...]
    # Only where errors alone were evaluated: their average, rounded up as a margin is.
    typical_error: float | None
    # With it, the size of which that error is within the tolerance. None if no count is so large.
    supposed_from: float | None
    is_mostly_unreliable: bool  # over half of its published values, not counting zeros

    # Its errors are plain noise and independent, so margins combine as the root of their squares.
    # That holds from `clear_from` up: below it, a clamp at 0 or a threshold makes values run high.
    has_independent_noise: bool
    clear_from: float
    has_negatives: bool  # some published count is below 0
    threshold: float | None  # the declared count below which groups are left out

    # Each of the next four is None or False also where it is true of under ten groups. So the
    # public is never told that a zero is a true zero, or that no group is missing.
    has_false_zeros: bool  # groups that exist are published as 0
    has_invented_groups: bool  # groups that are empty are published above 0
    missing: Amount | None  # the share of the groups that exist which were not published
    lean: PublicLean | None

    # Each key and value, of ten groups or more, that the rows' ratings and margins do not hold for.
    weak_subgroups: tuple[tuple[str, str], ...]
    rankings: tuple[PublicRanking, ...]
    is_unusual: bool  # a date whose errors are far above those of the other dates
    fault: Fault | None  # its noise is absent or broken, so its small errors are no good news
    verdict: Verdict | None  # of the checks on it; None if none judges it

    @property
    def goes_by_group(self) -> bool:
        """Whether a value's row is found by the published count of its group."""
        return self.sized_by_count or self.kind == "share"

    @property
    def leaves_out_groups(self) -> bool:
        """Whether the public is told that groups were not published."""
        return bool(self.missing or self.threshold)

    def row_of(self, size: float) -> PublicRow | None:
        """The row that a published size lies in. None if that size was not tested."""
        return next((row for row in self.rows if row.holds(size)), None)


@dataclass(frozen=True)
class Disclosure:
    """A release as the public may know it."""

    tables: tuple[PublicTable, ...]  # in the report's order, which does not depend on the errors
    tolerance: float  # a value is close when it is off by at most this share of the truth
    coverage: float  # the share of a row's values that its rating and its margin hold for
    truth_is_public: bool  # so a row needs ten answers, and not ten groups
    trials: int  # the fewest runs that a table was tested on
    # To two digits. None where it is small, differs among the tables, or is the true counts' sum.
    records: float | None
    verdict: Verdict | None  # of the whole review, which may cover other releases too
    doubts: tuple[str, ...]  # those of DOUBTS that bear on this release
    is_one_of_several: bool  # settings outside this release were tested too
    hides_derived: bool  # totals, shares or rankings were asked for, and none may be shown


def disclosure_of(report: Report, parts: Sequence[int] | None = None) -> Disclosure:
    """What may be told of the focus's release, or else of the settings at the indices `parts`."""
    visible = public_report(report)
    options = report.options
    # Totals and shares that may not be shown are the last settings, and `visible` lacks them.
    indices = sorted(index for index in parts or visible.release if index < len(visible.settings))
    faults = noise_faults(report.settings, options.release.unprotected)
    decisive = {warning.code for warning in visible.warnings if warning.decisive}
    return Disclosure(
        tables=tuple(_table(visible, index, faults.get(index)) for index in indices),
        tolerance=options.tolerance,
        coverage=options.coverage,
        truth_is_public=options.release.truth == "public",
        trials=min((visible.settings[index].trials for index in indices), default=0),
        records=_records(visible, indices),
        verdict=report.review.verdict if report.review else None,
        doubts=tuple(code for code in DOUBTS if code in decisive),
        is_one_of_several=len(visible.settings) > len(indices),
        hides_derived=(
            len(visible.settings) < len(report.settings)
            or len(visible.rankings) < len(report.rankings)
        ),
    )


def amount_of(share: float) -> Amount:
    """The rough amount that a share is told as."""
    return [amount for amount, start in AMOUNTS.items() if start <= share][-1]


def _table(report: Report, index: int, fault: NoiseFault | None) -> PublicTable:
    setting = report.settings[index]
    fewest = FEWEST_GROUPS * setting.trials  # answers
    if report.options.release.truth == "public":
        fewest = FEWEST_ANSWERS
    pattern = setting.error_pattern
    is_independent = pattern is not None and pattern.is_plain and pattern.dependence == 1
    missing = _missing(setting, fewest)
    has_enough = setting.published_answers >= fewest
    rankings = [ranking for ranking in report.rankings if ranking.setting == index and has_enough]
    unusual = report.series.unusual if report.series and has_enough else ()
    weak_subgroups = setting.weak_subgroups or ()
    rows = public_rows(setting, fewest)
    typical_error = _typical_error(setting)
    return PublicTable(
        index=index,
        table=setting.table,
        measure=setting.measure,
        by=setting.subgroup,
        kind=setting.kind,
        derived=setting.derived,
        sized_by_count=setting.sized_by_count,
        absolute_tolerance=setting.absolute_tolerance,
        tolerated_error=setting.tolerated_error,
        rows=rows,
        typical_error=typical_error,
        supposed_from=_supposed_from(setting, typical_error, report.options.tolerance),
        is_mostly_unreliable=_is_mostly_unreliable(setting, rows),
        has_independent_noise=is_independent and not setting.leaves_out_dropped,
        clear_from=_clear_from(setting, rows) if is_independent else 0,
        has_negatives=bool(setting.negative_share),
        threshold=setting.threshold,
        has_false_zeros=_false_zeros(setting) >= fewest,
        has_invented_groups=_invented_answers(setting) >= fewest,
        missing=missing,
        lean=_lean(setting, has_missing=missing is not None) if has_enough else None,
        # Sorted by name, since their order tells which is the worst.
        weak_subgroups=tuple(sorted((weak.key, weak.value) for weak in weak_subgroups)),
        rankings=tuple(_ranking(ranking, report.options.coverage) for ranking in rankings),
        is_unusual=index in unusual,
        fault="no_privacy" if setting.no_privacy else fault,
        verdict=next((part.verdict for part in report.part_checks if part.setting == index), None),
    )


def _records(report: Report, indices: Sequence[int]) -> float | None:
    settings = [report.settings[index] for index in indices]
    if any(report.options.input_of(setting.published_table).scale == "sum" for setting in settings):
        return None
    scales = {setting.scale for setting in settings}
    if len(scales) != 1 or min(scales) < FEWEST_RECORDS:
        return None
    return rounded(min(scales), 2)


def _typical_error(setting: Setting) -> float | None:
    if setting.guide is not None:
        return None
    # Release 0.1 stored answers without a guide, and their average may hold dropped groups.
    error = setting.mean_abs_error_released if setting.size_classes else setting.mean_abs_error
    return None if error is None else coarse(error, is_whole=setting.kind == "count")


def _supposed_from(setting: Setting, error: float | None, tolerance: float) -> float | None:
    if error is None or setting.absolute_tolerance:
        return None
    if error <= (setting.tolerated_error or 0):
        return 1
    size = coarse(error / tolerance, is_whole=setting.kind == "count")
    return None if setting.kind == "count" and size > rounded(setting.scale, 2) else size


def _is_mostly_unreliable(setting: Setting, rows: Sequence[PublicRow]) -> bool:
    """Anyone can count this from the published table and the rows."""
    published = setting.nonzero_steps
    unreliable = [row for row in rows if row.use == "unreliable"]
    answers = sum(
        step.answers for step in published if any(row.holds(step.low or 0) for row in unreliable)
    )
    return 2 * answers > sum(step.answers for step in published)


def _clear_from(setting: Setting, rows: Sequence[PublicRow]) -> float:
    """It goes by the rows, since the pattern's own figure is the size of one true count."""
    if setting.negative_share and not setting.dropped_share:
        return 0
    margin = next((row.margin for row in rows if row.margin), None)
    if margin is None:
        return rows[-1].high if rows else 0
    cut_off = (rows[0].low or 0) if setting.dropped_share else 0
    return cut_off + CLEAR_MARGINS * margin


def _missing(setting: Setting, fewest: int) -> Amount | None:
    if setting.dropped_answers < fewest:
        return None
    return amount_of(setting.dropped_share or 0)


def _false_zeros(setting: Setting) -> int:
    """The number of answers that are published as 0 for a group that exists."""
    zeros = setting.zeros
    return round(zeros.answers * (1 - zeros.empty_share)) if zeros else 0


def _invented_answers(setting: Setting) -> int:
    """The number of answers of 1 or more that are for an empty group."""
    above_zero = sum(step.answers for step in setting.published_steps or () if step.low)
    return round(above_zero * (setting.invented_share or 0))


def _lean(setting: Setting, *, has_missing: bool) -> PublicLean | None:
    if setting.leaves_out_dropped:  # nobody adds up means
        return None
    # `public_report` has taken this figure away if a few dropped groups could be read from it.
    share = setting.relative_bias if has_missing else None
    if share is None:
        lean = lean_of(setting, 1)
        if lean is None or lean.strength == "none":
            return None
        share = lean.relative_bias or 0
        if share > 0 and has_missing:  # the missing groups may well outweigh it
            return None
    if abs(share) < SMALLEST_LEAN:
        return None
    return PublicLean("low" if share < 0 else "high", amount_of(abs(share)))


def _ranking(ranking: TopOverlap, coverage: float) -> PublicRanking:
    use: Use = "unreliable"
    if ranking.kept >= coverage * ranking.top:
        use = "dependable"
    elif ranking.kept >= ROUGH_RANKING * ranking.top:
        use = "rough"
    return PublicRanking(ranking.name, ranking.top, use)
