"""What users wrote and stored with release 0.1.0 keeps working."""

import json

import pytest
from pypdf import PdfReader

import reporter
from tests.makers import answers, call, text_of
from tests.released.stored import (
    EDITIONS,
    RELEASED,
    assert_columns_kept,
    assert_kept,
    copy_templates,
    run_program,
    short_name,
    stored_json,
)

FIRST = RELEASED / "0.1.0"
EXAMPLE, GATE, TEMPLATES = FIRST / "example", FIRST / "gate", FIRST / "templates"
INPUT = EXAMPLE / "adult_evaluation.csv.gz"
STORED = [
    EXAMPLE / "report.json",
    EXAMPLE / "report.pdf",
    GATE / "report.json",
    FIRST / "with_previous.json",
]


@pytest.fixture(scope="module")
def example():
    return reporter.analyze(INPUT, config=EXAMPLE / "report.toml")


@pytest.mark.parametrize("path", STORED, ids=short_name)
def test_a_stored_report_opens_whole(path, tmp_path):
    old = stored_json(path)
    new = stored_json(reporter.build(path, tmp_path, formats="json").paths["json"])
    for name in (
        "settings",
        "inputs",
        "reading",
        "options",
        "look",
        "versions",
        "date",
        "previous",
    ):
        assert_kept(old[name], new[name])


@pytest.mark.parametrize(
    "path", [GATE / "report.json", FIRST / "with_previous.json"], ids=short_name
)
@pytest.mark.parametrize("edition", EDITIONS)
def test_a_stored_report_builds_every_edition(path, edition, tmp_path):
    html = reporter.build(path, tmp_path, audience=edition, formats="html,md").paths["html"]
    assert stored_json(path)["options"]["title"] in text_of(html)


@pytest.mark.slow
def test_a_stored_pdf_builds_a_pdf(tmp_path):
    stored = EXAMPLE / "report.pdf"
    pdf = reporter.build(stored, tmp_path, audience="review", formats="pdf").paths["pdf"]
    assert stored_json(stored)["options"]["title"] in PdfReader(pdf).pages[0].extract_text()


@pytest.mark.parametrize("name", ["report.json", "report.pdf"])
def test_a_stored_report_serves_as_the_previous_one(example, name, tmp_path):
    paths = reporter.write(example, tmp_path, formats="json", previous=EXAMPLE / name).paths
    changes = stored_json(paths["json"])["previous"]["changes"]
    assert [(change["direction"], change["ratio"]) for change in changes] == [
        ("within_chance", 1)
    ] * 72


@pytest.mark.parametrize("name", ["report.json", "report.pdf"])
def test_the_example_verifies(name):
    done = call("verify", EXAMPLE / name, INPUT)
    assert done.returncode == 0, done.stdout
    corrected, outcome, *others = done.stdout.splitlines()
    assert "Not compared: the wording of its warnings" in " ".join(others)
    assert corrected.startswith("Computed by an earlier release, reporter 0.1.0")
    assert [name in corrected for name in ("dependable_from", "warnings", "rmse")] == [1, 1, 0]
    assert outcome.startswith("Verified")


def test_a_pass_that_today_would_be_stopped_verifies_as_that_of_an_earlier_release():
    done = call("verify", GATE / "report.json", GATE / "answers.csv")
    assert done.returncode == 0, done.stdout
    assert "review" in done.stdout.splitlines()[0] and "focus" in done.stdout.splitlines()[0]
    today = reporter.analyze(GATE / "answers.csv", config=GATE / "report.toml").report
    assert today.review.verdict == "inconclusive"


def test_a_report_that_is_built_again_in_todays_format_verifies(tmp_path):
    again = reporter.build(GATE / "report.json", tmp_path, formats="json").paths["json"]
    done = call("verify", again, GATE / "answers.csv")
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
    done = call("verify", tmp_path / "report.json", INPUT)
    assert done.returncode == 1
    assert f"{key} is {value} in the report" in done.stdout


def test_a_stored_report_without_steps_says_what_it_lacks(tmp_path):
    text = text_of(reporter.build(EXAMPLE / "report.json", tmp_path, formats="html").paths["html"])
    assert "building it again from its inputs would tell more" in text
    assert "95 in 100" not in text and "Published counts of" not in text


def test_errors_csv_keeps_its_figures_and_gains_columns_only_at_its_end(example, tmp_path):
    today = reporter.write(example, tmp_path, formats="csv").paths["csv"]
    assert_columns_kept(EXAMPLE / "errors.csv", today, corrected=["dependable_from"])


def test_a_program_written_against_the_api_runs(tmp_path, capsys):
    run_program(FIRST / "program.py", EXAMPLE, tmp_path)
    assert capsys.readouterr().out == "done\n"


@pytest.mark.slow
def test_a_folder_of_own_templates_takes_effect(example, tmp_path):
    def write(edition):
        options = {"formats": "html,md", "templates": FIRST / "own_templates"}
        return reporter.write(example, tmp_path, audience=edition, **options)

    audit = write("audit").paths["html"]
    assert "h1 { color: #005a70 }" in audit.read_text("utf-8")
    assert "Ask the office about 100,000 records, 0.0014 and 10%." in text_of(audit)
    assert text_of(audit).count("Office terms") == 3  # in the menu and the contents too
    assert "The office allows moderate error." in text_of(audit)
    assert "The office checked 72 settings for the review." in text_of(
        write("review").paths["html"]
    )
    assert "Issued by the office on" in write("plain").paths["md"].read_text("utf-8")


@pytest.fixture(scope="module")
def troubled():
    """One seed for all trials, a misplaced row, and groups dropped and invented."""
    true = [0, 0, 4, 5, *range(20, 4000, 20)]
    noisy = [3, 2, None, None, 9000, *(count + count % 3 - 1 for count in true[5:])]
    rule = {"metric": "mean_scaled_error", "max": 0.5}
    return reporter.analyze(answers(true, *[noisy] * 5), criteria=[rule])


def copied_text(analysis, copied, folder, **options):
    """The HTML's text, with a user's copy of the templates whose names start with `copied`."""
    templates = copy_templates(TEMPLATES, copied, folder / "templates")
    written = reporter.write(analysis, folder, formats="html,md", templates=templates, **options)
    return text_of(written.paths["html"])


@pytest.mark.parametrize("copied", ["", "sections", "words"])
@pytest.mark.slow
def test_copies_of_the_released_templates_word_a_benchmark(example, copied, tmp_path):
    audit = copied_text(example, copied, tmp_path, previous=EXAMPLE / "report.json")
    assert "Tree" in audit
    assert [f"Figure {number}." in audit for number in (1, 2, 3)] == [True] * 3
    assert example.config.title in copied_text(example, copied, tmp_path, audience="review")


@pytest.mark.parametrize(
    "copied",
    ["", "editions", "sections", "words", "parts.html", "sections/contents.html", "layout.html"],
)
@pytest.mark.slow
def test_copies_of_the_released_templates_mix_with_the_built_in_ones(troubled, copied, tmp_path):
    """Users start from a copy of a built-in template, with all that it relied on."""
    texts = {name: copied_text(troubled, copied, tmp_path, audience=name) for name in EDITIONS}
    has_their_brief = copied in ("", "sections")
    assert ("Dependable" if has_their_brief else "Can you use it?") in texts.pop("plain")
    assert all("dependable" in text.lower() for text in texts.values())
    has_menu = copied not in ("", "editions", "layout.html")
    assert texts["audit"].count("Glossary") == (3 if has_menu else 2)  # in the contents too
