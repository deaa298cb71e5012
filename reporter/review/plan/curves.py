"""The chance that a fresh release of one setting meets one criterion, against its budget.

Each budget that was run gives a point: how far the criterion is from being met there, on a log
scale on which plain noise falls in a straight line. Between points the line is interpolated.
Beyond them it is carried on only from a point of plain noise.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reporter.analysis.figures.metric import WITHIN, MetricResult
from reporter.analysis.figures.setting import FIGURES, Setting
from reporter.analysis.forecast.chances import AVERAGES
from reporter.analysis.forecast.limits import ErrorLimit, Forecast
from reporter.analysis.forecast.outlook import FURTHEST
from reporter.review.criteria import Criterion
from reporter.review.judgement import Judgement, judge, result_for
from reporter.tallies.tables import Floats

FAR = 3.0  # the excess of a figure that is missing or 0: e^3 is 20 times
USUAL_LUCK = 0.15  # of a figure whose trials do not show how much it varies
FLAT_SLOPE = 0.25  # of the excess against the log of the signal. Plain noise has 1
_SAME = 1e-9  # between the logarithms of equal budgets


@dataclass(frozen=True)
class Point:
    """How one criterion fares at one budget that was run."""

    setting: Setting
    judgement: Judgement
    forecast: Forecast | None  # None where it was not counted, or the input has only errors
    excess: float  # as in `Forecast`: below 0 where the limit is met
    luck: float

    @property
    def log_budget(self) -> float:
        """The logarithm of its budget."""
        return math.log(self.setting.budget or 1)

    @property
    def is_plain(self) -> bool:
        """Whether its errors can be rescaled for this criterion."""
        return self.forecast is not None and self.forecast.excess is not None

    @property
    def passes(self) -> bool:
        """Whether the criterion is met here."""
        return self.judgement.verdict == "pass"


@dataclass(frozen=True)
class Curve:
    """One criterion on one setting, or one size class of it, at each budget that was run."""

    name: str  # of the criterion
    rule: Criterion
    today: Point
    points: tuple[Point, ...]  # by rising budget, with `today` among them

    @property
    def power(self) -> float:
        """The power of the budget by which plain noise shrinks."""
        return power_of(self.today.setting)

    def chances(self, log_budgets: Floats) -> Floats:
        """The chance that it is met at each budget. It is 0 where nothing is known."""
        from scipy import special  # slow to load

        points = self.points
        first, last = points[0], points[-1]
        run = [point.log_budget for point in points]
        excess = np.interp(log_budgets, run, [point.excess for point in points])
        luck = np.interp(log_budgets, run, [point.luck for point in points])
        more_noise = (first.log_budget - log_budgets).clip(min=0) * self.power
        less_noise = (log_budgets - last.log_budget).clip(min=0) * self.power
        chances: Floats = special.ndtr(-(excess + more_noise - less_noise) / luck.clip(min=1e-6))

        most_noise = first.forecast.most_noise if first.forecast and first.is_plain else 1
        chances[more_noise > math.log(most_noise) + _SAME] = 0
        if last.is_plain:
            chances[less_noise > math.log(FURTHEST)] = 0
        else:
            # More budget is taken to do no worse than the highest that was run, and no better.
            at_last = special.ndtr(-last.excess / max(last.luck, 1e-6)) if last.passes else 0
            chances[log_budgets >= last.log_budget - _SAME] = at_last
        return chances

    @property
    def has_stopped_falling(self) -> bool:
        """Whether it is missed at the highest budget, and has come to a halt short of its limit."""
        last = self.points[-1]
        if last.judgement.verdict != "fail" or last.is_plain or not _has_floor(last):
            return False
        for earlier in reversed(self.points):
            gain = (last.log_budget - earlier.log_budget) * self.power
            if gain >= math.log(2) - _SAME:
                fall = earlier.excess - last.excess
                doubt = 2 * last.luck / math.sqrt(last.setting.trials)
                # If all that fell was noise, this much of it is left.
                noise_left = max(fall + doubt, 0) / math.expm1(gain)
                return fall < FLAT_SLOPE * gain and last.excess - doubt > noise_left
        return False


def power_of(setting: Setting) -> float:
    """Noise shrinks as 1 ÷ ε, or as 1 ÷ √ρ."""
    return 0.5 if setting.budget_kind == "rho" else 1


def _has_floor(point: Point) -> bool:
    """Whether an error was seen that is not noise. Noise that swamps the counts looks flat too."""
    pattern = point.setting.error_pattern
    if pattern is None:  # a table of errors: only clamping makes an average flat, at huge errors
        return (point.setting.mean_scaled_error or 0) < 0.1
    if pattern.departure in ("varies_with_size", "biased", "repeats", "rounded"):
        return True
    return pattern.drops_groups and point.setting.threshold is not None


def curve_of(
    name: str,
    rule: Criterion,
    limit: ErrorLimit,
    settings: Sequence[Setting],
    today: int,
    runs: Sequence[int],
    size_class: int | None,
) -> Curve:
    """The criterion's curve. `runs` are the setting `today` at each budget, by rising budget."""
    points = tuple(_point(index, settings[index], rule, limit, size_class) for index in runs)
    return Curve(name, rule, points[runs.index(today)], points)


