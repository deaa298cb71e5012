"""Candidates for a parameter, and the best of them."""

from tests.makers import together
from tests.render.inputs import counts, rule


def _candidates(errors_by_clamp, **labels):
    frames = []
    for clamp, error in errors_by_clamp.items():
        frames.append(counts((40, 1200, error), clamp=clamp, **labels))
    return together(*frames)


def _edges(tuning):
    return {edge.column: edge.end for edge in tuning.edges}


def the_best_in_the_middle(build):
    built = build(_candidates({5: "-300", 20: 6, 100: 30}), tune="clamp")
    tuning = built.audit.tuning
    assert (tuning.best.candidate, tuning.tried, tuning.grounds) == (("20",), 3, "error")
    assert (tuning.is_focus, tuning.edges) == (True, ())
    # A row has the clamp, the average error, the bias, the noise and the share dropped.
    assert "5 300 −300 0 0% 20 6 0 6 0% 100 30 0 30" in built.text


def the_best_of_those_that_pass(build):
    frame = _candidates({5: "-3", 20: 6, 100: 30})
    views = build(frame, tune="clamp", criteria=[rule("bias", max=1)]).audit
    tuning = views.tuning
    assert (tuning.best.candidate, tuning.grounds, tuning.failing) == (("20",), "passes", 1)
    assert (views.verdict.badge, views.verdict.only_rejected) == ("fail", True)


def none_passes_and_the_best_is_the_highest(build):
    errors = {clamp: 40 - clamp for clamp in range(20)}
    frame = together(_candidates(errors, level="a"), _candidates(errors, level="b"))
    criteria = [rule("max_abs_error", max=1)]
    tuning = build(frame, tune="clamp", by="level", criteria=criteria).audit.tuning
    assert (tuning.best.candidate, tuning.grounds) == (("19",), "none_passes")
    assert (_edges(tuning), tuning.other_parts) == ({"clamp": "highest"}, 1)


def two_parameters(build):
    frame = together(_candidates({5: 4, 20: 9}, cut=1), _candidates({5: 2, 20: 30}, cut=2))
    built = build(frame, tune=["clamp", "cut"], criteria=[rule("max_abs_error", max=10)])
    tuning = built.audit.tuning
    assert (tuning.best.candidate, tuning.tried) == (("5", "2"), 4)
    assert _edges(tuning)["clamp"] == "lowest"
    # The grid of errors, with a star on the one that fails.
    assert "cut 1 cut 2 clamp 5 4 2 clamp 20 9 30*" in built.text
