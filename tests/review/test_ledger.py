"""The ledger of budgets, its total, and the limit on that."""

import itertools
import math
import random

import pytest

import reporter
from reporter import InputError
from reporter.record.public import public_report
from reporter.review.ledger import total_of
from tests.makers import answers, call, report_of, saved, sweep, together, verification


def part(epsilon, **labels):
    return answers([100, 200], [101, 198], epsilon=epsilon, **labels)


def regions(*budgets, **labels):
    return together(*(part(e, region=f"R{place}", **labels) for place, e in enumerate(budgets)))


def table(name, frame, **options):
    return {"name": name, "input": frame, **options}


def undeclared():
    return part(1).drop(columns="epsilon")


def test_every_report_has_rows_but_a_total_only_on_request():
    ledger = report_of(regions(0.5, 0.5), by="region").budget
    assert [(row.by, row.budget) for row in ledger.rows] == [
        ({"region": "R0"}, 0.5),
        ({"region": "R1"}, 0.5),
    ]
    assert (ledger.kind, ledger.total, ledger.no_total, ledger.odds) == ("epsilon", *[None] * 3)


def test_budgets_add_up_as_decimals_do():
    ledger = report_of(regions(0.1, 0.2), by="region", budget={}).budget
    assert ledger.total == 0.3
    assert ledger.odds == pytest.approx(math.exp(0.3) / (1 + math.exp(0.3)))


def test_the_largest_of_disjoint_values_counts_and_a_table_without_them_adds_to_it():
    tables = [table("A", regions(0.1, 0.4), by="region"), table("B", part(0.25))]
    ledger = report_of(None, tables=tables, budget={"disjoint": "Region"}).budget
    assert (ledger.total, ledger.disjoint) == (0.65, ("region",))


@pytest.mark.parametrize("disjoint", [[], ["region"], ["sex"], ["region", "sex"]])
def test_the_total_is_no_less_than_what_any_person_pays(disjoint):
    both = together(regions(1, 1, sex="f"), regions(1, 1, sex="m"))
    tables = [
        table("Both", both, by=["region", "sex"]),
        table("Regions", regions(1, 1), by="region"),
        table("All", part(1)),
    ]
    parts = report_of(None, tables=tables).settings
    pick = random.Random(0)
    for _ in range(50):
        budgets = [pick.randint(1, 9) for _ in parts]
        paid = []
        for region, sex in itertools.product(["R0", "R1"], "fm"):
            person = {"region": region, "sex": sex}
            is_in = [all(p.by.get(c, person[c]) == person[c] for c in disjoint) for p in parts]
            paid.append(sum(itertools.compress(budgets, is_in)))
        assert max(paid) <= total_of(parts, budgets, disjoint) <= sum(budgets)
    expected = {0: 4 + 2 + 1, 2: 1 + 1 + 1}.get(len(disjoint), 4 if "region" in disjoint else 5)
    assert total_of(parts, [1] * len(parts), disjoint) == expected


def test_measures_share_a_budget_and_totals_cost_nothing():
    frame = part(0.5).rename(columns={"true_answer": "true_n", "noisy_answer": "noisy_n"})
    frame = frame.assign(true_cost=[900.0, 800.0], noisy_cost=[905.0, 790.0])
    report = report_of(
        frame,
        measure={"n": "count", "cost": "sum"},
        totals=[{"name": "All", "keys": []}],
        budget={},
    )
    assert len(report.release) > 2
    assert (len(report.budget.rows), report.budget.total) == (1, 0.5)


def test_delta_adds_up_beside_epsilon_and_leaves_no_odds():
    ledger = report_of(regions(1, 2, 3), by="region", delta=1e-6, budget={}).budget
    assert (ledger.total, ledger.total_delta, ledger.odds) == (6, 3e-6, None)


def test_of_several_budgets_tried_the_total_is_that_of_the_focus():
    assert report_of(sweep(), focus={"epsilon": 0.01}, budget={}).budget.total == 0.01


@pytest.mark.parametrize(
    ("second", "reason", "remedy"),
    [
        (table("B", undeclared(), rho=0.5), "mixed", "one of the two"),
        (table("B", undeclared()), "undeclared", "its epsilon or rho"),
        (table("B", part(math.inf)), "no_privacy", "ε = ∞"),
    ],
)
def test_a_total_that_cannot_be_had_has_a_reason_and_takes_no_limit(second, reason, remedy):
    tables = [table("A", part(1)), second]
    ledger = report_of(None, tables=tables, budget={}).budget
    assert (ledger.kind, ledger.total, ledger.no_total) == (None, None, reason)
    with pytest.raises(InputError, match=f"budget.max.*{remedy}"):
        report_of(None, tables=tables, budget={"max": 5})


def test_a_part_outside_the_focuss_release_is_not_left_out_of_a_total():
    frame = together(part(1, region="N", algorithm="A"), part(1, region="S", algorithm="B"))
    ledger = report_of(frame, by="region", budget={}).budget
    assert (ledger.total, ledger.no_total) == (None, "part_missing")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "region", "budget": {"disjoint": ["regoin"]}}, "Did you mean 'region'"),
        ({"tune": "region", "budget": {"disjoint": ["region"]}}, "--tune column"),
        ({"budget": {"maxx": 1}}, "Did you mean 'max'"),
        ({"budget": {"max": 0}}, "budget.max is 0"),
        ({"budget": 1}, "It is a section"),
        ({"criteria": [{"metric": "total_budget", "max": 1}]}, r"max under \[budget\]"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(InputError, match=message):
        report_of(regions(1, 1), **options)


@pytest.mark.parametrize(("limit", "code"), [(0.3, 0), (0.29, 1)])
def test_the_limit_decides_the_exit_code_without_criteria(tmp_path, limit, code):
    data = saved(regions(0.1, 0.2), tmp_path / "data.csv")
    (tmp_path / "report.toml").write_text(f"[budget]\nmax = {limit}\n")
    arguments = (data, "--by", "region", "--config", tmp_path / "report.toml")
    checked = call("check", *arguments)
    assert (checked.returncode, "Measured: 0.3" in checked.stdout) == (code, True)
    assert call("build", *arguments, "--format", "json", "-o", tmp_path / "a").returncode == code
    stored = tmp_path / "a" / "report.json"
    assert verification(stored, data).matches
    again = reporter.build(stored, tmp_path / "b", formats="json")
    assert again.paths["json"].read_bytes() == stored.read_bytes()


def test_a_limit_that_is_met_says_nothing_of_accuracy():
    report = report_of(part(1), budget={"max": 2})
    assert (report.review.verdict, report.focus_verdict) == ("pass", None)


def test_the_brief_keeps_the_total_and_its_verdict_where_it_hides_figures():
    report = report_of(answers([100, 200, 7], [101, 198, None]), budget={"max": 0.5})
    public = public_report(report)
    assert public is not report
    assert (public.budget.total, public.focus_verdict) == (1, "fail")
