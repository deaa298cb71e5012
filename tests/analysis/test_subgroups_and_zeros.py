"""The absolute tolerance, published zeros and weak subgroups, on tables counted by hand."""

import pandas as pd
import pytest

import reporter
from reporter.errors import InputError
from reporter.narrative.guide import guide_view


def table(pairs):
    """One trial, from pairs of a true and a noisy count."""
    return pd.DataFrame(pairs, columns=["true_answer", "noisy_answer"]).reset_index(names="query")


def setting_of(frame, **options):
    return reporter.analyze(frame, scale=10**7, **options).report.settings[0]


def places(gyms, gym_count=800.0, shops=600):
    """Places that each truly have 1,000 visits. Shops are off by 1."""
    rows = [("gym", place, 1000.0, gym_count) for place in range(gyms)]
    rows += [("shop", place, 1000.0, 1001.0) for place in range(shops)]
    return pd.DataFrame(rows, columns=["kind", "place", "true_answer", "noisy_answer"])


def test_either_tolerance_suffices():
    frame = table([(10.0, 15.0)] * 20 + [(10.0, 16.0)] * 20 + [(1000.0, 1100.0)] * 40)
    assert setting_of(frame).within_tolerance_share == 40 / 80
    assert setting_of(frame, absolute_tolerance=5).within_tolerance_share == 60 / 80


def test_an_absolute_tolerance_lowers_both_thresholds():
    frame = table([(float(true), true + 2.0) for true in range(1, 200)])
    plain, either = setting_of(frame), setting_of(frame, absolute_tolerance=2)
    assert plain.dependable_from == 20
    assert (either.trusted_from, either.dependable_from) == (3, 1)


def test_a_stored_report_keeps_its_absolute_tolerance(tmp_path):
    analysis = reporter.analyze(table([(10.0, 12.0)] * 20), scale=1000, absolute_tolerance=5)
    reporter.write(analysis, tmp_path, formats=["json", "html"])
    assert "10% or 5 people" in (tmp_path / "report.html").read_text().replace("\xa0", " ")
    with pytest.raises(InputError, match="absolute_tolerance cannot change"):
        reporter.analyze(tmp_path / "report.json", absolute_tolerance=6)


def test_zeros_and_dropped_groups_are_told_apart_from_the_rest():
    zeros = [(0.0, 0.0)] * 30 + [(4.0, 0.0)] * 10
    setting = setting_of(
        table(zeros + [(5.0, 6.0)] * 20 + [(500.0, 501.0)] * 50 + [(3.0, None)] * 30)
    )
    assert setting.false_zero_share == 10 / 110
    assert (setting.zeros.answers, setting.zeros.empty_share) == (40, 0.75)
    assert setting.zeros.mean_abs_error == 1
    view = guide_view(setting, public=False)
    assert dict(view.shares) == {"dependable": 0.5, "rough": 0.2, "unpublished": 0.3}
    assert [row.figures.mean_abs_error for row in view.rows] == [1, 1]


def test_a_value_that_falls_short_is_named_whatever_the_order_of_the_rows():
    frame = places(12, gym_count=1200.0)
    for rows in (frame, frame[::-1]):
        report = reporter.analyze(rows, scale=10**7).report
        [weak] = report.settings[0].weak_subgroups
        assert (weak.key, weak.value, weak.answers, weak.within) == ("kind", "gym", 12, 0)
        assert weak.use == "rough"
        assert "weak_subgroup" in [warning.code for warning in report.warnings]


def test_a_value_of_nine_groups_is_not_named():
    assert setting_of(places(9, gym_count=1200.0)).weak_subgroups is None


@pytest.mark.parametrize(("values", "is_tested"), [(50, True), (51, False)])
def test_only_keys_of_up_to_fifty_values_are_tested(values, is_tested):
    frame = places(12, gym_count=1200.0)
    is_shop = frame["kind"] == "shop"
    frame.loc[is_shop, "kind"] = (frame["place"] % (values - 1)).astype(str)
    assert bool(setting_of(frame).weak_subgroups) == is_tested


def test_annotate_calls_no_count_of_a_weak_subgroup_dependable(tmp_path):
    frame = places(12, gym_count=1400.0)
    analysis = reporter.analyze(frame, scale=10**7)
    reporter.annotate(frame.drop(columns="true_answer"), analysis, tmp_path / "noted.csv")
    noted = pd.read_csv(tmp_path / "noted.csv").set_index("kind")
    margin, use = noted.columns[-2:]
    assert set(noted.loc["gym", use]) == {"unreliable"}
    assert noted.loc["gym", margin].isna().all()
    assert set(noted.loc["shop", use]) == {"dependable"}
