"""The limit on the total privacy budget."""

from tests.makers import together
from tests.render.inputs import FINE, counts


def within_the_limit_is_not_called_accurate(build):
    views = build(counts(*FINE), budget={"max": 2}).audit
    assert (views.criteria.verdict, views.verdict.badge) == ("pass", "unchecked")


def disjoint_regions_over_the_limit(build):
    frame = together(counts(*FINE, region="North"), counts(*FINE, region="South", epsilon=2))
    views = build(frame, by="region", budget={"max": 1.5, "disjoint": ["region"]}).audit
    assert (views.verdict.badge, views.verdict.judges_others) == ("fail", False)
    assert views.criteria.outcomes[0].outcome.worst.value == 2


def regions_without_a_budget(build):
    frame = together(counts(*FINE, region="North"), counts(*FINE, region="South"))
    views = build(frame.drop(columns="epsilon"), by="region").audit
    assert views.ledger.heading == "none_declared"
