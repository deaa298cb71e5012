"""A stored report can be reproduced, verified and built again."""

import datetime
import hashlib
import json
import math
import os
import shutil
import subprocess
import sys

import jsonschema
import pandas as pd
import pytest

import reporter
from reporter.narrative.verification import verification_view
from reporter.record.storage import json_schema
from tests.makers import ROOT, SAMPLES, call, one_setting, slow, sweep, text_of, verification

RELEASE, TRUTH = "thresholded_release.csv", "thresholded_truth.csv"
EXAMPLE = ROOT / "output" / "example"
SCHEMA = json.loads((ROOT / "docs" / "report.schema.json").read_bytes())


def contents(folder):
    """The hash of each file in a folder, by name."""
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A folder with a release, its truth, and their report in `out`."""
    folder = tmp_path_factory.mktemp("made")
    for name in (RELEASE, TRUTH):
        shutil.copy(SAMPLES / name, folder)
    done = call(
        "build",
        RELEASE,
        "--truth",
        TRUTH,
        "--scale",
        "sum",
        "--date",
        "2001-09-09",
        "-o",
        "out",
        cwd=folder,
    )
    assert done.returncode == 0, done.stderr
    return folder


@pytest.mark.slow
def test_outputs_are_byte_identical_across_folders_threads_and_ways_to_give_the_date(
    made, tmp_path
):
    command = [
        sys.executable,
        "-m",
        "reporter",
        "build",
        SAMPLES / RELEASE,
        "--truth",
        SAMPLES / TRUTH,
    ]
    subprocess.run(
        [*command, "--scale", "sum", "-o", tmp_path / "other"],
        env=os.environ
        | {"SOURCE_DATE_EPOCH": "1000000000", "TZ": "Pacific/Honolulu", "PYTHONHASHSEED": "7"},
        preexec_fn=lambda: (
            hasattr(os, "sched_setaffinity")
            and os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        ),
        check=True,
    )
    assert contents(tmp_path / "other") == contents(made / "out")


def test_a_report_is_dated_today_unless_told_otherwise(monkeypatch):
    monkeypatch.delenv("SOURCE_DATE_EPOCH")
    before = datetime.date.today()
    assert before <= reporter.analyze(one_setting([1])).report.date <= datetime.date.today()


@pytest.mark.parametrize(("stored", "formats"), [("report.pdf", "all"), ("report.json", "json,md")])
def test_a_stored_report_builds_the_same_files_again(made, tmp_path, stored, formats):
    written = reporter.build(made / "out" / stored, tmp_path, formats=formats)
    first = contents(made / "out")
    assert contents(tmp_path) == {path.name: first[path.name] for path in written.paths.values()}


def test_a_stored_report_takes_a_new_edition_focus_and_criteria(tmp_path):
    stored = reporter.build(sweep(), tmp_path, formats="json", title="Kept").paths["json"]
    rule = {"metric": "mean_scaled_error", "max": 0.05}
    written = reporter.build(
        stored,
        tmp_path / "again",
        audience="review",
        formats="html,json",
        focus={"epsilon": 1},
        criteria=[rule],
    )
    assert written.verdict == "fail"
    assert "Kept" in text_of(written.paths["html"])
    report = reporter.analyze(written.paths["json"]).report
    assert report.settings[report.focus].epsilon == 1


def test_a_report_is_recognised_under_another_name_with_its_keys_reordered(made, tmp_path):
    stored = json.loads((made / "out/report.json").read_bytes())
    (tmp_path / "kept.json").write_text(json.dumps(dict(reversed(stored.items()))))
    assert reporter.analyze(tmp_path / "kept.json").table.dropped_share.tolist() == [38 / 96]


def test_provenance_names_each_input_without_its_folders(made):
    inputs = json.loads((made / "out/report.json").read_bytes())["inputs"]
    assert {(source["name"], source["sha256"], source["rows"]) for source in inputs} == {
        (
            name,
            hashlib.sha256((made / name).read_bytes()).hexdigest(),
            len(pd.read_csv(made / name)),
        )
        for name in (RELEASE, TRUTH)
    }


@pytest.mark.parametrize(
    "arguments",
    [["out/report.pdf", RELEASE, TRUTH], ["out/report.json", RELEASE, "--truth", TRUTH]],
)
def test_verify_accepts_the_same_inputs(made, arguments):
    done = call("verify", *arguments, cwd=made)
    assert done.returncode == 0, done.stdout


def test_verify_finds_a_changed_input(made, tmp_path):
    frame = pd.read_csv(made / RELEASE)
    frame.drop(index=0).to_csv(tmp_path / RELEASE, index=False)
    paths = made / "out/report.json", tmp_path / RELEASE, made / TRUTH
    result = verification(*paths)
    assert [source.name for source in result.missing_inputs] == [RELEASE]
    assert "mean_abs_error" in [difference.field for difference in result.differences]
    done = call("verify", *paths)
    assert done.returncode == 1
    assert RELEASE in done.stdout and "mean_abs_error" in done.stdout

    (tmp_path / RELEASE).write_bytes((made / RELEASE).read_bytes() + b"\n")
    view = verification_view(verification(*paths), has_previous=False)
    assert view.outcome == "inputs_differ"
    assert call("verify", *paths).returncode == 1


@pytest.mark.parametrize(
    ("place", "key", "value"),
    [
        (("settings", 0), "dropped_share", 0.01),
        (("advice",), "basis", "met"),
        (("inputs", 0), "rows", 1),
    ],
)
def test_verify_finds_an_edited_figure(made, tmp_path, place, key, value):
    stored = part = json.loads((made / "out/report.json").read_bytes())
    for step in place:
        part = part[step]
    part[key] = value
    (tmp_path / "report.json").write_text(json.dumps(stored))
    result = verification(tmp_path / "report.json", made / RELEASE, made / TRUTH)
    [difference] = result.differences
    assert difference.field.endswith(key)
    assert (difference.recorded, result.matches) == (value, False)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text.replace('"format": 2', '"format": 3'), "format 3.*Upgrade"),
        (lambda text: text[:500], "not a whole report"),
        (lambda text: text.replace('"trials": 1', '"trials": "one"'), "settings.0.trials"),
    ],
)
def test_a_newer_or_damaged_report_gets_a_clear_error(made, tmp_path, edit, message):
    (tmp_path / "report.json").write_text(
        edit((made / "out/report.json").read_text("utf-8")), "utf-8"
    )
    with pytest.raises(reporter.InputError, match=message):
        reporter.analyze(tmp_path / "report.json")


def test_report_json_is_strict_and_follows_the_published_schema(made, tmp_path):
    assert json_schema() == SCHEMA, "run `make example`"
    frame = one_setting([0, 0]).drop(columns="epsilon")
    odd = reporter.build(
        frame, tmp_path, formats="json", epsilon=math.inf, focus={"epsilon": math.inf}
    ).paths["json"]
    for path in (odd, made / "out/report.json", EXAMPLE / "audit/report.json"):
        jsonschema.validate(json.loads(path.read_bytes(), parse_constant=pytest.fail), SCHEMA)
    assert reporter.analyze(odd).report.settings[0].no_privacy


@pytest.mark.parametrize("stored", [slow("audit/report.pdf"), "review/report.json"])
def test_the_committed_example_is_current(stored):
    done = call("verify", EXAMPLE / stored, SAMPLES / "adult_evaluation.csv.gz")
    assert done.returncode == 0, "run `make example`"


@pytest.mark.parametrize("edition", [slow("audit"), "review", "plain"])
def test_the_committed_example_has_the_current_wording(tmp_path, edition):
    written = reporter.build(
        EXAMPLE / "audit/report.json", tmp_path, audience=edition, formats="html"
    )
    assert text_of(written.paths["html"]) == text_of(EXAMPLE / edition / "report.html"), (
        "run `make example`"
    )


def test_the_example_agrees_with_pandas():
    frame = pd.read_csv(SAMPLES / "adult_evaluation.csv.gz")
    keys = ["algorithm", "dataset", "scale", "epsilon"]
    errors = frame.assign(error=(frame.noisy_answer - frame.true_answer).abs() / frame.scale)
    expected = errors.groupby([*keys, "trial"]).error.mean().groupby(keys).mean()
    found = pd.read_csv(EXAMPLE / "audit/errors.csv").set_index(keys).mean_scaled_error
    assert found.to_dict() == pytest.approx(expected.to_dict(), rel=1e-9)
