"""Every figure of a random release, counted again from its rows with pandas."""

import json
import math
from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np
import pytest
from pytest import approx

import reporter
from tests.release import drawn

PERCENTILES = ("median_abs_error", "p95_abs_error", "median_relative_error")
AVERAGED_BY_TRIAL = ("mean_abs_error", "mean_scaled_error", "bias", "bias_released")
SELECTIONS = (
    {"true_count": {"min": 17}},
    {"published_count": {"min": 4, "max": 333}},
    {"true_count": {"max": 120}, "released": True},
)
LIMITS = {
    "mean_abs_error": {"max": 4.0},
    "mean_scaled_error": {"max": 0.0001},
    "max_abs_error": {"max": 60.0},
    "rmse": {"max": 8.0},
    "bias": {"max": 1.0},
    "bias_released": {"max": 1.0},
    "relative_error": {"max": 0.03},
    "mean_relative_error": {"max": 0.2},
    "mean_signed_relative_error": {"max": 0.02},
    "mean_abs_error_released": {"max": 4.0},
    "within_tolerance_share": {"min": 0.8},
    "dropped_share": {"max": 0.1},
    "invented_share": {"max": 0.02},
    "negative_share": {"max": 0.05},
    "p95_abs_error": {"max": 9.0},
    "median_relative_error": {"max": 0.01},
}
TOLERANCES = ({"tolerance": 0.3}, {"tolerance": 0.02, "absolute_tolerance": 3.0})
CRITERIA = [
    {"metric": metric, "where": where, **limit}
    for where in ({}, *SELECTIONS)
    for metric, limit in LIMITS.items()
] + [
    {"metric": "within_tolerance_share", "min": 0.9, "where": where, **tolerance}
    for where in ({}, SELECTIONS[0])
    for tolerance in TOLERANCES
]
DERIVED = {
    "totals": [
        {"name": "District ages", "keys": ["district", "age"], "map": drawn.districts()},
        {"name": "Districts", "table": "District ages", "keys": ["district"]},
        {"name": "Everyone", "keys": []},
    ],
    "shares": [
        {"name": "Old", "keys": ["tract"], "of": {"age": "65+"}},
        {"name": "Largest", "keys": ["tract"], "of": "largest", "absolute_tolerance": 2},
    ],
    "rankings": [
        {"name": "Groups", "top": 12},
        {"name": "Children", "top": 5, "of": {"age": "0-17"}},
        {"name": "Districts", "table": "Districts", "top": 3},
        {"name": "Oldest", "table": "Old", "top": 10},
    ],
}


@dataclass
class Case:
    """The analysis of a random release, with the rows that its figures should describe."""

    analysis: reporter.Analysis
    rows: dict  # by the name of the table or measure
    scale: int

    @property
    def report(self):
        return self.analysis.report

    def rows_of(self, setting):
        rows = self.rows[setting.table or setting.measure]
        return rows[rows["epsilon"] == setting.epsilon]


@cache
def analyzed(seed, shape):
    """A case whose truth is joined to its release, or stands beside it in one table."""
    release, truth = drawn.drawn(seed)
    both = drawn.side_by_side(release, truth)
    rows = {name: drawn.measure(both, name) for name in drawn.MEASURES}
    mapped = rows["count"].merge(drawn.districts())
    rows |= {
        "District ages": drawn.total(mapped, ["district", "age"]),
        "Districts": drawn.total(mapped, ["district"]),
        "Everyone": drawn.total(mapped, []),
        "Old": drawn.share(mapped, "65+"),
        "Largest": drawn.share(mapped),
    }
    inputs = (release, truth) if shape == "joined" else (both.sample(frac=1, random_state=0),)
    options = {"scale": "sum", "measure": drawn.MEASURES, "criteria": CRITERIA, **DERIVED}
    return Case(reporter.analyze(*inputs, **options), rows, int(truth["count"].sum()))


@pytest.fixture(params=[(1, "joined"), (2, "one table")], ids=str)
def case(request):
    return analyzed(*request.param)


def allowance_of(setting):
    """The relative and the absolute tolerance that apply to a setting."""
    return {"Old": (None, 5), "Largest": (None, 2)}.get(setting.table, (0.1, None))


def assert_figure(found, expected, metric):
    if math.isnan(expected):
        assert found is None, metric
    elif metric in PERCENTILES:
        assert expected * (1 - 1e-12) <= found <= expected * 1.01, metric
    else:
        assert found == approx(expected, rel=1e-9, abs=1e-12), metric


def test_each_measure_total_and_share_is_a_setting_at_each_budget(case):
    found = [(s.table or s.measure, s.epsilon, s.scale, s.trials) for s in case.report.settings]
    assert found == [(name, eps, case.scale, 3) for name in case.rows for eps in (0.05, 0.5)]


def test_figures(case):
    for setting in case.report.settings:
        rows, rest = case.rows_of(setting), (setting.kind, case.scale, allowance_of(setting))
        expected = drawn.figures(rows, *rest)
        if setting.kind in ("count", "sum"):
            trials = [drawn.figures(trial, *rest) for _, trial in rows.groupby("trial")]
            expected |= {m: np.mean([trial[m] for trial in trials]) for m in AVERAGED_BY_TRIAL}
            expected["rmse"] = math.sqrt(np.mean([trial["rmse"] ** 2 for trial in trials]))
        for metric, value in expected.items():
            assert_figure(getattr(setting, metric), value, metric)
        assert (setting.level is None) == (setting.kind != "count")


