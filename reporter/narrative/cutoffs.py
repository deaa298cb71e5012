"""The constants that sentences quote, so that no template retypes one."""

from reporter import steps
from reporter.analysis import evaluation
from reporter.analysis.figures import formulas, step_counts
from reporter.analysis.findings import (
    advice,
    comparison,
    exchangeability,
    noise_faults,
    plateau,
    series,
)
from reporter.analysis.noise import evidence
from reporter.compat import brief
from reporter.narrative import algorithms
from reporter.review import change


class Cutoffs:
    """The fixed thresholds of the analysis, which templates quote as `views.cutoffs`."""

    fewest_answers = step_counts.FEWEST_ANSWERS
    step_multiples = steps.MULTIPLES
    clear_of_threshold = evaluation.CLEAR_OF_THRESHOLD
    outlying_share = formulas.OUTLYING_SHARE
    too_unlikely = evidence.TOO_UNLIKELY
    sizeable_count = noise_faults.SIZEABLE
    noise_confidence = 1 - evidence.ALPHA
    unusual_times = series.UNUSUAL
    enough_trials = exchangeability.ENOUGH_TRIALS
    exchange_alpha = exchangeability.ALPHA
    comparison_alpha = comparison.ALPHA
    change_alpha = change.ALPHA
    flat_slope = plateau.FLAT_SLOPE
    tail_span = plateau.TAIL_SPAN
    furthest_extrapolation = advice.FURTHEST_EXTRAPOLATION
    blue_ratio = algorithms.BLUE_RATIO
    competitive_share = algorithms.COMPETITIVE_SHARE
    supposed_error = brief.SUPPOSED_ERROR
    small_group = brief.SMALL_GROUP
    large_group = brief.LARGE_GROUP
