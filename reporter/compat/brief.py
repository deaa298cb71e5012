"""The examples of the plain brief of release 0.2, which users' copies of its templates print."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.exchangeability import ALIKE
from reporter.analysis.findings.noise_faults import lacks_noise
from reporter.levels import rounded
from reporter.narrative.guide import GuideView, Rating, Sizes
from reporter.record.public import FEWEST_GROUPS
from reporter.record.report import Report

Picture = Literal["smaller_is_worse", "plain"]

# The made-up example: the same error in a small dataset and in a large one.
SUPPOSED_ERROR = 100
SMALL_GROUP = 1000
LARGE_GROUP = 100_000


@dataclass(frozen=True)
class Illustration:
    """A count of some size, with the error to expect of it."""

    count: float
    error: float  # on average
    relative_error: float
    rating: Rating
    sizes: tuple[Sizes, ...] = ()  # the published counts that its error was counted from


@dataclass(frozen=True)
class SupposedExample:
    """A made-up example: the same error on one question, in a small and a large dataset."""

    share: float  # of the records, that the question counts
    small_count: float
    small_error: float  # as a share of the count
    large_count: float
    large_error: float  # likewise


@dataclass(frozen=True)
class ReleasedBrief:
    """The names that release 0.2 had in `views.brief`."""

    records: float  # to two digits
    is_internal: bool  # it rests on so few groups that it could give one away
    illustrations: tuple[Illustration, ...]  # a large count, and a small one if there is any
    picture: Picture | None  # what the picture of the illustrations shows, if there is one
    lean: float  # the sign of a known bias, else 0
    example: SupposedExample | None  # None where the illustrations are example enough
    has_error: bool  # the published counts are not all exact
    is_one_of_several: bool  # settings outside this release were tested too
    hides_derived: bool  # totals, shares or rankings were asked for, and none may be shown


def swamps(relative_error: float) -> bool:
    """Whether an error is as large as the count itself."""
    return relative_error >= 1


def released_brief(report: Report, guide: GuideView | None) -> ReleasedBrief:
    """Chooses the brief's examples and cautions, from the report as the public may see it."""
    focus = report.settings[report.focus]
    illustrations = _large_and_small(_possible_illustrations(report, guide))
    example = None
    if report.options.example.question or not illustrations or focus.guide is None:
        example = _supposed_example(report.options.example.share)
    error = focus.mean_abs_error_released if focus.size_classes else focus.mean_abs_error
    return ReleasedBrief(
        records=rounded(focus.scale, 2),
        is_internal=_is_internal(report),
        illustrations=illustrations,
        picture=_picture(illustrations),
        lean=_sign_of_bias(report),
        example=example,
        has_error=bool(error),
        is_one_of_several=len(report.settings) > len(report.release),
        hides_derived=_hides_derived(report),
    )


def _possible_illustrations(report: Report, guide: GuideView | None) -> list[Illustration]:
    """The counts to choose from. There are none unless the focus is of counts with noise."""
    focus = report.settings[report.focus]
    is_unprotected = focus.no_privacy or lacks_noise(focus, report.options.release.unprotected)
    if focus.kind != "count" or is_unprotected:
        return []
    if focus.guide is None:
        rows = report.analysts_table
        return [Illustration(row.count, row.error, row.relative_error, row.use) for row in rows]
    return _typical_counts(guide) if guide else []


def _typical_counts(guide: GuideView) -> list[Illustration]:
    """A count for each row of the guide that has a typical one, the largest first."""
    illustrations = []
    for row in guide.rows:
        if row.typical:
            count, error = row.typical.count, row.typical.mean_abs_error
            illustrations.append(
                Illustration(count, error, error / count, row.rating, row.typical.sizes)
            )
    return illustrations


def _large_and_small(choices: list[Illustration]) -> tuple[Illustration, ...]:
    """A count that is dependable if any is, and a smaller one that is rated otherwise."""
    if not choices:
        return ()
    dependable = [choice for choice in choices if choice.rating == "dependable"]
    large = dependable[-1] if dependable else choices[0]
    smaller = [
        choice for choice in choices if choice.count < large.count and choice.rating != large.rating
    ]
    if not smaller:
        return (large,)
    unreliable = [choice for choice in smaller if choice.rating == "unreliable"]
    small = unreliable[0] if unreliable else smaller[-1]
    return large, small


def _picture(illustrations: tuple[Illustration, ...]) -> Picture | None:
    if len(illustrations) < 2:
        return None
    large, small = illustrations
    if not large.error and not small.error:
        return None
    if min(small.relative_error, 1) > ALIKE * large.relative_error:
        return "smaller_is_worse"
    return "plain"


def _supposed_example(share: float) -> SupposedExample:
    small_count = share * SMALL_GROUP
    large_count = share * LARGE_GROUP
    return SupposedExample(
        share=share,
        small_count=small_count,
        small_error=SUPPOSED_ERROR / small_count,
        large_count=large_count,
        large_error=SUPPOSED_ERROR / large_count,
    )


def _sign_of_bias(report: Report) -> int:
    lean = report.lean
    if lean is None or lean.strength != "biased" or lean.bias == 0:
        return 0
    return 1 if lean.bias > 0 else -1


def _is_internal(report: Report) -> bool:
    """Whether the brief rests on so few groups that it could give one away."""
    focus = report.settings[report.focus]
    if not focus.size_classes or report.options.release.truth:
        return False
    parts = [part for part in _published_parts(report) if part.measure == focus.measure]
    return sum(part.queries or 0 for part in parts) < FEWEST_GROUPS


def _hides_derived(report: Report) -> bool:
    options = report.options
    is_asked_for = bool(options.totals or options.shares or options.rankings)
    is_shown = report.rankings or len(_published_parts(report)) < len(report.release)
    return is_asked_for and not is_shown


def _published_parts(report: Report) -> list[Setting]:
    parts = [report.settings[index] for index in report.release]
    return [part for part in parts if not part.derived]
