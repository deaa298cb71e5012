"""The plain brief. Its views hold only what the public may see."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.findings.exchangeability import ALIKE
from reporter.analysis.findings.noise_faults import lacks_noise
from reporter.levels import rounded
from reporter.narrative.guide import GuideView, Rating, Sizes
from reporter.record.public import FEWEST_GROUPS
from reporter.record.report import Report

SUPPOSED_ERROR = 100
SMALL_GROUP, LARGE_GROUP = 1000, 100_000


@dataclass(frozen=True)
class Illustration:
    count: float
    error: float
    relative_error: float
    rating: Rating
    sizes: tuple[Sizes, ...] = ()  # that its error was counted from


@dataclass(frozen=True)
class SupposedExample:
    share: float
    small_count: float
    small_error: float  # as a share of the count
    large_count: float
    large_error: float


@dataclass(frozen=True)
class BriefView:
    records: float  # to two digits
    is_internal: bool  # it rests on so few groups that it could give one away
    illustrations: tuple[Illustration, ...]  # a large count, and a small one if there is any
    picture: Literal["smaller_is_worse", "plain"] | None
    lean: float  # the sign of a known bias, else 0
    example: SupposedExample | None
    has_error: bool
    is_one_of_several: bool
    hides_derived: bool


def swamps(relative_error: float) -> bool:
    return relative_error >= 1


def brief_view(report: Report, guide: GuideView | None) -> BriefView:
    focus, example = report.settings[report.focus], report.options.example
    every = _counted(guide) if focus.guide is not None else _supposed(report)
    is_unprotected = focus.no_privacy or lacks_noise(focus, report.options.release.unprotected)
    every = every if focus.kind == "count" and not is_unprotected else []
    usable = [one for one in every if one.rating == "dependable"]
    large = usable[-1:] or every[:1]
    smaller = [
        one
        for one in every
        if large and one.count < large[0].count and one.rating != large[0].rating
    ]
    shown = (*large, *([one for one in smaller if one.rating == "unreliable"][:1] or smaller[-1:]))
    picture: Literal["smaller_is_worse", "plain"] | None = None
    if len(shown) > 1 and any(one.error for one in shown):
        is_worse = min(shown[1].relative_error, 1) > ALIKE * shown[0].relative_error
        picture = "smaller_is_worse" if is_worse else "plain"
    share, lean, options = example.share, report.lean, report.options
    published = [report.settings[at] for at in report.release if not report.settings[at].derived]
    groups = sum(one.queries or 0 for one in published if one.measure == focus.measure)
    is_asked = options.totals or options.shares or options.rankings
    small, large_count = share * SMALL_GROUP, share * LARGE_GROUP
    supposed = SupposedExample(
        share, small, SUPPOSED_ERROR / small, large_count, SUPPOSED_ERROR / large_count
    )
    return BriefView(
        records=rounded(focus.scale, 2),
        is_internal=bool(focus.size_classes)
        and groups < FEWEST_GROUPS
        and not options.release.truth,
        illustrations=shown,
        picture=picture,
        lean=(lean.bias > 0) - (lean.bias < 0) if lean and lean.strength == "biased" else 0,
        example=supposed if example.question or not shown or focus.guide is None else None,
        has_error=bool(
            focus.mean_abs_error_released if focus.size_classes else focus.mean_abs_error
        ),
        is_one_of_several=len(report.settings) > len(report.release),
        hides_derived=bool(is_asked)
        and len(published) == len(report.release)
        and not report.rankings,
    )


def _counted(guide: GuideView | None) -> list[Illustration]:
    return [
        Illustration(one.count, error, error / one.count, row.rating, one.sizes)
        for row in (guide.rows if guide else ())
        if (one := row.typical)
        for error in [one.mean_abs_error]
    ]


def _supposed(report: Report) -> list[Illustration]:
    rows = report.analysts_table
    return [Illustration(row.count, row.error, row.relative_error, row.use) for row in rows]
