"""Inputs that lead to each choice of sentence: what must be said of them, and what must not."""

import math

import numpy as np
import pandas as pd

from tests.makers import ROOT, SAMPLES, WOBBLE, answers, one_setting, sweep, together
from tests.render.cases import case, counts, rule
from tests.render.release_scenarios import RELEASES

RELEASED = ROOT / "tests" / "released" / "0.1.0"
TRUE = [5, 50, 500, 5000] * 6
WIDE = (0.2, 0.5, 1, 1.5, 1.8)


def rho(frame):
    return frame.rename(columns={"epsilon": "rho"})


def algorithms(*errors, **grid):
    return together(*(sweep(error, algorithm=f"A{n}", **grid) for n, error in enumerate(errors)))


def datasets(*errors_by_algorithm):
    """Datasets of 1,000 and 10,000 records, and more, with those scaled errors."""
    return together(
        *(
            one_setting([error * 1000 * 10**n], 1000 * 10**n, dataset=f"D{n}", algorithm=f"A{a}")
            for a, errors in enumerate(errors_by_algorithm)
            for n, error in enumerate(errors)
        )
    )


def noise(n, e):
    return 1 / e


def floor(n, e):
    return n / 5


def rising(n, e):
    return n * n / 1e7


def zigzag(n, e):
    return {1000: 50, 10_000: 20, 100_000: 2400}[n]


FLAT_AND_NOT = ("x", floor), ("y", noise)
SOUND = (20, 26, 4), (20, 60, 8), (40, 120, 4), (120, 2500, 4)
TRUTH = pd.DataFrame({"key": [f"k{n}" for n in range(30)], "count": 100})

