"""Totals and shares of a table that holds its margins too."""

import pandas as pd
import pytest

import reporter
from reporter.errors import InputError

CELLS = {("F", "young"): 10, ("F", "old"): 30, ("M", "young"): 20, ("M", "old"): 60}
MARGINS = {("F", "All"): 40, ("M", "All"): 80, ("Total", "young"): 30, ("Total", "old"): 90}
WHOLE = CELLS | MARGINS | {("Total", "All"): 120}


def derived(counts, *, is_joined=False, **derivations):
    """What is derived from a table whose inner cells are 1 too high, and whose margins 7."""
    rows = [(*key, true, true + (1 if key in CELLS else 7)) for key, true in counts.items()]
    frame = pd.DataFrame(rows, columns=["sex", "age", "true", "noisy"])
    if is_joined:
        derivations["truth"] = frame.drop(columns="noisy").rename(columns={"true": "count"})
        frame = frame.drop(columns="true").rename(columns={"noisy": "count"})
    report = reporter.analyze(frame, scale=120, **derivations).report
    return [setting for setting in report.settings if setting.derived]


@pytest.mark.parametrize("is_joined", [False, True])
def test_a_total_adds_up_only_the_inner_cells(is_joined):
    [total] = derived(WHOLE, is_joined=is_joined, totals=[{"name": "Everyone", "keys": []}])
    assert total.mean_abs_error == 4


def test_a_key_that_stays_keeps_its_margin_until_it_is_added_up():
    totals = [{"name": "Sexes", "keys": ["sex"]}, {"name": "Sum", "table": "Sexes", "keys": []}]
    errors = {total.table: total.mean_abs_error for total in derived(WHOLE, totals=totals)}
    assert errors == {"Sexes": (2 + 2 + 14) / 3, "Sum": 4}


def test_a_share_is_of_the_inner_cells():
    [share] = derived(WHOLE, shares=[{"name": "Young", "keys": [], "of": {"age": "young"}}])
    assert share.mean_abs_error == pytest.approx(100 * (32 / 124 - 30 / 120))


def test_a_group_that_is_merely_called_all_is_added():
    [total] = derived(CELLS | {("F", "All"): 5}, totals=[{"name": "Everyone", "keys": []}])
    assert total.mean_abs_error == 4 + 7


def test_a_margin_is_no_part_of_a_share():
    with pytest.raises(InputError, match='Remove "sex" there'):
        derived(WHOLE, shares=[{"name": "S", "keys": [], "of": {"age": "young", "sex": "Total"}}])


def test_margins_alone_cannot_be_added_up():
    with pytest.raises(InputError, match="every row is a total"):
        derived(MARGINS, totals=[{"name": "Sexes", "keys": ["sex"]}])
