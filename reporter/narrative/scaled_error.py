"""The scaled error on its ruler, and the worked example of how to read it."""

import math
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.usability import count_row
from reporter.config.options import Example
from reporter.levels import EDGES, LEVELS, Level, level_of, use_of
from reporter.narrative.guide import GuideView, Rating, RowView
from reporter.record.report import Report

AtOdds = Literal["finer", "follow_headline"]
ErrorSource = Literal["guide", "untested", "average", "size_class"]

# The smallest share of the records that each level's description calls usable.
_SERVES: dict[Level, float] = {"low": 0.001, "slight": 0.01, "moderate": 0.1}

# The made-up datasets of the example: their records, and the error that both have.
_SUPPOSED_RECORDS: dict[Literal["small", "large"], int] = {"small": 1000, "large": 100_000}
_SUPPOSED_ERROR = 100
_LARGER = (10, 100)  # times the records of the focus, in the example on its own sizes


@dataclass(frozen=True)
class RulerView:
    """The focus's scaled error, as an arrow on the ruler of levels."""

    place: float  # in percent of its length
    includes_dropped: bool  # missing groups count towards that error
    # What to say where the level's description and the headline seem to disagree.
    at_odds: AtOdds | None


@dataclass(frozen=True)
class ExampleRow:
    """One dataset of the worked example, with a count in it and that count's error."""

    # "own" is that of the focus, "larger" is a multiple of it, and the other two are made up.
    dataset: Literal["small", "large", "own", "larger"]
    scale: int
    count: float
    error: float
    scaled_error: float
    leans: Literal["low", "high"] | None
    rating: Rating | Literal["untested"]
    times: int = 1  # how many times the records of the focus a "larger" dataset has


@dataclass(frozen=True)
class ExampleView:
    """The worked example: one question, asked of two made-up datasets and of the focus's."""

    rows: tuple[ExampleRow, ...]
    source: ErrorSource  # where the error in the focus's row comes from
    guide_row: RowView | None  # the row of the guide that holds the focus's count
    is_classic: bool  # its numbers are those that the commentary speaks of
    share: float  # of the records, that the count holds
    is_of_input: bool = False  # the count is a size that was published, and no share was supposed


@dataclass(frozen=True)
class LevelRow:
    """A level of scaled error, and the counts that it would serve in the focus's dataset."""

    level: Level
    is_focus: bool  # the focus has this level, so its guide gives the size
    # From what count the level's largest error is within the tolerance; None if no part of the
    # dataset is so large.
    good_from: float | None


def ruler_place(scaled_error: float) -> float:
    """How far along the ruler a value lies, in percent, and always inside its own level."""
    step = 100 / len(LEVELS)
    start = LEVELS.index(level_of(scaled_error)) * step
    decades = math.log10(scaled_error / EDGES[0]) + 1 if scaled_error else 0
    return round(min(max(decades * step, start + 1), start + step - 1), 1)


def ruler_view(focus: Setting) -> RulerView:
    """Places the focus on the ruler, and decides what is said beside it."""
    return RulerView(ruler_place(focus.error), bool(focus.dropped_share), _at_odds(focus))


def _at_odds(focus: Setting) -> AtOdds | None:
    if not focus.guide or not focus.abs_error:
        return None
    threshold = focus.trusted_from
    if focus.level not in _SERVES:
        # The level says that few counts are usable, but the headline may find many.
        return "follow_headline" if threshold and threshold < focus.scale / 2 else None
    if not threshold:
        return "follow_headline"
    answers_below = sum(row.answers for row in focus.guide if row.high <= threshold)
    if answers_below > focus.published_answers / 2:
        return "finer"
    level_promises_more = answers_below and threshold > _SERVES[focus.level] * focus.scale
    return "follow_headline" if level_promises_more or focus.ceiling else None


def example_view(report: Report, guide: GuideView | None) -> ExampleView:
    """Works the example out for the share of the records that its question counts."""
    focus = report.settings[report.focus]
    share, tolerance = report.options.example.share, report.options.tolerance
    count = share * focus.scale
    guide_row = _row_holding(guide, count) if guide else None
    source, focus_row = _focus_row(focus, count, guide_row, tolerance)
    return ExampleView(
        rows=(*_supposed_rows(share, tolerance), focus_row),
        source=source,
        guide_row=guide_row,
        is_classic=share == 0.216 and 0.005 <= tolerance <= 0.15,
        share=share,
    )


def example_of_input(report: Report, guide: GuideView | None) -> ExampleView | None:
    """The example on a size that was published. None if `[example]` is set, or no size will do."""
    if guide is None or report.options.example != Example():
        return None
    focus, tolerance = report.settings[report.focus], report.options.tolerance
    rows = [row for row in guide.rows if row.figures and 1 <= row.sizes[0].low <= focus.scale]
    if not rows:
        return None
    # The largest size that falls short shows best what more records would do.
    guide_row = next((row for row in rows if row.rating in ("rough", "unreliable")), rows[-1])
    count = guide_row.sizes[0].low
    source, measured = _focus_row(focus, count, guide_row, tolerance)
    example_rows = [measured]
    for times in _LARGER:
        scale, error = focus.scale * times, measured.error
        rating = use_of(error / (count * times), tolerance)
        example_rows.append(
            ExampleRow("larger", scale, count * times, error, error / scale, None, rating, times)
        )
    return ExampleView(
        rows=tuple(example_rows),
        source=source,
        guide_row=guide_row,
        is_classic=False,
        share=count / focus.scale,
        is_of_input=True,
    )


def level_rows(focus: Setting, tolerance: float) -> list[LevelRow]:
    """The levels from low to high, each with the size of count that it would serve here."""
    rows = []
    for level, edge in zip(LEVELS, (*EDGES, math.inf), strict=True):
        count = edge * focus.scale / tolerance
        good_from = max(count, 1) if round(count, 6) < focus.scale else None
        rows.append(LevelRow(level, level == focus.level, good_from))
    return rows


def _supposed_rows(share: float, tolerance: float) -> list[ExampleRow]:
    rows = []
    for name, records in _SUPPOSED_RECORDS.items():
        scaled_error = _SUPPOSED_ERROR / records
        rating = use_of(scaled_error / share, tolerance)
        rows.append(
            ExampleRow(name, records, share * records, _SUPPOSED_ERROR, scaled_error, None, rating)
        )
    return rows


def _row_holding(guide: GuideView, count: float) -> RowView | None:
    for row in guide.rows:
        if any(sizes.low <= count < sizes.high for sizes in row.sizes):
            return row
    return None


def _focus_row(
    focus: Setting, count: float, guide_row: RowView | None, tolerance: float
) -> tuple[ErrorSource, ExampleRow]:
    """The example's row for the focus's dataset, and where its error comes from."""
    source: ErrorSource
    rating: Rating | Literal["untested"]
    leans = None
    if guide_row and guide_row.figures:
        source = "guide"
        error = guide_row.figures.mean_abs_error
        leans = guide_row.figures.leans
        rating = guide_row.rating
    elif focus.guide is not None:
        source = "untested"
        error = focus.abs_error
        rating = "untested"
    else:
        guess = count_row(focus, count, tolerance)
        source = "average" if guess.estimated else "size_class"
        error = guess.error
        rating = "untested" if guess.doubtful else guess.use
    return source, ExampleRow("own", focus.scale, count, error, error / focus.scale, leans, rating)