def _point(
    index: int, setting: Setting, rule: Criterion, limit: ErrorLimit, size_class: int | None
) -> Point:
    classes = {size.low: size for size in setting.size_classes or ()}
    judgement = judge(index, setting, None if size_class is None else classes.get(size_class), rule)
    forecasts = {(item.question, item.size_class): item for item in setting.forecasts or ()}
    forecast = forecasts.get((limit, size_class))
    if forecast and forecast.excess is not None:
        return Point(setting, judgement, forecast, forecast.excess, forecast.luck)
    value = judgement.value
    if value is None:
        return Point(setting, judgement, forecast, FAR, USUAL_LUCK)

    result = result_for(setting, size_class, rule)
    answers = max(result.answers if result else setting.answers, 1)
    excess = _excess(limit, value, answers)
    deviation = _deviation(setting, judgement, result, rule, answers)
    luck = USUAL_LUCK
    if deviation is not None:
        worse = value - deviation if rule.metric == WITHIN else abs(value) + deviation
        luck = _excess(limit, worse, answers) - excess
    if judgement.interval:  # a mean passes by the top of its interval
        excess = _excess(limit, judgement.interval[1], answers)
    return Point(setting, judgement, forecast, excess, luck * math.sqrt(1 + 1 / setting.trials))


def _deviation(
    setting: Setting,
    judgement: Judgement,
    result: MetricResult | None,
    rule: Criterion,
    answers: int,
) -> float | None:
    """How much the criterion's value varies from one release to the next, if anything shows it."""
    value = judgement.value or 0
    if result and result.trial_values and len(result.trial_values) >= 3:
        return statistics.stdev(result.trial_values)
    if judgement.interval and setting.error_spread:
        return value * setting.error_spread / setting.error * math.sqrt(setting.trials)
    if FIGURES[rule.metric].unit == "share":
        return math.sqrt(value * (1 - value) * setting.trials / answers)
    if rule.metric in AVERAGES:  # the errors of single answers vary by about their own size
        return abs(value) * math.sqrt(setting.trials / answers)
    return None


def _excess(limit: ErrorLimit, value: float, answers: int) -> float:
    """The logarithm of how many times too large the errors are, if they were Laplace noise."""
    if FIGURES[limit.metric].unit != "share":
        if not value or not limit.value:
            return FAR if value else -FAR
        return math.log(abs(value) / limit.value)
    missed, allowed = value, limit.value
    if limit.metric == WITHIN:
        missed, allowed = 1 - value, 1 - limit.value
    # Such noise misses a share of e^(-allowance ÷ scale). No miss counts as a fraction of one.
    missed = min(max(missed, 0.1 / answers), 0.999)
    allowed = min(max(allowed, 0.7 / answers), 0.999)
    return math.log(math.log(allowed) / math.log(missed))
