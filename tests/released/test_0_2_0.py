"""What users wrote and stored with release 0.2.0 keeps working.

`single` is the report of one table, and `whole` that of a release of several.
"""

import json

import pandas as pd
import pytest
from pypdf import PdfReader

import reporter
from tests.makers import call, text_of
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

KEPT = RELEASED / "0.2.0"
SINGLE = KEPT / "single"
WHOLE = KEPT / "whole"
OWN_TEMPLATES = KEPT / "own_templates"
STORED = [
    SINGLE / "report.json",
    SINGLE / "report.pdf",
    WHOLE / "report.json",
    WHOLE / "report.pdf",
]
VERDICTS = {SINGLE: "fail", WHOLE: "pass"}
INPUTS = {SINGLE: [SINGLE / "released.csv"], WHOLE: []}
# That release added the county's residents to the wards', and so counted each of them twice.
BY_RECORDS = ("scale", "mean_scaled_error", "max_scaled_error", "standard_error", "level")
CORRECTED = {SINGLE: (*BY_RECORDS, "interval_low", "interval_high"), WHOLE: ()}

each_stored_file = pytest.mark.parametrize("path", STORED, ids=short_name)
each_report = pytest.mark.parametrize("folder", [SINGLE, WHOLE], ids=["single", "whole"])


@pytest.fixture(scope="module")
def fresh():
    """Today's analysis of each folder's inputs, under its configuration."""
    return {
        folder: reporter.analyze(inputs, config=folder / "report.toml")
        for folder, inputs in INPUTS.items()
    }


def verify(path, folder):
    return call("verify", path, *INPUTS[folder], "--config", folder / "report.toml")


def html_text(folder, out, **options):
    written = reporter.build(folder / "report.json", out, formats="html,md", **options)
    return text_of(written.paths["html"])


@each_stored_file
def test_a_stored_report_opens_whole(path, tmp_path):
    written = reporter.build(path, tmp_path, formats="json")
    old, new = stored_json(path), stored_json(written.paths["json"])
    assert written.verdict == VERDICTS[path.parent]
    for name in ("settings", "review", "rankings", "focus", "previous"):
        assert_kept(old[name], new[name])
    for name in ("inputs", "reading", "options", "look", "versions", "date"):
        assert_kept(old[name], new[name])


@each_report
@pytest.mark.parametrize("edition", EDITIONS)
def test_a_stored_report_builds_every_edition(folder, edition, tmp_path):
    title = stored_json(folder / "report.json")["options"]["title"]
    assert title in html_text(folder, tmp_path, audience=edition)


@pytest.mark.slow
def test_a_stored_pdf_builds_a_pdf_that_carries_the_same_figures(tmp_path):
    pdf = reporter.build(WHOLE / "report.pdf", tmp_path, audience="review", formats="pdf")
    assert "Health tables of the valley" in PdfReader(pdf.paths["pdf"]).pages[0].extract_text()
    old, new = stored_json(WHOLE / "report.pdf"), stored_json(pdf.paths["pdf"])
    assert_kept(old["settings"], new["settings"])


@each_report
def test_a_configuration_gives_the_same_options_figures_and_verdicts(fresh, folder, tmp_path):
    written = reporter.write(fresh[folder], tmp_path, formats="json,csv")
    old, new = stored_json(folder / "report.json"), stored_json(written.paths["json"])
    assert_kept(old["options"], new["options"])
    assert_columns_kept(folder / "errors.csv", written.paths["csv"], CORRECTED[folder])
    old_verdicts = [criterion["verdict"] for criterion in old["review"]["criteria"]]
    assert [criterion["verdict"] for criterion in new["review"]["criteria"]] == old_verdicts


@each_stored_file
def test_a_stored_report_serves_as_the_previous_one(fresh, path, tmp_path):
    written = reporter.write(fresh[path.parent], tmp_path, formats="json", previous=path)
    previous = stored_json(written.paths["json"])["previous"]
    ratios = [change["ratio"] for change in previous["changes"]]
    assert ratios == [1] * len(stored_json(path)["settings"])
    assert previous["only_now"] == previous["only_before"] == []


def test_the_change_since_an_earlier_report_is_found_again(tmp_path):
    previous = SINGLE / "previous.json"
    written = reporter.build(SINGLE / "report.json", tmp_path, formats="json", previous=previous)
    old, new = stored_json(SINGLE / "report.json"), stored_json(written.paths["json"])
    assert_kept(old["previous"], new["previous"])


@each_stored_file
def test_a_stored_report_verifies(path):
    """`verify` compares the wording too if the version is its own, so new wording needs another."""
    done = verify(path, path.parent)
    assert done.returncode == 0, done.stdout + done.stderr


