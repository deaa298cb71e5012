"""Holding a release to the previous one, and criteria that select less than they name."""

import json

import pytest

import reporter
from reporter import InputError
from reporter.analysis.filters import near_miss
from reporter.record.public import public_report
from reporter.record.storage import load_report
from reporter.review.change import compare
from reporter.review.coverage import Unmatched
from tests.makers import answers, call, one_setting, report_of, saved, together

AS_APPROVED = {"metric": "ratio_to_previous", "min": 0.8, "max": 1.25}
AS_APPROVED_TOML = '[[criteria]]\nmetric = "ratio_to_previous"\nmin = 0.8\nmax = 1.25\n'
PLACES = together(
    answers([500, 5], [502, 6], place="Large"), answers([5, 20], [7, 21], place="Small")
)
LARGE_GROUPS = {"true_count": {"min": 100}}


def day(date, error, **labels):
    """Two published counts that are off by `error`, and a dropped one."""
    return answers([100, 200, 7], [100 + error, 200 - error, None], date=date, **labels)


def month(*errors, **labels):
    return together(*(day(f"2026-01-{n:02}", e, **labels) for n, e in enumerate(errors, 1)))


def comparison(now, before, by="date"):
    return compare(report_of(now, by=by).settings, report_of(before, by=by).settings, "", "")


def outcome(frame=PLACES, by="place", **rule):
    criteria = [{"metric": "max_abs_error", "max": 5, **rule}]
    return report_of(frame, by=by, criteria=criteria).review.criteria[0]


@pytest.fixture
def approved(tmp_path):
    """A stored report of four days, whose published counts have a median error of 10."""
    written = reporter.build(month(8, 9, 11, 90), tmp_path / "approved", by="date", formats="json")
    return written.paths["json"]


@pytest.mark.parametrize(("error", "code"), [(7, 1), (8, 0), (12, 0), (13, 1)])
def test_check_holds_a_day_to_the_median_in_both_directions(tmp_path, approved, error, code):
    data = saved(day("2026-02-01", error), tmp_path / "day.csv")
    (tmp_path / "gate.toml").write_text(AS_APPROVED_TOML)
    arguments = ("check", data, "--by", "date", "--config", tmp_path / "gate.toml")
    done = call(*arguments, "--previous", approved)
    assert (done.returncode, f"Measured: {error / 10}" in done.stdout) == (code, True)
    assert call(*arguments).returncode == 3


def test_a_stored_report_keeps_its_ratio_which_says_nothing_of_accuracy(tmp_path, approved):
    options = {"by": "date", "criteria": [AS_APPROVED], "formats": "json", "previous": approved}
    stored = reporter.build(day("2026-02-01", 11), tmp_path / "a", **options).paths["json"]
    again = reporter.build(stored, tmp_path / "b", formats="json")
    assert again.paths["json"].read_bytes() == stored.read_bytes()
    assert call("check", stored).returncode == 0
    report = load_report(stored)
    assert report.review.criteria[0].worst.value == pytest.approx(1.1)
    assert (report.review.verdict, report.focus_verdict) == ("pass", None)
    assert [check.verdict for check in public_report(report).focus_checks] == ["pass"]


def test_a_table_of_errors_has_no_ratio(tmp_path):
    frame = one_setting([1, 1])
    before = reporter.build(frame, tmp_path / "a", formats="json").paths["json"]
    options = {"criteria": [AS_APPROVED], "previous": before, "formats": "json"}
    assert reporter.build(frame, tmp_path / "b", **options).verdict == "inconclusive"


def test_a_date_that_was_there_before_is_its_own_partner():
    found = comparison(month(8, 9, 30, 9), month(8, 9, 30))
    partners = {
        c.setting: (c.previous_dates, c.previous_mean_abs_error_released) for c in found.changes
    }
    assert partners == {0: (None, 8), 1: (None, 9), 2: (None, 30), 3: (3, 9)}


def test_a_new_date_pairs_within_its_region_and_its_budget():
    before = together(
        month(1, 2, 3, region="N"),
        month(10, 20, 30, region="N", epsilon=0.1),
        month(4, 5, 6, region="S"),
    )
    found = comparison(day("2026-02-01", 20, region="N", epsilon=0.1), before, ["date", "region"])
    assert [change.previous_mean_abs_error_released for change in found.changes] == [20]
    assert len(found.only_before) == 6


