"""`verify` holds the wording, the pages and the attachments to account, and says what it read."""

import json

import pytest
from pypdf import PdfReader, PdfWriter

import reporter
from tests.makers import answers, run, saved

TRUE = [20, 200, 2000] * 4


def release(error):
    return answers(TRUE, [t + error for t in TRUE], [t - error for t in TRUE])


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    for name, error in (("true", 90), ("flattering", 1)):
        reporter.build(
            saved(release(error), folder / f"{name}.csv"), folder / name, audience="review"
        )
    return folder


def forged(path, pages_of, attachments):
    writer = PdfWriter()
    for page in PdfReader(pages_of).pages:
        writer.add_page(page)
    for name, source in attachments:
        writer.add_attachment(name, source.read_bytes())
    writer.write(path)
    return path


def own(made):
    return [(name, made / "true" / name) for name in ("report.json", "errors.csv")]


def test_it_says_what_it_compared(made):
    of_pdf, of_json = (
        run("verify", made / "true" / name, made / "true.csv")
        for name in ("report.pdf", "report.json")
    )
    assert (of_pdf.returncode, of_json.returncode) == (0, 0)
    assert "pages is what this release would print" in of_pdf.stdout
    assert "warnings; the attached errors.csv; the text of the pages.\n" in of_pdf.stdout
    assert "warnings.\nNot compared: the PDF and the other files" in of_json.stdout


@pytest.mark.parametrize("fault", ["replaced", "missing", "doubled", "foreign"])
def test_other_attachments_do_not_verify(made, tmp_path, fault):
    report, table = own(made)
    other = made / "flattering" / "errors.csv"
    attachments = {
        "replaced": [report, ("errors.csv", other)],
        "missing": [report],
        "doubled": [report, table, ("errors.csv", other)],
        "foreign": [report, table, ("more_errors.csv", other)],
    }[fault]
    pdf = forged(tmp_path / "report.pdf", made / "true/report.pdf", attachments)
    done = run("verify", pdf, made / "true.csv")
    assert done.returncode == 1
    assert "errors.csv is changed, missing or not the report’s own" in done.stdout
    assert "pages is what this release would print" in done.stdout


def test_other_pages_do_not_verify(made, tmp_path):
    pdf = forged(tmp_path / "report.pdf", made / "flattering/report.pdf", own(made))
    done = run("verify", pdf, made / "true.csv")
    assert done.returncode == 1
    assert "not what this release would print, from page 1 on" in done.stdout
    assert "The attachment" not in done.stdout


@pytest.mark.parametrize(
    ("templates", "code", "said"),
    [
        ([], 1, "text is All is well in the report"),
        (["layout.html"], 1, "text is All is well in the report"),
        (["words/warnings.txt"], 0, "Not compared: the wording of its warnings"),
    ],
)
def test_reworded_warnings_are_found_unless_the_words_are_the_users(
    made, tmp_path, templates, code, said
):
    stored = json.loads((made / "true/report.json").read_bytes())
    true_words, stored["warnings"][0]["text"] = stored["warnings"][0]["text"], "All is well"
    stored["look"]["templates"] = templates
    (tmp_path / "report.json").write_text(json.dumps(stored))
    done = run("verify", tmp_path / "report.json", made / "true.csv")
    assert done.returncode == code
    assert said in done.stdout and true_words[:40] in done.stdout


@pytest.mark.parametrize(
    ("place", "key", "value", "message"),
    [
        ((), "focus", 99, "focus is 99, but must be the place of a setting, 0 to 0"),
        ((), "focus", -1, "focus is -1"),
        (("settings", 0), "scale", 0, "settings.0.scale is 0, but must be above 0"),
        (("settings", 0), "mean_abs_error", -1, "0 or more"),
        (("settings", 0), "rmse", float("nan"), "must be a number"),
        (("settings", 0), "dropped_share", 2, "1 or less"),
        (("settings", 0), "bias", None, "lacks figures that come from the same answers"),
        (("settings", 0), "trusted_from", 1e9, "trusted"),
        (("settings", 0), "published_steps", [], "its guide does not hold the answers"),
    ],
)
def test_an_impossible_report_is_bad_input(made, tmp_path, place, key, value, message):
    stored = part = json.loads((made / "true/report.json").read_bytes())
    for step in place:
        part = part[step]
    part[key] = value
    (tmp_path / "report.json").write_text(json.dumps(stored))
    with pytest.raises(reporter.InputError, match=message):
        reporter.build(tmp_path / "report.json", tmp_path / "out")
    assert run("verify", tmp_path / "report.json", made / "true.csv").returncode == 2
