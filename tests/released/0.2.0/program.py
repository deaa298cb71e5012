"""Uses all of the Python API of release 0.2.0. Run in an empty folder, with this file's folder."""

import datetime
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

import reporter

kept = Path(sys.argv[1])
single, whole = kept / "single", kept / "whole"
assert isinstance(reporter.__version__, str)
assert reporter.scaled_error(216, 316, scale=1000) == 0.1
assert reporter.scaled_error(true=np.array([1, 2]), noisy=[3, 2], scale=4).tolist() == [0.5, 0]

# One table, from frames. Twenty wards of 1,000 and up, off by 2 or by 40 according to the clamp.
truth = pd.DataFrame({"ward": [f"W{i}" for i in range(20)], "count": range(1000, 1200, 10)})
signs = np.resize([1, -1], 20)
release = pd.concat(
    pd.DataFrame({"ward": truth.ward, "out": truth["count"] + off * signs, "clamp": clamp})
    for clamp, off in (("tight", 2), ("loose", 40))
).assign(note="x", region="North")
analysis = reporter.analyze(
    inputs=[release],
    truth=truth,
    config=None,
    show_queries=True,
    scale="sum",
    epsilon=0.5,
    delta=1e-6,
    algorithm="Laplace",
    dataset="Wards",
    column={"noisy_answer": "out"},
    key=["ward"],
    tune="clamp",
    ignore=["note", "region"],
    tolerance=0.01,
    coverage=0.9,
    baselines=["Laplace"],
    release={"threshold": 10, "truth": "public"},
    criteria=[{"name": "Close", "metric": "mean_abs_error", "max": 10, "min_trials": 1}],
)
assert isinstance(analysis, reporter.Analysis)
assert analysis.table.set_index("clamp").mean_abs_error.to_dict() == {"tight": 2, "loose": 40}
assert repr(analysis) and "<" in analysis._repr_html_()
assert analysis.config.coverage == 0.9 and analysis.show_queries and analysis.stored is None
assert analysis.input_paths == () and analysis.hints == ()
report = analysis.report
best = report.settings[report.focus]
assert (best.by, best.scale, best.queries, best.bias) == ({"clamp": "tight"}, 21_900, 20, 0)
assert (best.within_tolerance_share, best.max_abs_error) == (1, 2)
assert report.tuning and report.confidential and len(best.worst_queries) == 10
assert (report.focus_verdict, report.review.verdict) == ("pass", "fail")
assert all(warning.code and warning.text for warning in report.warnings)