def test_values_that_are_not_dates_never_pair_with_a_median():
    found = comparison(day("2027", 2), together(day("2025", 2), day("2026", 2)))
    assert (found.changes, found.only_now) == ((), (0,))


@pytest.mark.parametrize("where", [LARGE_GROUPS, {"size_class": 100}])
def test_a_part_without_such_groups_is_passed_over_only_on_request(where):
    rule = {"metric": "relative_error", "max": 0.1, "where": where}
    assert outcome(**rule).verdict == "inconclusive"
    skipping = outcome(**rule, skip_empty=True)
    assert (skipping.verdict, skipping.selected, skipping.skipped) == ("pass", 1, (1,))


def test_skipping_never_passes_on_no_evidence(tmp_path):
    assert outcome(where={"true_count": {"min": 1e6}}, skip_empty=True).verdict == "inconclusive"
    assert outcome(where={"place": "Atlantis"}, skip_empty=True).verdict == "inconclusive"
    stored = reporter.build(PLACES, tmp_path, by="place", formats="json").paths["json"]
    never_counted = outcome(stored, where=LARGE_GROUPS, skip_empty=True)
    assert (never_counted.verdict, never_counted.skipped) == ("inconclusive", ())


@pytest.mark.parametrize(
    ("field", "values"),
    [("place", ["Large", "Atlantis"]), ("epsilon", [1, 7]), ("size_class", [1, 10_000])],
)
def test_a_listed_value_that_matches_nothing_keeps_a_criterion_from_passing(field, values):
    rule = {"metric": "bias", "where": {field: values}}
    strict, skipping = outcome(**rule), outcome(**rule, skip_empty=True)
    assert (strict.verdict, skipping.verdict) == ("inconclusive", "pass")
    assert strict.unmatched == skipping.unmatched == (Unmatched(field, values[1]),)
    assert outcome(**rule, max=0.1).verdict == "fail"


def test_a_value_that_the_other_conditions_rule_out_matches_nothing():
    frame = together(PLACES, answers([9], [8], place="Tiny", epsilon=2))
    judged = outcome(frame, where={"place": ["Large", "Tiny"], "epsilon": 1})
    assert (judged.verdict, judged.unmatched) == ("inconclusive", (Unmatched("place", "Tiny"),))


@pytest.mark.parametrize("skip_empty", [False, True])
@pytest.mark.parametrize("values", ["small", ["Large", "Smal"]])
def test_a_near_miss_is_an_error_with_the_right_spelling(tmp_path, values, skip_empty):
    rule = {"metric": "bias", "max": 5, "where": {"place": values}, "skip_empty": skip_empty}
    with pytest.raises(InputError, match=r"where\.place.*Did you mean 'Small'"):
        reporter.build(PLACES, tmp_path, by="place", criteria=[rule], formats="json")


@pytest.mark.parametrize(
    ("wanted", "label", "is_slip"),
    [
        ("Lrage", "Large", True),
        ("uk ", "UK", True),
        ("7", "007", True),
        ("2026-1-3", "2026-01-03", True),
        ("2026-01-04", "2026-01-03", False),
        ("District 12", "District 13", False),
        ("North", "South", False),
    ],
)
def test_what_counts_as_a_near_miss(wanted, label, is_slip):
    assert (near_miss(wanted, [label]) == label) == is_slip


def test_a_stored_report_with_a_near_miss_is_built_again_but_no_longer_passes(tmp_path):
    rule = {"metric": "max_abs_error", "max": 5, "where": {"place": ["Large"]}}
    first = reporter.build(PLACES, tmp_path / "a", by="place", criteria=[rule], formats="json")
    stored = first.paths["json"]
    fields = json.loads(stored.read_bytes())
    fields["options"]["criteria"][0]["where"]["place"].append("Smal")
    stored.write_text(json.dumps(fields))
    again = reporter.build(stored, tmp_path / "b", formats="json")
    assert (first.verdict, again.verdict) == ("pass", "inconclusive")