PAGE_ONE = {
    "a threshold": case(
        counts((20, 5, 8), *SOUND[:3], (120, 250, 4), trials=5),
        "Published counts of 100 or more are dependable",
        "From 100 up, all were within 10% of the truth. Such counts make up 73% of those",
        "Counts under 15 are too often far off",
        "4.5% of the published counts are below zero",
        "Larger counts are close more often",
        "Use counts of 100 or more",
        "A row can run high or low",
    ),
    "every size": case(
        counts((40, 120, 2), (40, 170, 2), (40, 250, 2)),
        "dependable at every size tested, from 100 up",
        "Counts of every size tested are nearly always close",
        "Errors up and down cancel exactly",
        "True counts of 100–999, the only size tested, are off by 1.1%",
    ),
    "every size, zeros too": case(
        counts((40, 0, 0), (40, 1, 0.05)),
        "Published counts are dependable at every size tested Each",
        "1 to under 1.5",
        "the only size tested above zero",
    ),
    "untested sizes": case(
        counts((20, 40, 12), (20, 21_600, 12), scale=100_000),
        "estimated to be dependable from about 150 up",
        "Counts of 70 to 19,999 were not tested, so the headline is an estimate",
        "This finding rests on about 20 groups only",
        "The last row comes from the guide, for published counts of 20,000 to 29,999",
    ),
    "all of the largest clipped": case(
        counts((60, 60, 20), (400, 120, 2), (20, 900_000, "-700000"), trials=5),
        "But from 150,000 up, none were that close",
    ),
    "clipped": case(
        counts(
            (60, 60, 20), (400, 120, 2), (20, 216_000, "-10000"), (20, 900_000, "-700000"), trials=5
        ),
        "Published counts of 100 to 149 are dependable, but the largest are not",
        "But from 150,000 up, 50 in 100 were that close",
        "By published size, most of that comes from counts of 150,000 to 299,999",
        "0.216, off by 0.36",
        "How often counts of each size are close",
    ),
    "clipped, after a gap": case(
        counts((20, 9, 5), (400, 1200, 2), (20, 90_000, "-60000")),
        "dependable from about 50 up, but the largest are not",
    ),
    "the very largest": case(
        counts((400, 120, 2), (4, 300, "-90")),
        "Published counts of 100 to 149 are dependable, but the largest are not",
        "0 of 4 were that close",
        "In our tests, counts of 100 to 149 were off by 2 on average",
        "Dependable 99% · Rough guide only 0.99%",
        "There is no size from which all larger published counts are dependable",
        "at most 200 no such size Fail",
        unsaid=["every size tested"],
        criteria=[rule("trusted_from", max=200)],
    ),
    "misplaced": case(
        counts((400, 120, 2), (1, 120, "90000")),
        "A few counts are very far off",
        "one is off by 90,000",
        "but a few of them make up most of that",
        "far more wrong than the rest",
    ),
    "all rough or worse": case(
        counts((20, 1200, "-600"), (20, 120, 25)),
        "What the error does to a large and a small count",
    ),
    "exact zeros below": case(
        counts((30, 0, 0), (30, 4, 2), (30, 12, 0.5)), "Some other sizes are dependable too"
    ),
    "patchy": case(
        counts((12, 120, 2), (12, 240, 60), (4, 1200, 1)),
        "Published counts are a rough guide at best",
        "The best were counts of",
    ),
    "dependable in places": case(
        counts((12, 120, 2), (40, 240, 50), (12, 0, 0)),
        "Only some sizes of published count are dependable",
        "go by the table",
    ),
    "too few": case(
        counts((2, 120, 2), (2, 5, 4)).drop(columns="epsilon"),
        "Too few counts were tested",
        "Too few to tell 100%",
        "No level of privacy was stated to us",
        "A dash stands where",
        "Plain brief · 25 December 2026 · Internal",
        date="2026-12-25",
    ),
    "nothing published": case(counts((4, 120, None)), "No count was published", "nothing to use"),
    "small counts set to zero": case(
        counts((30, 8, "-8"), (10, 0, 0), (40, 120, 2)),
        "A zero need not be an empty group: 75% of the counts under 1 are of groups that exist",
        "It does not make every count dependable",
    ),
    "only zeros": case(
        counts((12, 0, 1)),
        "Every true count tested was zero",
        "50% of the published counts are below zero",
    ),
    "a third too low": case(
        answers(TRUE, *([t * (2 / 3 + k / 1e4) for t in TRUE] for k in range(5))),
        "No size of published count proved dependable. Added up, counts run 33% too low",
        "No row of the table comes near that",
        "from bias and noise together",
        "True counts of every size tested are off by a similar share",
        "Do not add up counts",
        unsaid=["or more are dependable", "Noise."],
    ),
    "too high": case(
        counts((30, 100, "40"), (30, 0, "40"), trials=5), "Added up, counts run 80% too high"
    ),
    "empty groups only lean": case(counts((30, 0, "4"), trials=5), "4 people too high on average."),
    "empty groups lean down": case(counts((30, 0, "-4"), trials=5), "4 people too low on average."),
    "may be chance": case(counts((8, 120, "-4")), "cannot tell that from chance"),
    "leans a little": case(
        counts((40, 120, 4), (1, 120, "-1"), (2, 20, None), (20, 2500, None)),
        "Errors up and down largely cancel: on average, published counts are 0.024 too low",
        "35% of the groups that exist were left out.",
    ),
    "dropped": case(
        counts((12, 5, None), (2, 50, "1"), (34, 50, 2), trials=5),
        "25% of groups are missing",
        "100% of those truly under 50, and none of the larger ones",
        "True counts of 1–9 bear the most: they are off by 100%",
        "Counting missing groups as zero, the average error is 2.7 people",
        "on average, published counts are 0.056 too high",
        unsaid=["secret-query", "biased"],
    ),
    "some large ones dropped": case(
        counts((12, 5, None), (1, 50, None), (39, 50, 2)), "and 2.5% of the larger ones"
    ),
    "no noise": case(
        counts((40, 120, 0), trials=5),
        "These counts show no noise at all",
        "All 200 answers for true counts above zero are exact. At ε = 1, the chance",
        "counts that show no noise cannot pass",
        "No count of any size had an error",
        "Have the counts checked",
        criteria=[rule(max=5)],
    ),
    "small counts exact": case(
        counts((40, 5, 0), (40, 120, 3)),
        "Some of these counts show no noise",
        "All 40 answers for true counts of 1–9 are exact",
    ),
    "one seed": case(
        answers(TRUE, *[[t + 1 for t in TRUE]] * 5),
        "Each of the 5 trials gave the same 24 answers",
        "trials that all gave the same answers cannot pass",
        "All our tests gave the very same counts",
        criteria=[rule(max=5)],
    ),
    "joined": case(
        TRUTH.assign(key=["K0", "new", *TRUTH["key"][2:]], count=70, note=1),
        "Counts may be biased",
        "With one trial, that could also be chance",
        "1 key differs between",
        "Some groups that show a count above zero are in fact empty",
        "No figure depends on note",
        "which a larger budget may not cure",
        truth=TRUTH,
        scale="sum",
        epsilon=1,
        column={"noisy_answer": "count"},
    ),
    "nothing left out": case(
        TRUTH.assign(count=np.arange(30) + 85), "No group was left out", truth=TRUTH, scale="sum"
    ),
    "a finer table": case(
        counts((300, 20, 9), (100, 400, 9), scale=10**7),
        "cut finer: most of its counts are under 100",
    ),
    "a stricter guide": case(counts((300, 20, 9), scale=10**7), "is the one to follow"),
    "errors alone": case(
        sweep(),
        "Counts of about 100 people or more should be dependable on average",
        "we suppose that the error is the same for counts of every size",
        "This one, supposed",
        "chosen by default",
        unsaid=["Warnings", "Which algorithm", "Who bears", "95 in 100"],
    ),
    "two mechanisms as one": case(
        one_setting([1, 1.1, 0.9, 1, 50, 52, 49, 51]).assign(clamp=[5] * 4 + [50] * 4),
        "Different settings may be mixed",
        "differ clearly by clamp",
        "We may have mixed tests of different kinds",
    ),
    "errors under one": case(one_setting([0.05]), "Counts of every size should be dependable"),
    "errors of a tenth": case(one_setting([100]), "Only a count of the whole dataset"),
    "errors too large": case(one_setting([500]), "Even the largest counts are not dependable"),
    "no privacy": case(
        one_setting(WOBBLE, epsilon=math.inf),
        "This run had no privacy protection",
        "A run with ε = ∞",
        "That run had no privacy protection",
        "its error is not privacy noise",
        unsaid=["to protect privacy"],
        criteria=[rule(max=5)],
    ),
    "stored without steps": case(
        RELEASED / "with_previous.json",
        "building it again from its inputs would tell more",
        "Counting missing groups as zero, the errors average −3.3",
    ),
    "stored, with that size tested": case(
        RELEASED / "example" / "report.json",
        "the average error of true counts with as many digits",
    ),
    "the worst queries of one setting": case(
        together(counts(*SOUND, epsilon=1), counts(*SOUND, epsilon=2)).assign(
            query=lambda frame: frame["query"].str.replace("-", "")
        ),
        "as you would the data. For ε = ",
        show_queries=True,
    ),
    "own words": case(
        counts(*SOUND),
        "Suppose that this holds for 30% of visits",
        "And say the true answer is 30%",
        "This table shows true counts",
        "Confidential",
        unsaid=["people"],
        unit="visits",
        example={"question": "Who came twice?", "share": 0.3},
        show_queries=True,
    ),
}

