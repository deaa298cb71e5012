"""What a signer would be sorry to learn later, though no check fails for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.findings.lean import is_biased
from reporter.analysis.findings.warnings import SHARE_LIMIT, Caveat
from reporter.narrative.headline import small_share
from reporter.narrative.scorecard import sized_by
from reporter.narrative.standing import checks_of_part, standing_of_part
from reporter.record.report import Report
from reporter.review.criteria import Criterion
from reporter.tallies.tables import TopOverlap

MOST = 0.5  # a larger share is "most"
NOTABLE_MISCOUNT = 0.02  # of the true total
NOTABLE_ZEROS = 0.05  # of the groups; any noise puts a few small counts on 0
MOST_RANKINGS = 2
MOST_GAPS = 2


@dataclass(frozen=True)
class WrongRanking:
    """A warning that a published top list, such as a top ten, is mostly the wrong groups."""

    ranking: TopOverlap
    setting: Setting
    wrong: int  # about how many of its entries


@dataclass(frozen=True)
class Shortfall:
    """A worrying share, such as that of missing groups, in the table where it is worst."""

    setting: Setting
    share: float
    others: int  # how many further parts have the same trouble
    is_low: bool = False  # for a total: it is under the truth, and not over it


@dataclass(frozen=True)
class UncheckedSizes:
    """Tables in which counts of some sizes are covered by no accuracy criterion."""

    parts: tuple[Setting, ...]
    below: float | None  # the size under which nothing is checked, if they have such a size
    are_counts: bool


@dataclass(frozen=True)
class Cautions:
    """The warnings on page one of a release. One that does not apply is empty or None."""

    warnings: tuple[Caveat, ...]  # those that touch the release, and that no field below tells of
    rankings: tuple[WrongRanking, ...]
    missing: Shortfall | None  # of the groups that exist, those that are not published
    false_zeros: Shortfall | None  # of the groups that exist, those published as 0
    miscount: Shortfall | None  # the error of the total as a share of it
    unchecked_parts: tuple[Setting, ...]
    unchecked_sizes: tuple[UncheckedSizes, ...]
    small_shares: tuple[int, ...]  # the parts of shares whose tolerance is wide for their size
    is_tight: bool  # the limits on error are met, but a fresh release could miss them


def cautions_of(report: Report, *, is_tight: bool) -> Cautions:
    """Gathers the cautions on the parts of the release, and on no other setting."""
    parts = [report.settings[index] for index in report.release]
    published = [part for part in parts if not part.derived]
    warnings = [warning for warning in report.warnings if warning.decisive]
    miscount = _miscount(published, len(report.settings))
    told = {"dropped_groups"}
    if miscount:
        told.add("bias")
    return Cautions(
        warnings=tuple(warning for warning in warnings if warning.code not in told),
        rankings=_wrong_rankings(report),
        missing=_worst_above(SHARE_LIMIT, published, lambda part: part.dropped_share),
        false_zeros=_worst_above(NOTABLE_ZEROS, published, lambda part: part.false_zero_share),
        miscount=miscount,
        unchecked_parts=_unchecked_parts(report),
        unchecked_sizes=_unchecked_sizes(report),
        small_shares=_small_shares(report),
        is_tight=is_tight,
    )


def _wrong_rankings(report: Report) -> tuple[WrongRanking, ...]:
    overlaps = [overlap for overlap in report.rankings if overlap.setting in report.release]
    wrong = []
    for subgroups in grouped(overlaps, lambda overlap: overlap.name).values():
        worst = min(subgroups, key=lambda overlap: overlap.kept / overlap.top)
        lost = worst.top - worst.kept
        if lost > MOST * worst.top:
            wrong.append(WrongRanking(worst, report.settings[worst.setting], round(lost)))
    wrong.sort(key=lambda found: found.ranking.kept / found.ranking.top)
    return tuple(wrong[:MOST_RANKINGS])


def _worst_above(
    limit: float, parts: Sequence[Setting], share_of: Callable[[Setting], float | None]
) -> Shortfall | None:
    shares = [(part, share_of(part) or 0) for part in parts]
    return _worst([(part, share) for part, share in shares if share > limit])


def _miscount(parts: Sequence[Setting], tested: int) -> Shortfall | None:
    """The part whose total is furthest off, for a reason other than chance."""
    shares = []
    for part in parts:
        share = part.relative_bias or 0
        if part.leaves_out_dropped or abs(share) < NOTABLE_MISCOUNT:  # nobody adds up means
            continue
        if (part.dropped_share and share < 0) or is_biased(part, tested):
            shares.append((part, share))
    return _worst(shares)


def _worst(shares: Sequence[tuple[Setting, float]]) -> Shortfall | None:
    if not shares:
        return None
    part, share = max(shares, key=lambda pair: abs(pair[1]))
    return Shortfall(part, abs(share), len(shares) - 1, is_low=share < 0)


def _small_shares(report: Report) -> tuple[int, ...]:
    """One part for each such share, and only where some of its sizes are called dependable."""
    parts = [
        index
        for index in report.release
        if report.settings[index].trusted_from and small_share(report.settings[index])
    ]
    by_table = grouped(parts, lambda index: report.settings[index].table)
    return tuple(subgroups[0] for subgroups in by_table.values())


def _unchecked_parts(report: Report) -> tuple[Setting, ...]:
    """Empty where no part is checked, since the headline then says so."""
    unchecked = [part for part in report.release if standing_of_part(report, part) == "unchecked"]
    if len(unchecked) == len(report.release):
        return ()
    return tuple(report.settings[part] for part in unchecked)


def _unchecked_sizes(report: Report) -> tuple[UncheckedSizes, ...]:
    outcomes = report.review.criteria if report.review else ()
    rules = {outcome.name: outcome.rule for outcome in outcomes}
    parts_by_floor: dict[float | None, list[Setting]] = {}
    for index in report.release:
        checks = [check for check in checks_of_part(report, index) if check.judges_accuracy]
        if checks and all(check.some_sizes_only for check in checks):
            part = report.settings[index]
            floor = _floor(part, [rules[check.name] for check in checks])
            parts_by_floor.setdefault(floor, []).append(part)
    if len(parts_by_floor) > MOST_GAPS:
        parts_by_floor = {None: [part for parts in parts_by_floor.values() for part in parts]}
    return tuple(
        UncheckedSizes(tuple(parts), floor, all(part.kind == "count" for part in parts))
        for floor, parts in parts_by_floor.items()
    )


def _floor(part: Setting, rules: Sequence[Criterion]) -> float | None:
    """The smallest size that any rule selects, if they all select from some count upwards."""
    if part.kind != "count" and sized_by(part) == "magnitude":
        return None
    floors = []
    for rule in rules:
        groups = rule.groups
        if groups.true_max is not None or groups.published_max is not None:
            return None
        floors.append(max(groups.true_min or 0, groups.published_min or 0))
    return min(floors) if min(floors) > 0 else None
