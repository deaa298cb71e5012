"""Every heading and sentence must be true of its input, however odd the input."""

import math
import random
import re

import pandas as pd
import pytest

from tests.makers import SAMPLES, WOBBLE, answers, one_setting, sweep, together

RHO = sweep(lambda n, r: r**-0.5, epsilons=(0.0001, 0.01, 1)).rename(columns={"epsilon": "rho"})
TRUE = [5, 50, 500, 5000] * 6
CASES = {
    "falling": (
        sweep(),
        [
            "Counts of about 100 people or more are dependable on average",
            "Scaled error falls as the dataset grows",
            "What counts is the product of records and budget",
            "would take ε ≈ 1 or about 100,000 records",
            "A larger budget weakens privacy",
            "0.216 ± 0.001",
            "chosen by default",
        ],
        ["Warnings", "Which algorithm", "Who bears"],
    ),
    "rising": (
        sweep(lambda n, e: n * n / 1e7, epsilons=[1]),
        ["Scaled error rises as the dataset grows", "raised the scaled error, to 0.01"],
        ["Scaled error falls", "lowers the scaled error The", "Error across budget"],
    ),
    "one trial": (
        one_setting([1]),
        ["off by 1 person on average", "no interval", "assumed, not measured", "cannot test it"],
        ["95% interval", "Error across", "chosen by default", "95 in 100"],
    ),
    "no error": (
        sweep(lambda n, e: 0),
        ["had no error", "The error is zero at every point", "drawn below the dotted line"],
        ["Scaled error falls", "Counts of about"],
    ),
    "tie": (
        together(sweep(algorithm="A"), sweep(algorithm="B")),
        ["No algorithm has a lower error overall than the other", "A and B tie at every"],
        ["has the lowest error"],
    ),
    "tie for the lead": (
        together(
            sweep(algorithm="A"), sweep(algorithm="B"), sweep(lambda n, e: n / 5, algorithm="C")
        ),
        ["A and B tie for the lowest error overall", "except for C", "Error stops falling for C"],
        ["has the lowest error"],
    ),
    "falls, then creeps up": (
        together(
            sweep(algorithm="A"),
            sweep(lambda n, e: {1000: 50, 10_000: 20, 100_000: 240}[n], algorithm="B"),
        ),
        ["Scaled error falls steadily as the dataset grows, except for B"],
        [],
    ),
    "narrow interval": (one_setting([255.79, 255.8, 255.81]), ["0.2558 0.25578 to 0.25582"], []),
    "holes": (
        together(
            sweep(algorithm="A").query("scale * epsilon != 100"),
            sweep(lambda n, e: 2 / e, algorithm="B"),
        ),
        ["not tested", "the 7 cases that all algorithms share", "Left out: 2 cases"],
        [],
    ),
    "nothing shared": (
        together(sweep(scales=[10], algorithm="A"), sweep(scales=[99], algorithm="B")),
        ["The algorithms cannot be ranked"],
        ["has the lowest error"],
    ),
    "epsilon and rho": (
        [sweep(), RHO],
        ["as the budget ε grows", "as the budget ρ grows", "records × √ρ", "never converted"],
        ["Which algorithm"],
    ),
    "only the budget is flat": (
        sweep(lambda n, e: 200, scales=[20_000]),
        ["A larger budget stops helping", "Raising ε from 0.01 to 1", "was not varied here"],
        ["More records stop", "Scaled error falls"],
    ),
    "no privacy": (
        one_setting(WOBBLE, epsilon=math.inf),
        ["This run had no privacy protection", "ε = ∞"],
        ["To protect privacy"],
    ),
    "two datasets": (
        SAMPLES / "two_datasets.csv",
        ["The same error of 100 people is high with 1,000 records and slight with 100,000"],
        ["Error across budget", "Raise the budget"],
    ),
    "a third too low": (
        answers(TRUE, *([t * (2 / 3 + k / 1e4) for t in TRUE] for k in range(5))),
        ["Counts run about 33% too low: even the largest counts are not dependable"],
        ["or more are dependable"],
    ),
    "dropped": (
        answers(TRUE, *[[None if t == 5 else t + (-1) ** i * 4 for i, t in enumerate(TRUE)]] * 5),
        ["25% of groups are missing", "Counts of 1–9 bear the most: they are off by 100%"],
        ["secret-query"],
    ),
}
SLIPS = re.compile(
    r"\b(nan|None|inf|NaN)\b|\de[-+]\d|[-−]0(?![.\d])"
    r"|(?<![.,\d])1 (people|settings|trials|records)| [,.;](?!\d)|\(\)"
)


@pytest.mark.parametrize("name", CASES)
def test_what_is_said_and_what_is_not(read, name):
    inputs, said, unsaid = CASES[name]
    text = read(inputs)
    assert [phrase for phrase in said if phrase not in text] == []
    assert [phrase for phrase in unsaid if phrase in text] == []
    assert not SLIPS.search(text)


@pytest.mark.parametrize("seed", range(12))
def test_any_grid_gives_every_edition_without_a_slip(read, seed):
    pick = random.Random(seed)
    frames = [
        answers(
            true,
            *(
                [pick.choice([None, t, t + pick.gauss(0, noise)]) if noise else t for t in true]
                for _ in range(pick.choice([1, 2, 5]))
            ),
            algorithm=pick.choice(["Identity", "B", "C"]),
            dataset=pick.choice("xy"),
            scale=scale,
            epsilon=pick.choice([1e-5, 0.1, 1, math.inf]),
        )
        for scale in pick.choices([1, 3, 1000, 10**4, 10**12], k=pick.randint(1, 14))
        for true in [[pick.randint(0, scale) for _ in range(pick.randint(1, 4))]]
        for noise in [pick.choice([0, 1e-7, 3, 1e6])]
    ]
    unique = {tuple(f.iloc[0, :4]): f for f in frames}
    frame = together(*unique.values()).astype({"noisy_answer": float})
    rule = {"metric": pick.choice(["mean_scaled_error", "dependable_from", "bias"]), "max": 0.01}
    for audience in ("audit", "review", "plain"):
        text = read(frame, audience=audience, criteria=[rule] * (seed % 2))
        assert not SLIPS.search(text), text[max(0, SLIPS.search(text).start() - 80) :][:160]


def test_the_unit_is_used_for_people(read):
    text = read(one_setting([1, 1]), unit="visits")
    assert "off by 1 visit on average" in text
    assert "people" not in text


def test_subgroups_share_the_whole_scale_and_the_worst_is_named(read):
    truth = pd.DataFrame(
        {"region": ["EU", "EU", "NA", "NA"], "age": list("abab"), "count": [400, 400, 100, 100]}
    )
    release = truth.assign(count=[401, 399, 110, 90])
    text = read(release, truth=truth, scale="sum", by="region")
    assert "The worst served is region NA" in text
    assert "whole dataset’s 1,000 records" in text
    assert "off by 10 people on average for region NA, against 1 for region EU" in text
