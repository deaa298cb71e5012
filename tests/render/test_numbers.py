"""Printed numbers are plain, near their values, and never on the wrong side of a limit."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.language.grammar import singular_of
from reporter.language.numbers import number, percent, rounded_up, scaled
from reporter.levels import level_of


def value_of(text):
    """A printed number as a float. A percentage stays in hundredths."""
    return float(text.replace(",", "").replace("−", "-").rstrip("%"))


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.00001, "0.00001"), (-0.0, "0"), (1234567, "1,200,000"), (-74.2, "−74"), (99.6, "100")],
)
def test_two_digits_without_exponents(value, text):
    assert number(value) == text


@given(st.floats(-1e30, 1e30, allow_subnormal=False))
def test_a_number_is_a_plain_decimal_near_its_value(value):
    assert re.fullmatch(r"−?\d{1,3}(,\d{3})*(\.\d*[1-9])?", number(value))
    assert value_of(number(value)) == pytest.approx(value, rel=0.05, abs=0)


@given(st.sampled_from([0.0001, 0.001, 0.01, 0.1]), st.floats(0.9, 1.1))
def test_a_printed_scaled_error_never_contradicts_its_level(edge, factor):
    assert level_of(value_of(scaled(edge * factor))) == level_of(edge * factor)


@given(st.floats(1e-9, 1 - 1e-9))
def test_a_share_is_never_rounded_to_nothing_or_everything(share):
    assert 0 < value_of(percent(share)) < 100


@given(st.integers(0, 10**9))
def test_a_bound_is_never_rounded_down(value):
    assert value <= value_of(rounded_up(value)) <= value * 1.1


def test_a_share_is_not_rounded_across_the_tolerance():
    assert percent(0.1004, tolerance=0.1) == "10.04%"


@pytest.mark.parametrize(
    ("plural", "singular"),
    [("people", "person"), ("visits", "visit"), ("families", "family"), ("businesses", "business")],
)
def test_singulars(plural, singular):
    assert singular_of(plural) == singular
