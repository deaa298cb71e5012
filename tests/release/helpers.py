"""A small release of two tables, whose errors are known."""

import pandas as pd
import pytest

import reporter

AGES = ["young", "old"]


def tracts(*counts):
    """Two ages for each tract, numbered from 1."""
    places = range(len(counts))
    return pd.DataFrame(
        {"tract": [at // 2 + 1 for at in places], "age": [AGES[at % 2] for at in places]}
    ).assign(count=counts)


def states(*counts):
    """A count for each state, named from S0."""
    return pd.DataFrame({"state": [f"S{at}" for at in range(len(counts))], "count": counts})


TRUE_TRACTS, TRUE_STATES = tracts(100, 300, 200, 200, 150, 50), states(400, 1600)
TRACTS, STATES = tracts(104, 296, 210, 190, 150, 58), states(401, 1597)  # off by 6, and by 2


def two_tables(**of_tracts):
    """The `tables` option for both tables. The arguments change the entry of the tracts."""
    return [
        {"name": "Tracts", "input": TRACTS, "truth": TRUE_TRACTS, "epsilon": 0.3, **of_tracts},
        {"name": "States", "input": STATES, "truth": TRUE_STATES, "epsilon": 0.7},
    ]


def report_of(*inputs, **options):
    """The report on the inputs, whose scale is the sum of the truth unless it is given."""
    return reporter.analyze(*inputs, **{"scale": "sum"} | options).report


def refusal(*inputs, **options):
    """The message with which the inputs are refused, which must be one line."""
    with pytest.raises(reporter.InputError) as caught:
        report_of(*inputs, **options)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def listing(report, *fields):
    """These fields of each setting."""
    return [tuple(getattr(setting, name) for name in fields) for setting in report.settings]


def off_by(truth, error, **columns):
    """A release whose every count is too high by `error`."""
    return truth.assign(count=truth["count"] + error, **columns)
