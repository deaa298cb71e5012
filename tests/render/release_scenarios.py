"""Scenarios for whole releases: tables, measures, dates, tuning, and what is worked out."""

import math

import pandas as pd

from tests.makers import one_setting, together
from tests.render.cases import case, counts, rule

FINE = (40, 1200, 2), (40, 2500, 2)
MIXED = (20, 12, 8), (40, 120, 2)
WITHIN = "within_tolerance_share"


def tables(**frames):
    return [{"name": name, "input": frame} for name, frame in frames.items()]


def sums(*groups, said=(), kind="sum", **options):
    """Values without a count, which go by their own size."""
    measure = {"column": "noisy_answer", "kind": kind, "name": "Cost", "unit": "dollars"}
    frame = counts(*groups, trials=options.pop("trials", 1), **options.pop("labels", {}))
    return case(
        frame, *said, unsaid=["dollars people", "Scaled error is"], measures=[measure], **options
    )


def with_stay(*groups):
    """Each group is (how many, true count, error of its mean of 10); None drops the mean."""
    frame = counts(*((many, count, 1) for many, count, _ in groups))
    errors = [
        math.nan if error is None else error * (-1) ** at
        for many, _, error in groups
        for at in range(many)
    ]
    return frame.assign(true_stay=10, noisy_stay=[10 + error for error in errors])


def days(*errors):
    return together(
        *(counts((40, 1200, e), date=f"2026-03-0{n + 1}") for n, e in enumerate(errors))
    )


def candidates(errors, **labels):
    return together(*(counts((40, 1200, e), clamp=value, **labels) for value, e in errors.items()))


def areas(true, *trials, **labels):
    """Twelve areas alike, each with these counts by age, and in each trial these errors."""
    return pd.DataFrame(
        {
            **labels,
            "trial": trial,
            "area": f"secret-{area:02}",
            "age": age,
            "true_answer": count,
            "noisy_answer": math.nan if error is None else count + error,
        }
        for trial, errors in enumerate(trials)
        for area in range(12)
        for age, count in enumerate(true)
        for error in [errors[age](area) if callable(errors[age]) else errors[age]]
    )


def swinging(size):
    return lambda area: size * (-1) ** area


def worked_out(frame, *said, **options):
    return case(frame, *said, **{"scale": "sum", "epsilon": 1} | options)


BY_AREA = [{"name": "Areas", "keys": ["area"]}]
OLD = [{"name": "Old", "keys": ["area"], "of": {"age": 1}}]

