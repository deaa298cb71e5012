"""Margins found in one evaluation, against a release with fresh noise."""

import pytest

from benchmarks.margins import simulate
from tests.makers import slow


@pytest.mark.parametrize(("releases", "trials"), [(12, 1), slow(48, 1), slow(48, 5)])
def test_margins_cover_at_least_95_in_100(releases, trials):
    counts = simulate(releases, trials).query("noisy_answer != 0")  # a zero has no margin
    assert counts["margin"].notna().mean() > 0.95
    assert 0.95 <= counts.dropna(subset="margin")["covered"].mean() <= 0.99
