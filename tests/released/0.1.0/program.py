"""Uses all of the Python API of release 0.1.0. Run in an empty folder, with its example's path."""

import datetime
import math
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import reporter

example = Path(sys.argv[1])
assert isinstance(reporter.__version__, str)
assert reporter.scaled_error(216, 316, scale=1000) == 0.1
assert reporter.scaled_error(true=np.array([1, 2]), noisy=[3, 2], scale=4).tolist() == [0.5, 0]

truth = pd.DataFrame({"region": list("NNSS"), "age": list("abab"), "count": [400, 300, 200, 100]})
release = pd.DataFrame({"region": list("NNS"), "age": list("aba"), "out": [404, 298, 210]})
analysis = reporter.analyze(
    release.assign(note="x"),
    truth,
    config=None,
    show_queries=True,
    scale="sum",
    epsilon=0.5,
    delta=1e-6,
    algorithm="Laplace",
    dataset="Wards",
    column={"noisy_answer": "out"},
    key=["age"],
    by="region",
    ignore=["note"],
    tolerance=0.05,
    baselines=["Laplace"],
    criteria=[{"name": "Close", "metric": "mean_abs_error", "max": 10, "min_trials": 1}],
)
assert isinstance(analysis, reporter.Analysis)
assert analysis.table.set_index("region").mean_abs_error.to_dict() == {"N": 3, "S": 55}
assert "2 settings" in repr(analysis) and "<" in analysis._repr_html_()
assert analysis.config.tolerance == 0.05 and analysis.show_queries and analysis.stored is None
assert analysis.input_paths == () and analysis.hints == ()
assert analysis.evaluation.settings == analysis.report.settings

report = analysis.report
south = report.settings[report.focus]
assert (south.by, south.scale, south.budget, south.budget_kind) == (
    {"region": "S"},
    1000,
    0.5,
    "epsilon",
)
assert (south.trials, south.queries, south.answers, south.level) == (1, 2, 2, "substantial")
assert (south.dropped_share, south.mean_abs_error_released, south.bias) == (0.5, 10, -45)
assert math.isclose(south.spread, 55) and south.signal == 500 and south.interval is None
assert south.class_of(150) is south.size_classes[0] and south.size_classes[0].top == 1000
assert [query.true_answer for query in south.worst_queries] == [100, 200]
assert report.confidential and report.format >= 1 and report.previous is None
assert (report.focus_reason, report.focus_verdict) == ("criteria", "fail")
assert report.review.verdict == "fail" and report.review.criteria[0].worst.value == 55
assert report.review.criteria[0].rule.max == 10 and report.advice.target == 0.01
assert any(one.code == "dropped_groups" and one.text for one in report.warnings)
assert all(row.count > 0 and row.use for row in report.analysts_table)
assert report.algorithms[0].baseline and report.regret_coverage.shared == 0
assert [source.rows for source in report.inputs] == [3, 4] and report.reading.engine == "DuckDB"
assert report.options.input.by == ("region",) and report.look.logo is None
assert report.versions["reporter"] == reporter.__version__

written = reporter.write(
    analysis,
    "first",
    audience="review",
    formats=["json", "md"],
    title="Wards",
    date=datetime.date(2026, 1, 2),
    unit="visits",
    unit_singular="visit",
    paper="Letter",
    target=0.002,
    focus={"region": "N"},
    example={"question": "How many came twice?", "share": 0.3},
    release={"prepared_by": "Records office", "reviewers": ["Privacy lead"]},
)
assert isinstance(written, reporter.Written) and written.verdict == "fail" and written.headline
assert written.paths == {"json": Path("first/report.json"), "md": Path("first/summary.md")}
assert written.left_over == () and written.notices == ()

steps = []
built = reporter.build(
    inputs=[example / "adult_evaluation.csv.gz"],
    out="first",
    truth=None,
    audience="audit",
    formats="csv,html",
    config=example / "report.toml",
    previous=example / "report.pdf",
    show_queries=False,
    on_step=steps.append,
)
assert built.verdict == "pass" and steps and set(built.left_over) == set(written.paths.values())
assert len(reporter.analyze(example / "report.json").table) == 72

assert issubclass(reporter.InputError, ValueError)
assert issubclass(reporter.UnfinishedError, reporter.ReporterError)
try:
    reporter.analyze("absent.csv")
except reporter.ReporterError as error:
    assert isinstance(error, reporter.InputError)
else:
    raise AssertionError("a missing file was read")
print("done")