PARTS = {
    "by share": case(
        together(
            counts((20, 9000, 60), region="Coast"),
            counts((20, 20, 5), region="Hills"),
            counts((20, 40, 9), (20, 120, 2), region="Vale"),
            counts((20, 9, 5), (20, 1200, 2), region="Isles"),
            counts((400, 120, 2), (20, 9000, "-7000"), region="Peaks"),
            counts((20, 9000, 50), region="Plain"),
        ),
        "Hills: published counts are a rough guide at best",
        "1,000,000 people · 6 parts · privacy budget ε = 1 · drawn once",
        "For Hills, 0% of the groups are within 10% of the truth; for Plain, 100% are within 10%",
        "Vale 40 5.5 From 100 up",
        "From about 50 (estimate)",
        "Peaks 420 340 100 to 149",
        "Of the 6 parts, the worst served is Hills",
        "Vale: published counts of 100 or more are dependable",
        unsaid=["more than one way"],
        by="region",
    ),
    "by error": case(
        together(*(one_setting(np.multiply(WIDE, 10 + n), ward=f"w{n}") for n in range(22))),
        "The worst served is w21, by a gap that could be chance",
        "Counts are off by 31 people on average for w21, against 10 for w0",
        "The 20 highest of 22 parts",
        "The table shows 12 of the 22 parts",
        "Ask the publisher about a part that is not listed",
        "The guides to 4 of the 22 parts follow",
        by="ward",
    ),
    "alike": case(
        together(sweep(ward="a"), sweep(ward="b"), sweep(ward="c")),
        "Every part is served alike",
        "Held fixed",
        by="ward",
    ),
}

