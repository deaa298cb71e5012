"""The statements of the plain brief, counted again from the rows, and the keys that shape it."""

import math
import re

import numpy as np
import pandas as pd
import pytest

import reporter
from reporter.errors import InputError
from tests.makers import SAMPLES, one_setting, slow
from tests.releases import KINDS, release

NUMBER = r"\d[\d,]*(?:\.\d+)?"
LIMITS = {"Yes": 0.1, "As a rough guide": 0.3}
AMOUNTS = {
    "a few per cent": (0.02, 0.07),
    "about a tenth": (0.07, 0.15),
    "about a fifth": (0.15, 0.27),
    "about a third": (0.27, 0.42),
    "about half": (0.42, 0.6),
    "more than half": (0.5, math.inf),
}


def numbers_in(text):
    return [float(number.replace(",", "")) for number in re.findall(NUMBER, text)]


def rows_in(frame, label):
    """The published rows whose size a label such as "100 to 299" or "under 50" names."""
    ends, size = numbers_in(label), frame["noisy_answer"]
    if "ny size" in label:
        return frame[size.notna()]
    if "or more" in label:
        return frame[size >= ends[0]]
    if len(ends) == 1:
        return frame[size < ends[0]]
    return frame[(size >= ends[0]) & (size < ends[1] + ("under" not in label))]


def errors_of(rows):
    return (rows["noisy_answer"] - rows["true_answer"]).abs()


def meets(rows, limit):
    return (errors_of(rows) <= limit * rows["true_answer"] + 1e-9).mean() >= 0.95


def check_brief(frame, text):
    """Checks the lines, the headline, the example and the amounts of the brief of one table."""
    lines = re.findall(r"^\| (.+?) \| (.+?) \| (.+?) \|$", text, re.M)[2:]
    assert lines
    margins = {}
    for label, margin, use in lines:
        if margin == "–":
            continue
        rows = rows_in(frame, label)
        [margins[label]] = numbers_in(margin)
        assert len(rows) >= 10 * frame["trial"].nunique()
        assert (errors_of(rows) <= margins[label]).mean() >= 0.95
        assert meets(rows, LIMITS[use]) if use in LIMITS else not meets(rows, 0.1)
    for sizes, as_rough in re.findall(r"Use counts (.*?)( as a rough guide only)?\.\s", text):
        for label in re.split(", | and ", sizes):
            assert meets(rows_in(frame, label), 0.3 if as_rough else 0.1)
    for sizes in re.findall(r"Do not rely on counts (.*?)\.\s", text):
        assert not meets(rows_in(frame, sizes), 0.1)
    for sentence in re.findall("If you read.*", text):
        count, low, high = numbers_in(sentence)
        example = pd.DataFrame({"noisy_answer": [count]})
        [margin] = [margins[label] for label in margins if len(rows_in(example, label))]
        assert (low, high) == (max(count - margin, 0), count + margin)
    for direction, amount in re.findall(r"too (low|high) by (.*?)\.", text):
        shown = frame if "leave out" in text else frame.dropna(subset="noisy_answer")
        lean = shown["noisy_answer"].sum() / shown["true_answer"].sum() - 1
        assert (lean < 0) == (direction == "low")
        assert AMOUNTS[amount][0] <= abs(lean) < AMOUNTS[amount][1]
    for amount in re.findall("leave out (.*?) of the groups", text):
        missing = frame.query("true_answer > 0")["noisy_answer"].isna().mean()
        assert AMOUNTS[amount][0] <= missing < AMOUNTS[amount][1]


def brief_of(frame, folder, **options):
    written = reporter.build(frame, folder, audience="plain", formats="md", **options)
    return written.paths["md"].read_text("utf-8")


@pytest.mark.parametrize("seed", [0, *map(slow, range(1, 4))])
@pytest.mark.parametrize("kind", KINDS)
def test_every_statement_is_true_of_the_rows(tmp_path, kind, seed):
    frame = release(kind, seed).drop(columns="region", errors="ignore")
    check_brief(frame, brief_of(frame, tmp_path))


def test_the_sweeps_brief_is_true_of_its_focus(tmp_path):
    path = SAMPLES / "adult_evaluation.csv.gz"
    focus = "algorithm == 'Tree' and dataset == 'Adult capital loss'"
    frame = pd.read_csv(path).query(f"{focus} and scale == 100000 and epsilon == 0.1")
    check_brief(frame, brief_of(path, tmp_path, config=SAMPLES / "report.toml"))


def test_equal_counts_rarely_differ_by_more_than_the_gap(tmp_path):
    noise = np.random.default_rng(0).laplace(0, 9, 4000).round()
    frame = pd.DataFrame({"true": 5000, "noisy": 5000 + noise})
    [gap] = re.findall(r"more than (\d+) apart", brief_of(frame, tmp_path, scale="sum"))
    assert 0.002 < (abs(noise[::2] - noise[1::2]) > int(gap)).mean() <= 0.05


@pytest.mark.parametrize(
    "link", ["javascript:alert(1)", "example.org", "https://", "https://a b", "file:///data"]
)
def test_a_link_must_be_of_the_web_or_of_mail(link):
    with pytest.raises(InputError, match=r"release\.link.*https://"):
        reporter.analyze(one_setting([1]), release={"link": link})


def test_a_misspelt_method_is_refused():
    with pytest.raises(InputError, match=r'release\.method.*"synthetic" or a whole sentence'):
        reporter.analyze(one_setting([1]), release={"method": "nosie"})