TABLES = {
    "two tables": case(
        None,
        "Tracts: published counts of 100 or more are dependable. Counties: dependable at every",
        "1,000,000 people · 2 tables",
        "Tracts ε = 0.5 60 4",
        "Privacy budget, as it was split: Counties: ε = 0.1; Tracts: ε = 0.5",
        "The release meets its one criterion: “Close”. The checks pass for “Counties”. Not every "
        "size is checked. No check covers the accuracy of “Tracts”",
        "Pass*",
        "share of groups within 5% or ± 3, at least 90% for table = Counties, groups with true "
        "counts from 2,000, the groups that were published",
        unsaid=["more than one way", "ε = 0.6"],
        tables=tables(Counties=counts(*FINE, epsilon=0.1), Tracts=counts(*MIXED, epsilon=0.5)),
        criteria=[
            rule(WITHIN, min=0.9, tolerance=0.05, absolute_tolerance=3)
            | {"where": {"table": "Counties", "true_count": {"min": 2000}, "released": True}}
        ],
    ),
    "the better part fails": case(
        None,
        "Of the 2 parts, the worst against the checks is B",
        "A: dependable from 100 up",
        "A check fails for “B”",
        "Off by more than the limit: 160 of 160 groups over all runs, or about 80 in each",
        "Their true sizes: 1,000–9,999 (160)",
        "0 of 2 trial runs would have passed",
        tables=tables(A=counts(*MIXED, trials=2), B=counts(*FINE, trials=2)),
        criteria=[rule("max_abs_error", max=1, where={"table": "B"})],
    ),
    "all dependable": case(
        together(*(counts(*FINE, level=name) for name in "abcde")),
        "Each of the 5 parts is dependable at every size tested",
        "The checks pass for 4 of the 5 parts",
        "There is no verdict yet for “Census tracts”",
        "It selects no group that has this figure",
        by="level",
        labels={"level": {"e": "Census tracts"}},
        criteria=[
            rule("max_abs_error", max=5),
            rule(WITHIN, min=0.5, where={"level": "e", "true_count": {"max": 5}}),
        ],
    ),
    "one threshold": case(
        together(*(counts(*MIXED, level=name) for name in "ab"), counts(*FINE, level="c")),
        "In each of the 3 parts, published counts of 100 or more are dependable",
        by="level",
    ),
    "odd parts": case(
        together(
            counts((40, 1200, 0), level="exact"),
            counts((40, 1200, None), level="hidden"),
            counts((40, 12, 0.1), (40, 1200, "-900"), (5, 5000, "-4000"), level="patchy"),
            counts((5, 1200, 2), level="small"),
        ),
        "Exact: these counts show no noise at all",
        "Here every figure matched the true one",
        "Exact 40 0 0% No noise",
        "Not published",
        "No check covers the accuracy of these parts",
        by="level",
        criteria=[rule("trials", min=1, where={"level": "small"})],
    ),
    "checks on another release": case(
        together(
            *(counts(*MIXED, level=name, epsilon=1) for name in "ab"),
            *(counts(*MIXED, level=name, epsilon=2) for name in "ab"),
        ),
        "No check covers the accuracy of the parts on this page",
        "This page describes 2 of the 4 settings tested",
        by="level",
        focus={"epsilon": 1},
        criteria=[rule("max_abs_error", max=1, where={"epsilon": 2})],
    ),
    "tables of errors": case(
        None,
        "Every size (estimate)",
        "The checks pass for every part",
        tables=tables(A=one_setting([0.01, 0.01]), B=one_setting([3, 3])),
        criteria=[rule(max=5)],
    ),
    "some sizes": case(
        together(
            counts(
                (40, 12, 0.1), (40, 60, "-30"), (12, 12_000, 1), (40, 90_000, "-70000"), level="a"
            ),
            counts(*FINE, level="b"),
            counts((12, 120, 2), (40, 240, 50), (12, 0, 0), level="c"),
        ),
        "Some sizes",
        by="level",
    ),
    "a lone part": case(
        counts(*FINE, level="a"), "part of a dataset of 1,000,000 people", by="level"
    ),
    "a budget that changed": case(
        counts(*FINE, epsilon=0.5),
        "budget changed from ε = 1 to ε = 0.5",
        previous=counts(*FINE),
    ),
}

MEASURES = {
    "a count and a mean": case(
        with_stay((20, 12, 5), (40, 120, 0.5), (20, 6, None)),
        "Stay: dependable where the published count is 100 or more. 25% of groups are missing",
        "Where the published count is 100 or more, 40 of 40 were within 10% of the truth",
        "Published values are off by 2 on average. The error is 0.5 where the published count is "
        "100 to 149, and 5 where it is 10 to 14",
        "25% of the groups that exist have no published value",
        "Counts: scaled error is 0.000001",
        unsaid=["2 people"],
        measures=[
            {"column": "noisy_answer", "kind": "count", "name": "Counts"},
            {"column": "stay", "kind": "mean"},
        ],
    ),
    "a sum alone": sums(
        *FINE, said=["Cost: dependable at every size tested", "off by 2 dollars on average"]
    ),
    "sums in two parts": case(
        together(counts(*FINE, level="a"), counts(*MIXED, level="b")),
        "A sum or a mean without a count goes by its own size",
        measures=[{"column": "noisy_answer", "kind": "sum"}],
        by="level",
    ),
    "sums with a gap": sums(
        (20, 40, 12),
        (20, 21_600, 12),
        said=[
            "Cost: estimated to be dependable where the size of the published value is 150 or more",
            "Sizes of 70 to 19,999 were not tested",
        ],
    ),
    "clipped sums": sums(
        (60, 60, 20),
        (400, 120, 2),
        (20, 9000, "-7000"),
        said=["dependable where the size of the published value is 100 to 149, but not above"],
    ),
    "sums that run low": sums(
        (40, 1200, "-240"),
        trials=5,
        said=[
            "Cost: a rough guide at best. Added up, values run 20% too low",
            "Values are 240 dollars too low on average",
            "Values lean one way",
        ],
    ),
    "sums that run high": sums(
        (40, 1200, "600"),
        trials=5,
        said=["not dependable at any size tested. Added up, values run 50% too high"],
    ),
    "a wild sum": sums((400, 1200, 2), (1, 1200, 9000), said=["A few values are very far off"]),
    "patchy sums": sums(
        (12, 120, 2), (40, 240, 50), (12, 0, 0), said=["dependable at some sizes only"]
    ),
    "rough sums": sums(
        (20, 1200, 2), (20, 1200, 200), said=["It does best where", "20 of 40 were within 10%"]
    ),
    "few sums": sums((3, 1200, 2), said=["too few were tested"]),
    "no mean published": sums((30, 12, None), kind="mean", said=["Cost: nothing was published"]),
    "exact sums": sums((40, 1200, 0), said=["values show no noise", "Values show no noise"]),
    "a few exact sums": sums((3, 1200, 0), said=["the values tested here had no error"]),
    "sums without privacy": sums(
        *FINE, labels={"epsilon": math.inf}, said=["Cost: this run had no privacy protection"]
    ),
}