SWEEPS = {
    "falling": case(
        sweep(),
        "Scaled error falls as the dataset grows",
        "What counts is the product of records and budget",
        "would take ε ≈ 1 or about 100,000 records",
        "More records or a larger budget lowers the scaled error",
        "0.216 ± 0.001",
    ),
    "rising": case(
        sweep(rising, epsilons=[1]),
        "Scaled error rises as the dataset grows",
        "raised the scaled error, to 0.01",
        "Having more records raises the scaled error here",
        "More records stop helping",
        unsaid=["Scaled error falls", "Error across budget"],
    ),
    "one trial": case(
        one_setting([1]),
        "off by 1 person on average",
        "no interval",
        "No setting that reaches a scaled error of 0.0001 was tested",
        "assumed, not measured",
        "cannot test it",
        unsaid=["95% interval", "Error across", "chosen by default", "might take"],
    ),
    "no error": case(
        sweep(lambda n, e: 0),
        "had no error",
        "The error is zero at every point",
        "No error was measured at these settings",
        "already at the lowest level",
        unsaid=["Scaled error falls", "Counts of about"],
    ),
    "only the budget is flat": case(
        sweep(lambda n, e: 200, scales=[20_000]),
        "A larger budget stops helping",
        "A larger budget makes little difference",
        "Raising ε from 0.01 to 1",
        "Neither a larger budget nor more records is likely",
        "was not varied here",
        unsaid=["More records stop", "Scaled error falls"],
    ),
    "a floor": case(sweep(floor), "More records or budget stops helping", "barely changes"),
    "a floor without a budget": case(
        sweep(floor, epsilons=[1]).drop(columns="epsilon"), "More records are unlikely to reach"
    ),
    "records without a budget": case(
        sweep(epsilons=[1]).drop(columns="epsilon"),
        "would take about 10,000 records",
        focus={"scale": 1000},
    ),
    "records beyond those tested": case(
        sweep(epsilons=[0.01]).drop(columns="epsilon"),
        "might take about 1,000,000 records",
        focus={"scale": 100_000},
    ),
    "beyond those tested": case(sweep(), "might take ε ≈ 50 or about", target=0.000002),
    "far beyond": case(sweep(), "cannot say what would reach", "too far to estimate", target=1e-9),
    "met": case(
        counts((30, 100, "4"), trials=5),
        "The target, a scaled error of 0.5, is already met",
        "does not lift",
        target=0.5,
    ),
    "only the budget helps": case(
        sweep(lambda n, e: n / 1000 / e),
        "A larger budget lowers the scaled error; more records do not always",
        "Reaching a scaled error of 0.001 might take ε ≈ 1 The",
        "Records and budget are not exchangeable",
    ),
    "only records help": case(
        sweep(lambda n, e: 50),
        "More records lower the scaled error; a larger budget does not always",
    ),
    "unsteady": case(
        sweep(zigzag, epsilons=[1], wobble=[1]),
        "does not fall steadily",
        "does not always lower",
    ),
    "rises out of reach": case(
        sweep(rising, [1000, 10**6], [1]), "show no fall in error to go by", target=1e-6
    ),
    "scattered settings": case(
        together(one_setting([5, 6]), one_setting([5, 6, 7], 10_000, 0.1)),
        "Scaled error at each setting tested",
        "Scaled error at a single value of records × ε",
        "Cannot tell (few trials)",
        "The interval says how sure the mean scaled error is.",
    ),
    "many budgets": case(
        sweep(scales=[1000], epsilons=[n / 10 for n in range(1, 11)]),
        "Not all scales and budgets fit",
        "; and others",
    ),
    "epsilon and rho": case(
        [sweep(), rho(sweep(lambda n, r: r**-0.5, epsilons=(0.0001, 0.01, 1)))],
        "as the budget ε grows",
        "as the budget ρ grows",
        "records × √ρ",
        "never converted",
        unsaid=["Which algorithm"],
    ),
    "narrow interval": case(one_setting([255.79, 255.8, 255.81]), "0.2558 0.25578 to 0.25582"),
    "two datasets": case(
        SAMPLES / "two_datasets.csv",
        "The same error of 100 people is high with 1,000 records and slight with 100,000",
        "Scaled error is lower in the larger dataset",
        unsaid=["Error across budget", "Raise the budget"],
    ),
    "datasets, higher": case(datasets([0.01, 0.02, 0.04]), "is higher in the larger datasets"),
    "datasets, alike": case(
        datasets([0.02, 0.02]), "about the same in", "Error is substantial in both settings"
    ),
    "datasets, unsteady": case(datasets([0.02, 0.5, 0.05]), "is not always lower in"),
    "datasets, one exception": case(
        datasets([0.2, 0.02], [0.2, 0.2]), "larger dataset, except for A1"
    ),
    "datasets, one only": case(
        datasets([0.2, 0.02], *[[0.2, 0.2]] * 2), "larger dataset only for A0", "The others span"
    ),
    "datasets, some": case(
        datasets(*[[0.2, 0.02]] * 4, *[[0.2, 0.2]] * 4), "for 4 of 8 algorithms"
    ),
    "a flat budget on one dataset": case(
        rho(together(*(sweep(e, [1000], (0.01, 0.1, 1), dataset=d) for d, e in FLAT_AND_NOT))),
        "A larger budget stops helping in some settings",
        "a hundred times ρ",
    ),
    "flat records on one dataset": case(
        together(*(sweep(e, epsilons=[1], dataset=d) for d, e in FLAT_AND_NOT)),
        "More records stop helping in some settings",
    ),
    "several datasets of one size": case(
        together(datasets([0.2, 0.02]), one_setting([50], dataset="E", algorithm="A0")),
        "It typically goes from 0.1 at 1,000 records to 0.02 at 10,000",
    ),
    "pairs away from the focus": case(
        together(sweep(dataset="x"), one_setting([5, 6], 77, dataset="y")),
        "have the same scaled error. Algorithm",
        focus={"dataset": "y"},
    ),
    "with and without a name": case(
        [one_setting([5]), one_setting([900], dataset="y")], "Other setting 5 0.005 moderate"
    ),
    "flat on some datasets": case(
        together(
            sweep(floor, dataset="x", workload="w", domain_size=8, delta=1e-6),
            sweep(dataset="y", workload="w", domain_size=8, delta=1e-6),
        ),
        "stops helping in some settings",
        "On x.",
        "workload w · domain size 8",
        "δ (delta)",
    ),
}