Path("logo.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
Path("house.toml").write_text('paper = "Letter"\n')
written = reporter.write(
    analysis=analysis,
    out="first",
    audience="review",
    formats=["json", "md", "docx"],
    config="house.toml",
    previous=single / "report.json",
    title="Wards",
    date=datetime.date(2026, 1, 2),
    unit="visits",
    unit_singular="visit",
    target=0.00001,
    logo="logo.svg",
    font=None,
    font_bold=None,
    templates=None,
    language="en",
    focus={"clamp": "tight"},
    example={"question": "How many came twice?", "share": 0.3},
    labels={"clamp": {"tight": "Tight clamp"}},
)
assert isinstance(written, reporter.Written) and written.verdict == "fail" and written.headline
assert written.paths == {
    "json": Path("first/report.json"),
    "md": Path("first/summary.md"),
    "docx": Path("first/report.docx"),
}
assert written.left_over == () and isinstance(written.notices, tuple)
assert "Tight clamp" in written.paths["md"].read_text("utf-8")
brief = reporter.write(analysis, audience="plain", formats="md", language="de")
assert brief.paths == {"md": Path("output/plain/summary.md")}

fresh = pd.DataFrame({"ward": ["W0", "W1"], "out": [1010, 9_000_000], "clamp": "tight"})
annotated = reporter.annotate(fresh, analysis, "fresh.parquet")
assert isinstance(annotated, reporter.Annotated)
assert (annotated.path, annotated.rows) == (Path("fresh.parquet"), 2)
assert annotated.uses == {"dependable": 1, "untested": 1}
assert annotated.summary and isinstance(annotated.notices, tuple)

# A text file that needs telling how it is written.
Path("odd.csv").write_text("ward;out;name\nW0;1010,5;Süd\nW1;<10;Nord\n", "cp1252")
written_as = {
    "ignore": ["name"],
    "suppressed": ["<10"],
    "sheet": None,
    "decimal": ",",
    "delimiter": ";",
    "encoding": "cp1252",
}
reporter.annotate(
    release="odd.csv",
    report="first/report.json",
    out="odd_annotated.csv",
    table=None,
    on_step=len,
    focus={"clamp": "tight"},
    **written_as,
)
assert pd.read_csv("odd_annotated.csv", sep=";").margin.fillna(-1).tolist() == [2, -1]
odd = reporter.analyze(
    "odd.cs*",
    truth.head(2),
    scale=5000,
    rho=0.1,
    spark=None,
    column={"noisy_answer": "out"},
    **written_as,
)
assert odd.table[["rho", "dropped_share", "mean_abs_error_released"]].values.tolist() == [
    [0.1, 0.5, 10.5]
]

# A whole release, from keywords.
ages = pd.DataFrame({"area": list("aabb"), "age": ["young", "old"] * 2, "count": [30, 70, 60, 40]})
care = pd.DataFrame({"area": list("ab"), "count": [100, 100], "cost": [5000, 7000]})
tables = reporter.analyze(
    scale="sum",
    epsilon=1,
    tables=[
        {"name": "Ages", "input": ages.assign(count=[20, 80, 60, 44]), "truth": ages},
        {"name": "Care", "input": care.assign(cost=[5100, 6700]), "truth": care, "rho": 0.5},
    ],
    measure={"count": "count"},
    measures=[{"column": "cost", "kind": "sum", "name": "Cost", "unit": "dollars"}],
    totals=[
        {
            "name": "Towns",
            "table": "Ages",
            "keys": ["town"],
            "map": pd.DataFrame({"area": list("ab"), "town": "T"}),
        }
    ],
    shares=[{"name": "Old", "table": "Ages", "keys": ["area"], "of": {"age": "old"}}],
    rankings=[{"name": "Oldest", "table": "Old", "top": 1}],
)
errors = {(s.table, s.kind): s.mean_abs_error for s in tables.report.settings}
assert (errors["Ages", "count"], errors["Care", "sum"], errors["Towns", "count"]) == (6, 200, 4)
assert [(r.name, r.top, r.kept, r.fewest) for r in tables.report.rankings] == [("Oldest", 1, 1, 1)]
care_file = whole / "released/care.csv"
assert reporter.annotate(care_file, whole / "report.pdf", "c.csv", table="Hospital care").rows == 32

steps = []
built = reporter.build(
    inputs=single / "released.csv",
    out="first",
    truth=single / "true.csv",
    audience="audit",
    formats="csv",
    config=single / "report.toml",
    previous=single / "report.pdf",
    show_queries=False,
    on_step=steps.append,
    by="level",
)
assert built.verdict == "fail" and steps and set(built.left_over) == set(written.paths.values())
assert reporter.analyze(whole / "report.json").stored.options.title == "Health tables of the valley"

with ThreadPoolExecutor() as threads:
    builds = [
        threads.submit(reporter.build, folder / "report.json", folder.name, formats="json")
        for folder in (single, whole)
    ]
assert [build.result().verdict for build in builds] == ["fail", "pass"]

assert issubclass(reporter.InputError, ValueError)
assert issubclass(reporter.UnfinishedError, reporter.ReporterError)
try:
    reporter.analyze("absent.csv")
except reporter.ReporterError as error:
    assert isinstance(error, reporter.InputError)
else:
    raise AssertionError("a missing file was read")
print("done")
