"""Promising less: the size from which a limit that is missed overall is met today."""

import numpy as np

from reporter import steps
from reporter.analysis.figures.metric import WITHIN
from reporter.analysis.figures.setting_tallies import SettingTallies
from reporter.analysis.figures.step_counts import FEWEST_ANSWERS
from reporter.analysis.figures.thresholds import holds_from
from reporter.analysis.forecast.chances import PERCENTILES
from reporter.analysis.forecast.limits import ErrorLimit, Promise
from reporter.analysis.statistics.sums import TallyRows
from reporter.tallies.tables import Floats


def size_that_meets(
    limit: ErrorLimit, tallies: SettingTallies, selected: TallyRows
) -> float | None:
    """The true size from which every range of the `selected` answers meets the limit."""
    surplus = _surplus(limit, tallies, selected)
    if surplus is None:
        return None
    occupied, step_of = np.unique(selected.array("true_step"), return_inverse=True)
    place = holds_from(occupied.tolist(), np.bincount(step_of, surplus).round(9).tolist())
    if not place:  # no size does, or every size does
        return None
    if selected.array("answers")[step_of >= place].sum() < FEWEST_ANSWERS:
        return None
    return steps.low_of(int(occupied[place]))


def _surplus(limit: ErrorLimit, tallies: SettingTallies, rows: TallyRows) -> Floats | None:
    """By how much each row meets the limit. None where size is no reason to do better."""
    metric, value = limit.metric, limit.value

    def column(name: str) -> Floats:
        return rows.array(name).astype(float)

    answers = column("answers")
    if metric == "dropped_share":
        return value * answers - column("misses")
    if metric == "relative_error":
        return value * column("true_total") - column("abs_error")
    if metric == "mean_relative_error":
        return value * column("rated_answers") - column("relative_error")

    is_ratio = tallies.key.leaves_out_dropped
    if is_ratio:
        answers -= column("dropped")
    if metric == WITHIN:
        is_relative = bool((limit.selection.allowance or tallies.allowance).relative)
        share = 1 - value
    elif metric in PERCENTILES:
        share, unit = PERCENTILES[metric]
        is_relative = unit == "relative"
    else:
        return None
    if is_relative or is_ratio or rows.total("dropped"):
        return share * answers - column("misses")
    return None


def promise_from(size: float, tallies: SettingTallies, *, is_published: bool) -> Promise | None:
    """How much of the table has that size or more, by its true or by its published counts."""
    if is_published:
        rows = tallies.published_steps
        is_kept = rows.array("published_step") >= steps.step_of(size)
        groups = (rows.array("answers") - rows.array("empty"))[is_kept].sum()
    else:
        rows = tallies.true_steps
        is_kept = rows.array("true_step") >= steps.step_of(size)
        groups = rows.array("answers")[is_kept].sum()
    total = tallies.true_steps.total("true_total")
    if not (groups and total):
        return None
    kept_total = rows.where(is_kept).total("true_total")
    existing = tallies.total_above_zero("answers")
    return Promise(size, is_published, float(groups / existing), min(kept_total / total, 1))