ALGORITHMS = {
    "tie": case(
        algorithms(noise, noise),
        "No algorithm has a lower error overall than the other",
        "A0 and A1 tie at every",
        unsaid=["has the lowest error"],
    ),
    "three tie": case(algorithms(noise, noise, noise), "than the others"),
    "tie but for zeros": case(
        algorithms(noise, lambda n, e: (n > 1000) / e),
        "leaving out cases with zero error",
        "Left out: 3 cases where",
    ),
    "tie for the lead": case(
        algorithms(noise, noise, floor),
        "A0 and A1 tie for the lowest error overall",
        "except for A2",
        "Error stops falling for A2",
        unsaid=["has the lowest error"],
    ),
    "falls, then creeps up": case(
        algorithms(noise, lambda n, e: {1000: 50, 10_000: 20, 100_000: 240}[n]),
        "Scaled error falls steadily as the dataset grows, except for A1",
        "Records and budget are exchangeable, except for A1",
    ),
    "overtaken": case(
        algorithms(lambda n, e: 3 / e, lambda n, e: (1 if n * e == 100_000 else 9) / e),
        "A0 has the lowest error overall; A1 leads at the largest records × ε",
        "The best algorithm depends on records × ε",
        "A0 from 10 to 10,000; A1 at 100,000",
        "A simple baseline sometimes beats A1",
        "The error was 3× that of A0",
        "8 of 9 cases",
        baselines=["A0"],
    ),
    "an exact baseline": case(
        algorithms(lambda n, e: 0, noise),
        "There was error where A0 had none",
        "In 9 shared cases the lowest error is zero",
        baselines=["A0"],
    ),
    "could be chance": case(
        algorithms(noise, lambda n, e: (0.9 if n == 1000 else 1.2) / e, epsilons=[1], wobble=WIDE),
        "The lead changes hands, but that could be chance",
        "But A1 was never shown to be worse",
    ),
    "single trials": case(
        algorithms(noise, floor, floor, wobble=[1]), "the order could be chance", "only for A0"
    ),
    "some exchangeable": case(
        together(sweep(algorithm="A"), sweep(algorithm="B", wobble=WIDE)),
        "for the rest we cannot tell",
    ),
    "broken on average": case(
        algorithms(lambda n, e: n**0.25 / e, wobble=(0.6, 0.8, 1, 1.2, 1.4)),
        "At the same product of records and budget, scaled error in the larger dataset was 2.15×",
    ),
    "broken on average, among others": case(
        algorithms(*[lambda n, e: n**0.25 / e] * 2, wobble=(0.6, 0.8, 1, 1.2, 1.4)),
        "At the same product of records and budget for A0",
    ),
    "holes": case(
        together(
            sweep(algorithm="A").query("scale * epsilon != 100"),
            sweep(lambda n, e: 2 / e, algorithm="B"),
        ),
        "not tested",
        "the 7 cases that all algorithms share",
        "Left out: 2 cases",
    ),
    "nothing shared": case(
        together(sweep(scales=[10], algorithm="A"), sweep(scales=[99], algorithm="B")),
        "The algorithms cannot be ranked",
        unsaid=["has the lowest error"],
    ),
    "biased": case(
        together(
            counts((30, 100, "4"), trials=5, algorithm="A"),
            counts((30, 100, 2), trials=5, algorithm="B"),
        ),
        "Counts are biased for A",
        "which is not the one in the headline: A",
    ),
    "perhaps biased": case(
        together(*(TRUTH.assign(count=count, algorithm=a) for a, count in (("A", 70), ("B", 60)))),
        "Counts may be biased for A and B",
        truth=TRUTH,
        scale="sum",
    ),
    "overtaken without a budget": case(
        algorithms(lambda n, e: 3, lambda n, e: 1 if n == 100_000 else 9, epsilons=[1]).drop(
            columns="epsilon"
        ),
        "A1 leads at the largest scale",
        "depends on the number of records",
    ),
    "several datasets of one size": case(
        together(
            datasets([0.2, 0.02], [0.4, 0.04]), one_setting([50], dataset="E", algorithm="A0")
        ),
        "For A0 it typically goes from 0.1 at 1,000 records",
    ),
    "very many": case(
        [
            algorithms(
                *[noise] * 4,
                *(lambda n, e, k=k: k * n / 5 for k in range(1, 19)),
                scales=[10**p for p in range(3, 10)],
                dataset=name,
            )
            for name in "xy"
        ],
        "for 4 of 22 algorithms",
        "Thin grey lines",
        "The 6 with the highest regret",
        "Not all columns fit",
        "The other 2 algorithms are in report.json",
        "The table is cut to",
        baselines=["A0"],
    ),
}

