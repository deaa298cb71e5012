"""What `verify` and `analyze` make of the gate."""

import json

import pytest

import reporter
from reporter.compat.second_format import THIRD_FIGURES
from tests.makers import saved, verification
from tests.review.test_gate import AS_APPROVED, PLACES, day, month, outcome


def test_a_report_that_is_held_to_the_previous_one_verifies(tmp_path):
    options = {"by": "date", "formats": "json"}
    before = reporter.build(month(9, 10, 11), tmp_path / "a", **options).paths["json"]
    data = saved(day("2026-02-01", 11), tmp_path / "day.csv")
    now = reporter.build(data, tmp_path / "b", previous=before, criteria=[AS_APPROVED], **options)
    assert verification(now.paths["json"], data).matches
    assert reporter.analyze(now.paths["json"]).report.review.verdict == "pass"


def test_analyze_refuses_a_near_miss():
    with pytest.raises(reporter.InputError, match="Did you mean 'Small'"):
        outcome(where={"place": ["Large", "Smal"]})


@pytest.mark.parametrize(("version", "matches"), [("0.2.0", True), (reporter.__version__, False)])
def test_a_pass_in_spite_of_a_slip_is_corrected_in_an_earlier_report(tmp_path, version, matches):
    data = saved(PLACES, tmp_path / "places.csv")
    rule = {"metric": "max_abs_error", "max": 5, "where": {"place": ["Large"]}}
    written = reporter.build(data, tmp_path / "a", by="place", criteria=[rule], formats="json")
    stored = written.paths["json"]
    fields = json.loads(stored.read_bytes())
    fields["versions"]["reporter"] = version
    if version == "0.2.0":
        fields.pop("plan", None)
        for setting in fields["settings"]:
            setting.update(THIRD_FIGURES)
    for recorded in (fields["options"]["criteria"][0], fields["review"]["criteria"][0]["rule"]):
        recorded["where"]["place"].append("Smal")
    stored.write_text(json.dumps(fields))
    result = verification(stored, data)
    assert (result.matches, "review" in result.corrected) == (matches, matches)
