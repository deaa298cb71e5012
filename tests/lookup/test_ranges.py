"""Ranges for a count, a gap and a total, in Python and at the command line."""

from dataclasses import replace

import pandas as pd
import pytest

import reporter
from reporter.narrative import ranges
from tests.lookup import made, simulation
from tests.makers import call


def ends(result):
    return result.low, result.high


@pytest.fixture(scope="module")
def plain():
    return reporter.lookup(made.plain())


@pytest.fixture(scope="module")
def town():
    return made.town()


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return reporter.write(made.plain(), tmp_path_factory.mktemp("r"), formats="json").paths["json"]


def test_a_count_is_give_or_take_its_margin(plain):
    result = plain.count(420)
    assert (*ends(result), result.use) == (400, 440, "dependable")
    assert result.sentence == (
        "The published figure is 420. The real number is likely between 400 and 440."
    )


def test_independent_margins_combine_as_the_root_of_their_squares(plain):
    assert ends(plain.gap(431, 420)) == (-19, 41)  # √2 × 20, rounded up to 30
    assert [plain.gap(420 + gap, 420).is_real for gap in (30, 31, -30, -31)] == [False, True] * 2
    assert "ahead by 50 to 110" in plain.gap(420, 500).sentence
    assert ends(plain.total(pd.Series([400] * 9))) == (3540, 3660)


def test_under_bounding_margins_add_and_the_largest_counts_reach_further():
    lookup = reporter.lookup(made.bounded())
    assert ends(lookup.total([376] * 10)) == (3460, 4060)
    assert ends(lookup.gap(390, 376)) == (-46, 74)
    assert ends(lookup.count(4650)) == (4350, 5000)  # it may lack 7%


def test_small_clamped_counts_pile_up(plain):
    rule = replace(ranges.range_rule(plain.table, 0.1), clear_from=50)
    figures = [ranges.Figure(value, value, 30, 0) for value in (0, 40, 40, 500)]
    # Below: 30 for each 40, and 30 for the 500. Above: √4 × 30, and 10 for the zero.
    assert ranges.total_range(rule, figures) == (580 - 90, 580 + 70)
    assert ranges.value_range(rule, ranges.Figure(-45, -45, 30, 0)) == (0, 30)


def test_an_untested_size_has_no_range(plain):
    count, gap, total = plain.count(9), plain.gap(420, 9), plain.total([420, 9])
    assert {ends(count), ends(gap), ends(total)} == {(None, None)}
    assert (count.use, gap.is_real) == ("untested", None)
    assert "like 9 were not tested" in total.sentence


def test_a_size_of_few_groups_has_no_range():
    result = reporter.lookup(made.analysis(made.rows({350: 20}).head(9))).count(350)
    assert (*ends(result), result.use) == (None, None, "too_few")


@pytest.mark.parametrize("values", [[], "420", 420, [None], ["420"], [float("nan")], [10**400]])
def test_what_is_no_list_of_numbers_is_refused(plain, values):
    with pytest.raises(reporter.InputError):
        plain.total(values)


def test_the_reports_focus_holds_unless_told_otherwise():
    errors = {("A", 0.5): 50, ("A", 1): 20, ("B", 0.5): 30, ("B", 1): 10}
    frame = pd.concat(
        made.rows({550: error}, algorithm=name, epsilon=epsilon)
        for (name, epsilon), error in errors.items()
    )
    analysis = made.analysis(frame, focus={"algorithm": "A", "epsilon": 1})
    asked = [{}, {"epsilon": 0.5}, {"algorithm": "B"}]
    lookups = [reporter.lookup(analysis, focus=focus) for focus in asked]
    assert [lookup.count(550).margin for lookup in lookups] == [20, 50, 10]
    assert lookups[1].name == "algorithm A, epsilon 0.5"


def test_totals_shares_and_sums_are_tables_too(town):
    assert reporter.lookup(town).table.measure == "count"
    assert reporter.lookup(town, table="Wards").count(900).low < 900
    shares = reporter.lookup(town, table="Old")
    alone = shares.count(900)
    assert ends(alone) == (None, None)
    assert ends(shares.count(99.75, group=900)) == (99.75 - alone.margin, 100)
    costs = reporter.lookup(town, focus={"measure": "cost"})
    assert costs.gap(90_000, 50_000, groups=[900, 600]).is_real
    with pytest.raises(reporter.InputError, match="size of its group"):
        costs.gap(90_000, 50_000)
    with pytest.raises(reporter.InputError, match="means nothing"):
        shares.total([1, 2], [900, 900])


def test_explain_answers_every_question(report):
    asked = ["--answer", 420, "--answer", 9, "--compare", 431, 420, "--total", "400+400 + 400+4e+2"]
    said = call("explain", "--report", report, *asked).stdout
    for part in ("400 and 440", "like 9", "up to 41 above", "1,560 and 1,640", "95 times in 100"):
        assert part in said
    said = call("explain", "--error", 5, "--scale", 999, "--answer", 216, "--answer", 77).stdout
    assert "216" in said and "77" in said


@pytest.mark.parametrize(
    ("asked", "says"),
    [
        (["--total", "420+"], "--total: '' is not a number"),
        (["--compare", "420", "many"], "--compare: 'many'"),
        (["--answer", "420", "--group", "9"], "leave out the group"),
        (["--answer", "420", "--table", "Wards"], "no table"),
    ],
)
def test_explain_refuses_a_bad_question(report, asked, says):
    result = call("explain", "--report", report, *asked)
    assert result.returncode == 2 and says in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("name", simulation.MECHANISMS)
def test_ranges_hold_the_truth_of_a_fresh_release(name):
    for key, (answered, covered, width) in simulation.measure(name).items():
        assert answered >= 0.85, key
        assert covered >= 0.93, key  # 95 in 100, less two standard errors
        assert width <= 2 or name in ("bounded", "thresholded"), key


def test_a_few_huge_counts_do_not_vouch_for_the_sizes_below_them():
    true = [1000] * 20 + [90_000] * 3
    frame = pd.DataFrame({"true": true, "noisy": [count + 3 for count in true]})
    table = reporter.lookup(reporter.analyze(frame, scale=10**6))
    uses = [table.count(count).use for count in (1003, 9000, 90_003)]
    assert uses == ["dependable", "untested", "too_few"]