REVIEWS = {
    "passes": case(
        sweep(),
        "These counts pass the 2 checks that cover them: “Close” and “Steady”",
        "The release meets both of its criteria",
        "All 3 settings selected pass",
        "for ε = 1, records from 1,000 up to 100,000",
        "Protected unit: one person",
        criteria=[
            rule(max=2, where={"epsilon": 1, "scale": {"min": 1000, "max": 100_000}}),
            rule(
                name="Steady",
                min=0.5,
                max=2,
                where={"epsilon": {"min": 1}, "scale": {"max": 10_000}},
            ),
        ],
        release={"privacy_unit": "one person"},
    ),
    "fails": case(
        sweep(epsilons=[n / 100 for n in range(1, 6)]),
        "These counts fail the check “Close”",
        "fails 1 of its 7 criteria, and 1 more cannot be judged yet",
        "And 3 more, listed in report.json",
        "And 1 more, under Criteria",
        "meeting it may not pass the review",
        "No setting fits its conditions",
        criteria=[rule(max=2), rule(max=2, where={"epsilon": 7}), *[rule("trials", min=1)] * 5],
    ),
    "fails elsewhere": case(
        sweep(),
        "The release fails 1 of its 2 criteria. These counts pass the one check that covers them",
        "Other counts we tested failed",
        "chosen by the report’s author",
        criteria=[rule(max=2, where={"epsilon": 1}), rule(max=2, where={"epsilon": 0.1})],
        focus={"epsilon": 1, "scale": 1000},
    ),
    "not judged for accuracy": case(
        counts(*SOUND, trials=5),
        "No check covers the accuracy of these counts. They are checked only for “Whole”",
        "No criterion judges the accuracy of the counts in the headline",
        unsaid=["The release meets", "These counts pass"],
        criteria=[rule("dropped_share", "Whole", max=0)],
    ),
    "some sizes": case(
        counts(*SOUND, trials=5),
        "Their accuracy is checked for some sizes of count only",
        "true counts of 100–999 or 1,000–9,999",
        "within ± 1",
        "meets all 3 of its criteria",
        criteria=[rule("bias", max=1, where={"size_class": [100, 1000]})] * 3,
    ),
    "open elsewhere": case(
        together(one_setting(WOBBLE), one_setting(WIDE, epsilon=2), one_setting([1], epsilon=3)),
        "Some other checks could not be settled",
        "trials in all would settle it, instead of 5",
        "so close to the limit",
        "It has 1 trial and needs 2",
        "The input does not give this figure",
        criteria=[
            rule(max=1.3, where={"epsilon": [1, 2]}),
            rule(max=1, where={"epsilon": 2}),
            rule(max=9, where={"epsilon": 3}),
            rule("bias", max=9, where={"epsilon": 3}),
        ],
        focus={"epsilon": 1},
    ),
    "no threshold": case(
        counts((30, 20, 9), trials=3).query("trial != 1"),
        "No size of count meets the mark there",
        "Trials differ in their queries",
        "Some test results may be missing",
        criteria=[rule("trusted_from", max=100)],
    ),
}

