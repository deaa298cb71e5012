"""Inputs that lead to each sentence of the report, and what must be decided about them.

To add a scenario, write a function in the module of its topic, or in a new module here:

    def small_counts_are_far_off(build):
        views = build(counts((20, 12, 8), (40, 120, 2))).audit
        assert (views.headline.case, views.headline.threshold) == ("from", 100)

Every function whose name has no leading underscore is one. Run it with

    pytest tests/render/test_scenarios.py -k small_counts_are_far_off

`build` takes the arguments of `reporter.analyze`, writes every edition, checks all their text for
slips, and returns a `Built` (see building.py). inputs.py and tests/makers.py make the inputs.

Assert the decision: a view's case and figures, or a warning's code, with values worked out from
the input. Quote the text only where the wording is the subject: a plural, a unit, the format of
a number, or which way an error runs. Sentences can then be rewritten without touching this folder.
"""
