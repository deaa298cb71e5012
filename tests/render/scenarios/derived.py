"""Totals, shares and rankings that are worked out from the counts."""

import math

import pandas as pd

from tests.makers import together
from tests.render.inputs import WITHIN, near, rule, tables

WHOLE_TABLE = {"scale": "sum", "epsilon": 1}
BY_AREA = [{"name": "Areas", "keys": ["area"]}]
OLD = {"name": "Old", "keys": ["area"], "of": {"age": 1}}


def _areas(true_by_age, *trials, **labels):
    """Twelve areas with the same true counts. Each trial has an error for each age.

    An error is a number, None for a dropped group, or a list with one of those for each area.
    """
    rows = []
    for trial, errors_by_age in enumerate(trials):
        for area in range(12):
            for age, (true, error) in enumerate(zip(true_by_age, errors_by_age, strict=True)):
                if isinstance(error, list):
                    error = error[area]
                noisy = math.nan if error is None else true + error
                keys = {**labels, "trial": trial, "area": f"secret-{area:02}", "age": age}
                rows.append(keys | {"true_answer": true, "noisy_answer": noisy})
    return pd.DataFrame(rows)


def _swinging(error):
    return [error, -error] * 6


def noise_that_cancels(build):
    trials = [_swinging(10), _swinging(-8)], [_swinging(11), _swinging(-9)]
    derived = build(
        _areas([500, 500], *trials),
        totals=BY_AREA,
        shares=[OLD],
        rankings=[{"name": "Top", "top": 3, "of": {"age": 0}}],
        criteria=[rule(WITHIN, min=0.5)],
        **WHOLE_TABLE,
    ).audit.derived
    [whole], [total] = derived.wholes, derived.totals
    assert whole.whole.mean_abs_error == 0
    assert (total.case, total.members, total.row.error) == ("cancels", 2, 2)
    assert total.source.relative_error == near(9.5 / 500)
    assert total.row.setting.relative_error == near(2 / 1000)
    [share], [ranking] = derived.shares, derived.rankings
    assert (share.headline.case, share.setting.absolute_tolerance) == ("all", 5)
    # The true counts tie, so areas 0, 1 and 2 lead; 0, 2 and 4 do in the release.
    assert (ranking.case, ranking.kept) == ("steady", 2)


def a_bias_that_piles_up(build):
    frame = _areas([0, 0, 20], [0, 4, 2], [0, 4.01, 2], [0, 4.02, 2])
    built = build(frame, totals=BY_AREA, rankings=[{"name": "Top", "top": 3}], **WHOLE_TABLE)
    derived = built.audit.derived
    [whole], [total] = derived.wholes, derived.totals
    assert (whole.leans, whole.relative_error) == ("high", near(6 / 20))
    assert (total.case, total.cause, total.bias) == ("piles_up", "no_negatives", near(6))
    assert (total.worst_class.size_class, total.worst_class.share) == (10, near(6 / 20))
    assert derived.rankings[0].case == "all"
    assert "72 people" in built.text
    assert "6 too high" in built.text
    assert "30% too high" in built.text


def missing_groups_lower_the_totals(build):
    frame = _areas([5, 45], [None, 1], [None, 1.01])
    built = build(frame, totals=BY_AREA, shares=[OLD | {"absolute_tolerance": 1}], **WHOLE_TABLE)
    derived = built.audit.derived
    [whole], [total], [share] = derived.wholes, derived.totals, derived.shares
    assert whole.leans == "low"
    assert (total.case, total.cause, total.bias) == ("piles_up", "missing", near(5 - 1))
    assert (total.worst_class.size_class, total.worst_class.share) == (10, near(4 / 50))
    assert share.headline.trusted is None
    assert "4 too low" in built.text
    assert "8% too low" in built.text
    assert "1 point." in built.text


def a_high_lean_by_chance_in_one_part(build):
    frame = together(
        _areas([500, 500], [9, 0], [-2, 0], level="a"), _areas([500, 500], [1, 0], level="b")
    )
    built = build(frame, scale=24_000, epsilon=1, by="level", totals=BY_AREA)
    [total] = built.audit.derived.totals
    assert (total.case, total.bias, total.direction) == ("unproven", (9 - 2) / 2, "high")
    assert built.audit.derived.is_of_worst
    assert "3.5 too high" in built.text


def a_low_lean_by_chance(build):
    falling = [-9 - area for area in range(12)]
    rising = [area / 100 + 2 for area in range(12)]
    frame = _areas([500, 500], [falling, 0], [rising, 0])
    rankings = [{"name": "Top", "top": 2, "table": "Areas"}]
    derived = build(frame, totals=BY_AREA, rankings=rankings, **WHOLE_TABLE).audit.derived
    [total], [top] = derived.totals, derived.rankings
    assert (total.case, total.direction) == ("unproven", "low")
    assert (top.case, top.kept, top.ranking.fewest) == ("varies", (2 + 0) / 2, 0)


def no_gain_from_adding_up(build):
    frame = _areas([500, 500], [_swinging(9), [1] + [0] * 11])
    built = build(tables=tables(Ages=frame), scale="sum", totals=BY_AREA)
    [total] = built.audit.derived.totals
    assert (total.case, total.row.setting.source_table) == ("no_gain", "Ages")
    assert "1 person too high" in built.text


def shares_of_small_totals(build):
    small = _areas([4, 4], [3, _swinging(-11)])
    frame = together(_areas([500, 500], [1, 2]), small.assign(area=small["area"] + "s"))
    [share] = build(frame, shares=[OLD], **WHOLE_TABLE).audit.derived.shares
    assert share.headline.case != "all"
    assert share.headline.trusted is not None
    assert share.setting.dropped_share == 6 / 24  # half of the small totals come out as zero


def a_lone_dropped_group_keeps_totals_out_of_the_brief(build):
    built = build(_areas([5, 45], [[None] + [1] * 11, 1]), totals=BY_AREA, **WHOLE_TABLE)
    assert built.plain.brief.hides_derived
    assert len(built.audit.derived.totals) == 1


def a_small_share_of_few_areas(build):
    built = build(_areas([940, 60], [_swinging(3), _swinging(2)]), shares=[OLD], **WHOLE_TABLE)
    [share] = built.audit.derived.shares
    assert (share.headline.small_share, share.headline.trusted.few_groups) == (near(6), 12)