CRITERIA = {
    "what misses": case(
        counts(
            (2, 0, "3"), *((2, 3 * 10**power, "-4000000") for power in range(5)), (1, 9, None)
        ).replace("-query-", " ", regex=True),
        "Outside the tolerance: 11 of 13 groups. Their commonest true sizes: 1–9 (3), 10–99 (2)",
        "Dropped: 1 of 13 groups",
        "Empty, but published above zero: 2 of 13 groups",
        "Below zero: 10 of 13 groups",
        "The worst groups that miss it",
        show_queries=True,
        criteria=[
            rule(WITHIN, min=0.5),
            *(rule(f"{name}_share", max=0.01) for name in ("dropped", "invented", "negative")),
        ],
    ),
    "asked too late": case(
        counts(*FINE),
        "Build from the inputs, with this criterion",
        later={"criteria": [rule(WITHIN, min=0.5, tolerance=0.5)]},
    ),
    "a threshold that holds": case(
        counts((20, 40, None), (40, 1200, 2)),
        "Counts under 90 are left out on purpose. In all, 33% of the groups that exist are not "
        "published. No group that is truly 180 or more is missing",
        "Left out on purpose: counts under 90",
        unsaid=["of groups are missing", "Groups are missing"],
        release={"threshold": 90},
    ),
    "a threshold that nearly holds": case(
        counts((20, 40, None), (1, 180, None), (199, 1200, 2)),
        "Of those truly 180 or more, only 0.5% are missing",
        release={"threshold": 90},
    ),
    "a threshold that does not explain": case(
        counts((20, 40, None), (10, 180, None), (40, 1200, 2)),
        "20% of the larger groups are missing",
        "But 20% of those truly 180 or more are missing too",
        "20% of the groups that are truly 180 or more, twice the declared threshold, were left out",
        release={"threshold": 90},
    ),
    "a public truth": case(
        counts(*FINE),
        "This report may be published",
        unsaid=["Internal", "keep this report internal", "not differentially private"],
        release={"truth": "public"},
    ),
}

ORDERED = {
    "a broken day": case(
        days(*[12] * 4, 600, *[12] * 4),
        "5 March 2026 is far less accurate than most dates",
        "One of the 9 dates has over three times the usual error",
        "For 5 March 2026 the error is 50% of the true values, against 1% on the median date",
        by="date",
    ),
    "healthy days": case(
        days(*[12] * 7, 36), "Of the 8 dates, none has over three times", by="date"
    ),
    "numbered parts": case(
        together(*(one_setting([n, n], ward=n) for n in (2, 10, 1))),
        "Error by Ward",
        "Ward 1 1 From about 10 (estimate) Ward 2 2 From about 20 (estimate) Ward 10",
        by="ward",
        labels={"ward": "Ward"},
    ),
    "the best in the middle": case(
        candidates({5: "-300", 20: 6, 100: 30}),
        "The best of the 3 tried is clamp 20. Published counts are dependable",
        "5 300 −300 0 0% 20 6 0 6 0% 100 30 0 30",
        "Choosing by the true data spends privacy too",
        unsaid=["do better still"],
        tune="clamp",
    ),
    "the best that passes": case(
        candidates({5: "-3", 20: 6, 100: 30}),
        "Of the candidates that pass the checks, clamp 20 has the lowest average error. One other",
        "Fail The best candidate passes, but not every candidate does",
        tune="clamp",
        criteria=[rule("bias", max=1)],
    ),
    "none passes, at the edge": case(
        together(*(candidates({n: 40 - n for n in range(20)}, level=name) for name in "ab")),
        "No candidate passes the checks. Of those that miss the fewest, clamp 19",
        "The best clamp is the highest tried",
        "That weighs every published part alike",
        tune="clamp",
        by="level",
        criteria=[rule("max_abs_error", max=1)],
    ),
    "two columns": case(
        together(candidates({5: 4, 20: 9}, cut=1), candidates({5: 2, 20: 30}, cut=2)),
        "The best of the 4 tried is clamp 5, cut 2",
        "The best clamp is the lowest tried",
        "cut 1 cut 2 clamp 5 4 2 clamp 20 9 30*",
        tune=["clamp", "cut"],
        criteria=[rule("max_abs_error", max=10)],
    ),
}