BEFORE = sweep(scales=[1000])
CHANGES = {
    "better and worse": case(
        sweep(lambda n, e: {0.01: 2, 0.1: 1.005, 1: 0.5}[e] / e, [1000]),
        "got worse in 1 setting and better in 1 setting",
        "Of 3 paired settings: 1 worse, 1 better and 1 within chance",
        "ε = 0.01 100 → 200 0.1 → 0.2 2× Worse",
        "ε = 1 1 → 0.5 0.001 → 0.0005 0.5× Better",
        previous=BEFORE,
    ),
    "all worse": case(
        sweep(lambda n, e: 2 / e, [1000]), "got worse in 3 settings", previous=BEFORE
    ),
    "one worse": case(
        one_setting([9, 9]), "Scaled error got worse Compared", previous=one_setting([1, 1])
    ),
    "flattered": case(
        one_setting([20, 20], 10_000, dataset="2026"),
        "Scaled error got better Compared",
        "The dataset was then called 2025",
        "But the average error rose from 10 to 20 people, which hurts small counts",
        "(before: 1,000 records)",
        previous=one_setting([10, 10], dataset="2025"),
    ),
    "flattered, among others": case(
        sweep(lambda n, e: 2 / e, [10_000]),
        "got better in 3 settings",
        "rose from 100 to 200 people (ε = 0.01)",
        previous=BEFORE,
    ),
    "one trial each": case(
        counts((3, 50, 2), (1, 5, None)),
        "too few trials to tell changes from chance",
        "groups dropped 0% → 25%",
        previous=counts((4, 50, 2)),
    ),
    "one large release each": case(
        counts((500, 50, 2), (500, 80, 6)),
        "Scaled error got worse",
        previous=counts((500, 50, 1), (500, 80, 5)),
    ),
    "one large release each, alike": case(
        counts((500, 50, 2), (500, 80, 6)),
        "within chance",
        previous=counts((500, 50, 2), (500, 80, 5.9)),
    ),
    "partly one trial": case(
        together(one_setting(WOBBLE), one_setting([3], epsilon=0.1)),
        "tell some changes from chance",
        "1 with a single trial, which cannot tell",
        "Only in the previous release: 1,000 records, ε = 0.01",
        previous=BEFORE,
    ),
    "unpaired": case(
        sweep(epsilons=[2, 3]),
        "No setting can be compared",
        "; and 2 more in report.json",
        previous=BEFORE,
    ),
    "the same": case(
        algorithms(*[noise] * 4),
        "Any change since the previous release is within chance",
        "The 6 other pairs are in report.json",
        previous=algorithms(*[noise] * 4),
    ),
}

SCENARIOS = {
    f"{topic}: {name}": scenario
    for topic, scenarios in {
        "page one": PAGE_ONE,
        "parts": PARTS,
        "sweeps": SWEEPS,
        "algorithms": ALGORITHMS,
        "review": REVIEWS,
        "change": CHANGES,
        "release": RELEASES,
    }.items()
    for name, scenario in scenarios.items()
}
