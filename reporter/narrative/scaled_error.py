"""The scaled error on its ruler, and the worked example of how to read it."""

import math
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.usability import count_row
from reporter.levels import EDGES, LEVELS, Level, level_of, use_of
from reporter.narrative.guide import GuideView, Rating, RowView
from reporter.record.report import Report

# The smallest share of the records that each level's description calls usable.
_SERVES: dict[Level, float] = {"low": 0.001, "slight": 0.01, "moderate": 0.1}
_SUPPOSED = ((1000, 100), (100_000, 100))  # records, and error


@dataclass(frozen=True)
class RulerView:
    place: float  # in percent of its length
    includes_dropped: bool
    at_odds: Literal["finer", "follow_headline"] | None


@dataclass(frozen=True)
class ExampleRow:
    dataset: Literal["small", "large", "own"]
    scale: int
    count: float
    error: float
    scaled_error: float
    leans: Literal["low", "high"] | None
    rating: Rating | Literal["untested"]


@dataclass(frozen=True)
class ExampleView:
    rows: tuple[ExampleRow, ...]
    source: Literal["guide", "untested", "average", "size_class"]
    guide_row: RowView | None
    is_classic: bool  # its numbers are those that the commentary speaks of


def ruler_place(scaled_error: float) -> float:
    """How far along the ruler a value lies, in percent, and always inside its own level."""
    step = 100 / len(LEVELS)
    start = LEVELS.index(level_of(scaled_error)) * step
    decades = math.log10(scaled_error / EDGES[0]) + 1 if scaled_error else 0
    return round(min(max(decades * step, start + 1), start + step - 1), 1)


def ruler_view(focus: Setting) -> RulerView:
    smaller = sum(row.answers for row in focus.guide or () if row.high <= (focus.trusted_from or 0))
    at_odds = _at_odds(focus, smaller / max(focus.published_answers, 1))
    return RulerView(ruler_place(focus.error), bool(focus.dropped_share), at_odds)


def _at_odds(focus: Setting, smaller_share: float) -> Literal["finer", "follow_headline"] | None:
    start = focus.trusted_from
    if not focus.guide or not focus.abs_error:
        return None
    if focus.level not in _SERVES:
        return "follow_headline" if start and start < focus.scale / 2 else None
    if start and smaller_share > 0.5:
        return "finer"
    promises_more = not start or (smaller_share and start > _SERVES[focus.level] * focus.scale)
    return "follow_headline" if promises_more or focus.ceiling else None


def example_view(report: Report, guide: GuideView | None) -> ExampleView:
    focus, options = report.settings[report.focus], report.options
    share, tolerance = options.example.share, options.tolerance
    names: tuple[Literal["small", "large"], ...] = ("small", "large")
    supposed = [
        ExampleRow(name, n, share * n, error, error / n, None, use_of(error / n / share, tolerance))
        for name, (n, error) in zip(names, _SUPPOSED, strict=True)
    ]
    count = share * focus.scale
    holding = (
        row
        for row in (guide.rows if guide else ())
        if any(sizes.low <= count < sizes.high for sizes in row.sizes)
    )
    row = next(holding, None)
    source: Literal["guide", "untested", "average", "size_class"]
    rating: Rating | Literal["untested"]
    error, leans = focus.abs_error, None
    if row and row.figures:
        source, error, leans, rating = (
            "guide",
            row.figures.mean_abs_error,
            row.figures.leans,
            row.rating,
        )
    elif focus.guide is not None:
        source, rating = "untested", "untested"
    else:
        guess = count_row(focus, count, tolerance)
        source = "average" if guess.estimated else "size_class"
        error, rating = guess.error, "untested" if guess.doubtful else guess.use
    own = ExampleRow("own", focus.scale, count, error, error / focus.scale, leans, rating)
    is_classic = share == 0.216 and 0.005 <= tolerance <= 0.15
    return ExampleView((*supposed, own), source, row, is_classic)
