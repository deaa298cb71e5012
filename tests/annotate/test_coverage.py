"""Margins found in one evaluation, against a release with fresh noise."""

import pytest

from benchmarks.margins import simulate


@pytest.mark.parametrize("trials", [1, 5])
def test_margins_cover_about_95_in_100(trials):
    counts = simulate(48, trials)
    assert counts["margin"].notna().mean() > 0.95
    assert 0.935 <= counts.dropna(subset="margin")["covered"].mean() <= 0.97