def test_guides(case):
    for setting in case.report.settings:
        published = case.rows_of(setting).dropna(subset="noisy")
        assert sum(row.answers for row in setting.guide) == len(published)
        for row in setting.guide:
            sizes = published["noisy_size"]
            inside = published[(sizes >= (row.low or -math.inf)) & (sizes < row.high)]
            errors, within = drawn.errors(inside), drawn.is_within(inside, *allowance_of(setting))
            assert (row.answers, row.within_share, row.empty_share) == approx(
                (len(inside), within.mean(), (inside["size"] == 0).mean())
            )
            assert (row.mean_abs_error, row.bias) == approx((errors.abs().mean(), errors.mean()))
            margin = drawn.nearest_rank(errors.abs(), 0.95)
            assert margin * (1 - 1e-12) <= row.margin <= 1.1 * margin
            assert (row.use == "dependable") == (within.mean() >= 0.95)


def selected(rows, where):
    """The rows that a criterion's `where` selects."""
    for key, column in (("true_count", "size"), ("published_count", "noisy_size")):
        limits = where.get(key, {})
        rows = rows[rows[column].between(limits.get("min", -math.inf), limits.get("max", math.inf))]
    return rows.dropna(subset="noisy") if where.keys() & {"published_count", "released"} else rows


def missing(rows, rule, kind, allowance, scale):
    """The answers that miss the limit on their own; None where no single answer can."""
    metric, limit, exists = rule["metric"], rule.get("max"), rows["size"] > 0
    is_judged = rows["noisy"].notna() | (kind in ("count", "sum") and "_released" not in metric)
    if metric == "within_tolerance_share":
        return rows[is_judged & exists & ~drawn.is_within(rows, *allowance)]
    if "relative" in metric:
        return rows[is_judged & exists & ~drawn.is_within(rows, limit, None)]
    shares = {
        "dropped_share": exists & rows["noisy"].isna(),
        "invented_share": ~exists & (rows["noisy"] > 0),
        "negative_share": rows["noisy"] < 0,
    }
    is_far = ~drawn.is_within(rows, None, limit * scale if "scaled" in metric else limit)
    return rows[shares.get(metric, is_judged & is_far)]


def test_selections_passing_trials_and_misses(case):
    @cache
    def recounted(place, selection, allowance):
        """The selected rows of a setting, their figures, and the figures of each trial."""
        setting = case.report.settings[place]
        rows = selected(case.rows_of(setting), json.loads(selection))
        rest = setting.kind, case.scale, allowance
        trials = [drawn.figures(trial, *rest) for _, trial in rows.groupby("trial")]
        return rows, drawn.figures(rows, *rest), trials

    seen = set()
    for rule, outcome in zip(CRITERIA, case.report.review.criteria, strict=True):
        metric = rule["metric"]
        tolerances = rule.get("tolerance"), rule.get("absolute_tolerance")
        for judgement in (outcome.worst, *outcome.faults[1::3]):
            setting = case.report.settings[judgement.setting]
            allowance = tolerances if any(tolerances) else allowance_of(setting)
            rows, pooled, trials = recounted(
                judgement.setting, json.dumps(rule["where"]), allowance
            )
            if rule["where"] or any(tolerances):
                assert_figure(judgement.value, pooled[metric], metric)
            if math.isnan(pooled[metric]):
                assert judgement.verdict == "inconclusive"
                continue
            assert judgement.trials_passing == trials_passing(trials, rule), rule
            seen.add((judgement.verdict, judgement.trials_passing))
            if judgement.verdict != "pass":
                sizes = missing(rows, rule, setting.kind, allowance, case.scale)["size"]
                found = {miss.size_class: miss.answers for miss in judgement.misses}
                assert found == Counter(map(size_class, sizes)), rule
    assert {("pass", 3), ("fail", 0), ("fail", 1), ("fail", None)} <= seen


def trials_passing(trials, rule):
    """How many of the trials' figures meet the rule. Percentiles are not kept by trial."""
    if rule["metric"] in PERCENTILES:
        return None
    low = rule.get("min", -rule.get("max", 0))
    return sum(low <= trial[rule["metric"]] <= rule.get("max", 1) for trial in trials)


def size_class(size):
    """The power of ten at or below a count, or 0 for an empty group."""
    return 10 ** int(math.log10(size)) if size else 0


def test_rankings(case):
    counts = case.rows["count"]
    ranked = {
        "Groups": (counts, drawn.KEYS),
        "Children": (counts[counts["age"] == "0-17"], drawn.KEYS),
        "Districts": (case.rows["Districts"], ["district"]),
        "Oldest": (drawn.share(counts, "65+", keeps_empty=True), ["tract"]),
    }
    names = [ranking.name for ranking in case.report.rankings]
    assert names == np.repeat(list(ranked), 2).tolist()  # once for each budget
    for ranking in case.report.rankings:
        rows, keys = ranked[ranking.name]
        at_budget = rows[rows["epsilon"] == case.report.settings[ranking.setting].epsilon]
        kept = drawn.kept_of_top(at_budget, keys, ranking.top)
        assert (ranking.kept, ranking.fewest) == (approx(np.mean(kept)), min(kept)), ranking.name


def test_the_report_is_stored_whole_and_names_no_key(case):
    paths = reporter.write(case.analysis, "out", formats="json,csv").paths
    assert reporter.analyze(paths["json"]).report == case.report
    stored = json.loads(paths["json"].read_bytes())
    del stored["options"]  # which holds the filters as their author wrote them
    text = json.dumps(stored) + paths["csv"].read_text("utf-8")
    assert not [key for key in (*drawn.AGES, "D1", "D2") if key in text]
