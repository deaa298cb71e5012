"""Which criteria limit the error, so that the plan is about them."""

from reporter.analysis.figures.metric import WITHIN
from reporter.analysis.figures.setting import FIGURES
from reporter.analysis.forecast.limits import ErrorLimit
from reporter.review.criteria import Criterion

# These count what goes wrong, though they are no measure of how far off a count is.
_FAULT_METRICS = (
    "dropped_share",
    "invented_share",
    "negative_share",
    "false_zero_share",
    "missing_below",
)


def limit_of(rule: Criterion) -> ErrorLimit | None:
    """The criterion's limit on the error; None if it has none that a budget could help to meet."""
    if not (rule.judges_accuracy or rule.metric in _FAULT_METRICS):
        return None
    if rule.metric == WITHIN:
        value = rule.min
    elif FIGURES[rule.metric].is_signed:
        value = min(-rule.low, rule.high)  # plain noise leans neither way, so the nearer end binds
    else:
        value = rule.max
    if value is None or value < 0:
        return None
    return ErrorLimit(rule.metric, value, rule.question, rule.trials_required)