@each_report
def test_an_edited_figure_does_not_verify(folder, tmp_path):
    edited = stored_json(folder / "report.json")
    edited["settings"][-1]["mean_abs_error"] = 123.5
    (tmp_path / "report.json").write_text(json.dumps(edited))
    done = verify(tmp_path / "report.json", folder)
    assert done.returncode == 1
    assert "mean_abs_error" in done.stdout


@each_stored_file
def test_a_stored_report_annotates_its_release_as_it_did(path, tmp_path):
    out = tmp_path / "annotated.csv"
    if path.parent == SINGLE:
        reporter.annotate(SINGLE / "released.csv", path, out)
    else:
        reporter.annotate(WHOLE / "released/care.csv", path, out, table="Hospital care")
    # A corrected result: margins were finer than the brief may disclose, and are now the brief's.
    # Nor does the brief rate a size of under ten groups.
    old, new = (pd.read_csv(file) for file in (path.with_name("annotated.csv"), out))
    margins = [name for name in old if name.startswith("margin")]
    uses = [name for name in old if name.startswith("use")]
    assert_columns_kept(path.with_name("annotated.csv"), out, corrected=margins + uses)
    assert ((new[uses].fillna("") == old[uses].fillna("")) | (new[uses] == "too_few")).all(
        axis=None
    )
    assert new["margin"].notna().any()
    assert not (new[margins] < old[margins]).any(axis=None)


def test_a_program_written_against_the_api_runs(tmp_path, capsys):
    run_program(KEPT / "program.py", KEPT, tmp_path)
    assert capsys.readouterr().out == "done\n"


def test_a_users_section_sees_what_it_saw(tmp_path):
    text = html_text(SINGLE, tmp_path, audience="review", templates=OWN_TEMPLATES)
    expected = [
        "Notes on Residents by county and ward",
        "The office counts residents & nothing else.",
        "guards=False same=True audience=review",
        "The office read 2 parts of 56,314 residents, to within 10%.",
        "The office works out 3.0, 1,200, 0.0013 and moderate.",
        "The office allows slight error.",
        "Office part county 12 groups Office part ward 48 groups",
        "The office's words are about each ward.",
        "The office's section is about each ward.",
    ]
    assert [phrase for phrase in expected if phrase not in text] == []
    assert "h1 { color: #70005a }" in (tmp_path / "report.html").read_text("utf-8")
    assert "Issued by the Census office." in (tmp_path / "summary.md").read_text("utf-8")


def test_a_users_template_for_the_terminal_takes_effect(tmp_path):
    config = tmp_path / "report.toml"
    config.write_text(f"templates = {json.dumps(str(OWN_TEMPLATES))}\n")
    done = call("check", SINGLE / "report.json", "--config", config)
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "pass: A typical count is close",
        "pass: No ward of 100 or more is left out",
        "fail: Every published count is within 1",
        "pass: Counts of 1,000 and up are off by at most 5%",
    ]


@pytest.mark.parametrize(
    ("folder", "copied"),
    [(SINGLE, ""), (WHOLE, ""), (SINGLE, "words"), (WHOLE, "sections"), (SINGLE, "editions")],
    ids=["single-all", "whole-all", "words", "sections", "editions"],
)
@pytest.mark.slow
def test_copies_of_the_released_templates_mix_with_the_built_in_ones(folder, copied, tmp_path):
    templates = copy_templates(KEPT / "templates", copied, tmp_path / "templates")
    stored = stored_json(folder / "report.json")
    for edition in EDITIONS:
        text = html_text(folder, tmp_path / edition, audience=edition, templates=templates)
        assert stored["options"]["title"] in text
        if edition != "plain":
            assert stored["review"]["criteria"][0]["name"] in text


@each_report
def test_a_catalogue_of_a_language_that_is_not_built_in_translates_the_brief(folder, tmp_path):
    text = html_text(folder, tmp_path, audience="plain", language=KEPT / "catalogues/pt.po")
    assert 'lang="pt"' in (tmp_path / "report.html").read_text("utf-8")
    assert "Dêpêndablê" in text


def test_a_catalogue_overrides_the_built_in_one_and_translates_a_users_template(tmp_path):
    language = KEPT / "catalogues/es.po"
    text = html_text(SINGLE, tmp_path, audience="plain", language=language, templates=OWN_TEMPLATES)
    assert "De toda confianza" in text
    assert "Pregunte en la oficina La oficina revisó 2 partes." in text
    assert "guards=True same=False language=es" in text
