"""Holding a release to the previous one, and what a criterion passes over."""

from tests.makers import answers, together
from tests.render.inputs import FINE, counts

AS_APPROVED = {"name": "As approved", "metric": "ratio_to_previous", "min": 0.8, "max": 1.25}


def _day(date, error, scale=10_000):
    return answers([100, 200], [100 + error, 200 - error], date=date, scale=scale)


def _places():
    return together(answers([500], [502], place="Town"), answers([5], [7], place="Hamlet"))


def _close(**more):
    return {"metric": "max_abs_error", "max": 5, **more}


def a_new_date_against_the_median(build):
    before = together(_day("2026-01-01", 2), _day("2026-01-02", 4), _day("2026-01-03", 30))
    now = _day("2026-02-01", 4, scale=1000)
    views = build(now, previous=before, by="date", criteria=[AS_APPROVED]).audit
    assert (views.change.by_median_date, views.change.by_abs_error) == (True, True)
    assert (views.criteria.verdict, views.verdict.badge) == ("pass", "unchecked")


def a_day_with_half_the_error(build):
    views = build(_day("", 2), previous=_day("", 4), criteria=[AS_APPROVED]).audit
    assert [unmet.has_less_error for unmet in views.first_page.unmet.shown] == [True]


def a_day_with_twice_the_error(build):
    views = build(_day("", 8), previous=_day("", 4), criteria=[AS_APPROVED]).audit
    assert [unmet.has_less_error for unmet in views.first_page.unmet.shown] == [False]


def after_a_release_without_error(build):
    views = build(_day("", 4), previous=_day("", 0), criteria=[AS_APPROVED]).audit
    assert views.criteria.verdict == "fail"


def no_previous_release(build):
    [outcome] = build(counts(*FINE), criteria=[AS_APPROVED]).audit.criteria.outcomes
    assert outcome.reason == "no_partner"


def a_part_that_the_previous_release_lacks(build):
    before = answers([500], [502], place="Town")
    built = build(_places(), previous=before, by="place", criteria=[AS_APPROVED])
    [outcome] = built.audit.criteria.outcomes
    assert (outcome.reason, outcome.at_fault) == ("no_partner", 1)


def a_value_that_matches_nothing(build):
    criteria = [_close(where={"place": ["Town", "Atlantis"]})]
    [outcome] = build(_places(), by="place", criteria=criteria).audit.criteria.outcomes
    assert [condition.values for condition in outcome.unmatched] == [("Atlantis",)]


def passed_over_on_request(build):
    where = {"place": ["Town", "Hamlet", "Atlantis"], "true_count": {"min": 100}}
    built = build(_places(), by="place", criteria=[_close(where=where, skip_empty=True)])
    [outcome] = built.audit.criteria.outcomes
    assert [setting.by["place"] for setting in outcome.skipped.shown] == ["Hamlet"]
    assert built.audit.criteria.verdict == "pass"
