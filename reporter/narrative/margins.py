"""The margin and the use of a published count, as far as the public may see them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.guide import GuideRow
from reporter.analysis.figures.setting import Setting
from reporter.config.options import Options
from reporter.language.numbers import two_digits_up
from reporter.levels import round_float_noise
from reporter.narrative import guide
from reporter.narrative.guide import Hits, Rating, Sizes
from reporter.record.disclosure import Disclosure

# A row of few groups shares a margin unless its own is wider by more than this.
CLEARLY_WIDER = 1.5

# What margins rest on: a truth that is public, or a private one of enough groups, or of too few.
Ground = Literal["public_truth", "unprotected", "internal"]


@dataclass(frozen=True)
class Margin:
    """The distance from the truth within which most published counts of some sizes lay."""

    value: float  # rounded up to two digits
    sizes: tuple[Sizes, ...]  # the published counts that it was counted from
    covered: Hits  # how many of those it covers, at the least
    leans: Literal["low", "high"] | None


@dataclass(frozen=True)
class Band:
    """A range of published counts, such as 10 to 99, with how far counts in it can be trusted.

    Only sizes that occurred in the evaluation have a band.
    """

    sizes: Sizes
    rating: Rating
    margin: Margin | None  # None where so few groups would be given away

    def holds(self, count: float) -> bool:
        """Whether a published count lies in this band."""
        return (self.sizes.case == "under" or self.sizes.low <= count) and count < self.sizes.high


def bands_of(setting: Setting, options: Options) -> tuple[Band, ...]:
    """The tested sizes of a setting's published counts, in bands from the smallest up."""
    bands = []
    for row, margin in _margins(setting, options):
        for sizes in guide.tested_sizes(guide.steps_in(setting, [row])):
            bands.append(Band(sizes, guide.rating_of(setting, row), margin))
    return tuple(bands)


def band_of(bands: Sequence[Band], count: float) -> Band | None:
    """The band that a published count lies in. None if its size was not tested."""
    return next((band for band in bands if band.holds(count)), None)


def ground_of(settings: Sequence[Setting], options: Options) -> Ground:
    """What the margins rest on. With too few groups in all, even a rating could give one away."""
    if options.release.truth == "public":
        return "public_truth"
    for setting in settings:
        if setting.guide and not guide.is_public(setting, setting.published_answers):
            return "internal"
    return "unprotected"


def ground_of_guide(release: Disclosure) -> Ground:
    """What the margins of a guide.json rest on. It holds none that rests on too few groups."""
    return "public_truth" if release.truth_is_public else "unprotected"


def _margins(setting: Setting, options: Options) -> Iterator[tuple[GuideRow, Margin | None]]:
    """Each row of the guide, with the margin that the public may see for it."""
    if options.release.truth == "public":
        for row in setting.guide_rows:
            yield row, _margin(setting, [row], options)
        return
    for rows in guide.joined_if_small(setting):
        # The widest margin of them all could be one group's error, so a large row speaks alone.
        basis = [row for row in rows if guide.is_public(setting, row.answers)] or rows
        widest = max(row.margin for row in basis)
        is_shown = guide.is_public(setting, sum(row.answers for row in basis))
        for row in rows:
            if is_shown and row.margin <= CLEARLY_WIDER * widest:
                yield row, _margin(setting, basis, options)
            else:
                yield row, None


def _margin(setting: Setting, rows: Sequence[GuideRow], options: Options) -> Margin:
    answers = sum(row.answers for row in rows)
    bias = sum(row.bias * row.answers for row in rows)
    error = sum(row.mean_abs_error * row.answers for row in rows)
    covered = math.ceil(round_float_noise(options.coverage * answers))
    return Margin(
        value=two_digits_up(max(row.margin for row in rows)),
        sizes=(guide.label_of(setting, guide.steps_in(setting, rows)),),
        covered=Hits(
            "counted" if answers < guide.COUNTED_SINGLY else "per_hundred", covered, answers
        ),
        leans=guide.leaning(bias, error),
    )