DERIVED = {
    "noise that cancels": worked_out(
        areas([500, 500], *[[swinging(10 + n), swinging(-8 - n)] for n in range(2)]),
        "All the counts add up to exactly the true total",
        "Areas: a total of about 2 counts is off by 2 people on average. Adding up cancels part "
        "of the noise: as a share of the count, the error falls from 1.9% to 0.2%",
        "Old: at least 95 in 100 are within 5 points, at every size tested",
        "Top: the published top 3 holds 2 of the true top 3.",
        "Published table: ",
        "share of groups within their tolerance",
        unsaid=["secret"],
        totals=BY_AREA,
        shares=OLD,
        rankings=[{"name": "Top", "top": 3, "of": {"age": 0}}],
        criteria=[rule(WITHIN, min=0.5)],
    ),
    "a bias that piles up": worked_out(
        areas([0, 0, 20], *[[0, 4 + n / 100, 2] for n in range(3)]),
        "off by 72 people on average (30%). In no trial were they too low",
        "It runs 6 too high: a bias piles up, where noise would cancel. No count is published "
        "below zero, which lifts the smallest. True totals of 10–99 come out 30% too high",
        "the published top 3 holds all of the true top 3",
        totals=BY_AREA,
        rankings=[{"name": "Top", "top": 3}],
    ),
    "missing groups": worked_out(
        areas([5, 45], [None, 1], [None, 1.01]),
        "In no trial were they too high",
        "It runs 4 too low: a bias piles up, where noise would cancel. Missing groups add nothing",
        "True totals of 10–99 come out 8% too low",
        "no size of group was found from which 95 in 100 are within 1 point",
        totals=BY_AREA,
        shares=[OLD[0] | {"absolute_tolerance": 1}],
    ),
    "a lean by chance": worked_out(
        together(
            areas([500, 500], [9, 0], [-2, 0], level="a"), areas([500, 500], [1, 0], level="b")
        ),
        "It runs 3.5 too high, which these tests cannot tell from chance",
        "Each finding is for the part that fares worst",
        scale=24_000,
        by="level",
        totals=BY_AREA,
    ),
    "a low lean by chance": worked_out(
        areas([500, 500], [lambda area: -9 - area, 0], [lambda area: area / 100 + 2, 0]),
        "too low, which these tests cannot tell from chance",
        "the published top 2 holds 1 of the true top 2 on average, and 0 in the worst trial",
        totals=BY_AREA,
        rankings=[{"name": "Top", "top": 2, "table": "Areas"}],
    ),
    "no gain": case(
        None,
        "Adding up does little here to cancel the noise",
        "worked out from Ages",
        "Ages: all the counts, added up, are 1 person too high",
        tables=tables(Ages=areas([500, 500], [swinging(9), lambda area: area == 0])),
        scale="sum",
        totals=BY_AREA,
    ),
    "shares of small totals": worked_out(
        together(
            areas([500, 500], [1, 2]),
            areas([4, 4], [3, swinging(-11)]).assign(area=lambda frame: frame["area"] + "s"),
        ),
        "Old: at least 95 in 100 are within 5 points where the published total is",
        "In 25% of the groups the published total is zero or less",
        shares=OLD,
    ),
    "a few dropped groups": worked_out(
        areas([5, 45], [lambda area: None if area == 0 else 1, 1]),
        "It leaves out totals, shares and rankings",
        totals=BY_AREA,
    ),
}

RELEASES = TABLES | MEASURES | CRITERIA | ORDERED | DERIVED
