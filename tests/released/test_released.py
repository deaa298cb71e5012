"""What users wrote and stored with a release keeps working.

Each folder here was made by the release that it is named after, and is never made again.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import jinja2
import pandas as pd
import pytest
from pypdf import PdfReader

import reporter
from tests.makers import ROOT, answers, run, text_of

FIRST = Path(__file__).with_name("0.1.0")
EXAMPLE, GATE, TEMPLATES = FIRST / "example", FIRST / "gate", FIRST / "templates"
INPUT = EXAMPLE / "adult_evaluation.csv.gz"
STORED = [
    EXAMPLE / "report.json",
    EXAMPLE / "report.pdf",
    GATE / "report.json",
    FIRST / "with_previous.json",
]
EDITIONS = ("audit", "review", "plain")


def stored_json(path):
    is_pdf = path.suffix == ".pdf"
    return json.loads(
        PdfReader(path).attachments["report.json"][0] if is_pdf else path.read_bytes()
    )


@pytest.fixture(scope="module")
def example():
    return reporter.analyze(INPUT, config=EXAMPLE / "report.toml")


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_report_opens_whole_and_builds_every_edition(path, tmp_path):
    old = stored_json(path)
    for edition in EDITIONS:
        paths = reporter.build(path, tmp_path / edition, audience=edition).paths
        assert old["options"]["title"] in text_of(paths["html"])
        assert old["options"]["title"] in PdfReader(paths["pdf"]).pages[0].extract_text()
    new = stored_json(tmp_path / "audit/report.json")
    assert_kept(old["settings"], new["settings"])
    for name in ("inputs", "reading", "options", "look", "versions", "date", "previous"):
        assert_kept(old[name], new[name])


def assert_kept(old, new):
    if isinstance(old, dict):
        for key, value in old.items():
            assert_kept(value, new[key])
    elif isinstance(old, list):
        for one, other in zip(old, new, strict=True):
            assert_kept(one, other)
    else:
        assert old == new


@pytest.mark.parametrize("name", ["report.json", "report.pdf"])
def test_a_stored_report_serves_as_the_previous_one(example, name, tmp_path):
    paths = reporter.write(example, tmp_path, formats="json", previous=EXAMPLE / name).paths
    changes = stored_json(paths["json"])["previous"]["changes"]
    assert [(one["direction"], one["ratio"]) for one in changes] == [("within_chance", 1)] * 72


@pytest.mark.parametrize("name", ["report.json", "report.pdf"])
def test_the_example_verifies(name):
    done = run("verify", EXAMPLE / name, INPUT)
    assert done.returncode == 0, done.stdout
    corrected, outcome, *others = done.stdout.splitlines()
    assert "Not compared: the wording of its warnings" in " ".join(others)
    assert corrected.startswith("Computed by an earlier release, reporter 0.1.0")
    assert [name in corrected for name in ("dependable_from", "warnings", "rmse")] == [1, 1, 0]
    assert outcome.startswith("Verified")


def test_a_pass_that_today_would_be_stopped_verifies_as_that_of_an_earlier_release():
    done = run("verify", GATE / "report.json", GATE / "answers.csv")
    assert done.returncode == 0, done.stdout
    assert "review" in done.stdout.splitlines()[0] and "focus" in done.stdout.splitlines()[0]
    today = reporter.analyze(GATE / "answers.csv", config=GATE / "report.toml").report
    assert today.review.verdict == "inconclusive"


def test_a_report_that_is_built_again_in_todays_format_verifies(tmp_path):
    again = reporter.build(GATE / "report.json", tmp_path, formats="json").paths["json"]
    done = run("verify", again, GATE / "answers.csv")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("place", "key", "value"),
    [
        (("settings", 0), "mean_abs_error", 1.5),
        (("settings", 0), "dependable_from", 1.5),
        (("review",), "verdict", "fail"),
        (("warnings", 0), "settings", 1),
        ((), "focus", 0),
    ],
)
def test_an_edited_report_of_an_earlier_release_does_not_verify(tmp_path, place, key, value):
    stored = part = stored_json(EXAMPLE / "report.json")
    for step in place:
        part = part[step]
    part[key] = value
    (tmp_path / "report.json").write_text(json.dumps(stored))
    done = run("verify", tmp_path / "report.json", INPUT)
    assert done.returncode == 1
    assert f"{key} is {value} in the report" in done.stdout


def test_a_stored_report_without_steps_says_what_it_lacks(tmp_path):
    text = text_of(reporter.build(EXAMPLE / "report.json", tmp_path, formats="html").paths["html"])
    assert "building it again from its inputs would tell more" in text
    assert "95 in 100" not in text and "Published counts of" not in text


def test_errors_csv_keeps_its_figures_and_gains_columns_only_at_its_end(example, tmp_path):
    now = reporter.write(example, tmp_path, formats="csv").paths["csv"]
    old, new = pd.read_csv(EXAMPLE / "errors.csv"), pd.read_csv(now)
    assert list(new)[: len(old.columns)] == list(old)
    kept = old.columns.drop("dependable_from")  # whose definition was corrected
    pd.testing.assert_frame_equal(new[kept], old[kept], rtol=1e-12, atol=0)


def test_a_program_written_against_the_api_runs(tmp_path):
    command = [sys.executable, FIRST / "program.py", EXAMPLE]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "done\n", done.stderr


def test_a_folder_of_own_templates_takes_effect(example, tmp_path):
    def write(edition):
        own = FIRST / "own_templates"
        return reporter.write(example, tmp_path, audience=edition, formats="html,md", templates=own)

    audit = write("audit").paths["html"]
    assert "h1 { color: #005a70 }" in audit.read_text("utf-8")
    assert "Ask the office about 100,000 records, 0.0014 and 10%." in text_of(audit)
    assert text_of(audit).count("Office terms") == 2  # in the contents too
    assert "The office allows moderate error." in text_of(audit)
    assert "The office checked 72 settings for the review." in text_of(
        write("review").paths["html"]
    )
    assert "Issued by the office on" in write("plain").paths["md"].read_text("utf-8")


def macros_in(path):
    syntax = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.i18n"])
    found = syntax.parse(path.read_text("utf-8")).find_all(jinja2.nodes.Macro)
    return {macro.name: [argument.name for argument in macro.args] for macro in found}


RELEASED_TEMPLATES = jinja2.FileSystemLoader(TEMPLATES).list_templates()


@pytest.mark.parametrize("name", RELEASED_TEMPLATES)
def test_every_path_and_macro_remains_with_its_arguments(name):
    now = macros_in(ROOT / "templates" / name)
    if name.startswith("words/") or name == "parts.html":
        for macro, arguments in macros_in(TEMPLATES / name).items():
            assert now[macro][: len(arguments)] == arguments


@pytest.fixture(scope="module")
def troubled():
    """One seed for all trials, a misplaced row, and groups dropped and invented."""
    true = [0, 0, 4, 5, *range(20, 4000, 20)]
    noisy = [3, 2, None, None, 9000, *(count + count % 3 - 1 for count in true[5:])]
    rule = {"metric": "mean_scaled_error", "max": 0.5}
    return reporter.analyze(answers(true, *[noisy] * 5), criteria=[rule])


@pytest.mark.parametrize(
    "copied",
    ["", "editions", "sections", "words", "parts.html", "sections/contents.html", "layout.html"],
)
def test_copies_of_the_released_templates_mix_with_the_built_in_ones(
    example, troubled, copied, tmp_path
):
    """Users start from a copy of a built-in template, with all that it relied on."""
    for name in RELEASED_TEMPLATES:
        if name.startswith(copied):
            (tmp_path / "own" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(TEMPLATES / name, tmp_path / "own" / name)

    def text(analysis, edition, **options):
        own = {"templates": tmp_path / "own", "formats": "html,md", "audience": edition}
        return text_of(reporter.write(analysis, tmp_path, **own, **options).paths["html"])

    audit = text(example, "audit", previous=EXAMPLE / "report.json")
    assert audit.count("Tree has the lowest error overall") >= 2
    assert audit.count("Glossary") == 2
    assert [f"Figure {number}." in audit for number in (1, 2, 3)] == [True] * 3
    assert "Sign-off" in text(example, "review")
    for edition in EDITIONS:
        assert "dependable" in text(troubled, edition).lower()
