"""`verify` holds the wording, the pages and the attachments to account, and says what it read."""

import json

import pytest
from pypdf import PdfReader, PdfWriter

import reporter
from reporter.narrative.verification import verification_view
from tests.makers import answers, call, saved, verification

pytestmark = pytest.mark.slow

TRUE = [20, 200, 2000] * 4


def release(error):
    """Two trials, in which every count is too high and then too low by `error`."""
    return answers(TRUE, [t + error for t in TRUE], [t - error for t in TRUE])


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A folder with two inputs and their reports: `true`, and the more accurate `flattering`."""
    folder = tmp_path_factory.mktemp("made")
    for name, error in (("true", 90), ("flattering", 1)):
        source = saved(release(error), folder / f"{name}.csv")
        reporter.build(source, folder / name, audience="review", formats="pdf,json,csv")
    return folder


def forged(path, pages_of, attachments):
    """A PDF put together from the pages of another and these attachments."""
    writer = PdfWriter()
    for page in PdfReader(pages_of).pages:
        writer.add_page(page)
    for name, source in attachments:
        writer.add_attachment(name, source.read_bytes())
    writer.write(path)
    return path


def attachments_of(folder):
    return [(name, folder / name) for name in ("report.json", "errors.csv")]


@pytest.mark.parametrize(
    ("name", "of_the_pdf"), [("report.pdf", ("attachments", "pages")), ("report.json", ())]
)
def test_it_says_what_it_compared(made, name, of_the_pdf):
    result = verification(made / "true" / name, made / "true.csv")
    view = verification_view(result, has_previous=False)
    assert view.outcome == "verified"
    assert view.compared == ("hashes", "figures", "wording", *of_the_pdf)
    assert view.not_compared == ("files",)


def test_a_replaced_attachment_does_not_verify_though_the_pages_do(made, tmp_path):
    report, _ = attachments_of(made / "true")
    _, other_table = attachments_of(made / "flattering")
    pdf = forged(tmp_path / "report.pdf", made / "true/report.pdf", [report, other_table])
    result = verification(pdf, made / "true.csv")
    assert (result.proofs.pages, result.proofs.wrong_attachments) == ("same", ("errors.csv",))
    assert not result.matches


@pytest.mark.parametrize(
    ("fault", "wrong"),
    [("missing", "errors.csv"), ("doubled", "errors.csv"), ("foreign", "more_errors.csv")],
)
def test_other_attachments_do_not_verify(made, tmp_path, fault, wrong):
    # Pages from the user's templates are not laid out again, which leaves only the attachments.
    stored = json.loads((made / "true/report.json").read_bytes())
    stored["look"]["templates"] = ["layout.html"]
    (tmp_path / "report.json").write_text(json.dumps(stored))
    report = "report.json", tmp_path / "report.json"
    table = "errors.csv", made / "true/errors.csv"
    other = made / "flattering/errors.csv"
    attachments = {
        "missing": [report],
        "doubled": [report, table, ("errors.csv", other)],
        "foreign": [report, table, ("more_errors.csv", other)],
    }[fault]
    pdf = forged(tmp_path / "report.pdf", made / "true/report.pdf", attachments)
    assert verification(pdf, made / "true.csv").proofs.wrong_attachments == (wrong,)
    done = call("verify", pdf, made / "true.csv")
    assert done.returncode == 1
    assert wrong in done.stdout.splitlines()[0]


def test_other_pages_do_not_verify(made, tmp_path):
    attachments = attachments_of(made / "true")
    pdf = forged(tmp_path / "report.pdf", made / "flattering/report.pdf", attachments)
    result = verification(pdf, made / "true.csv")
    assert (result.proofs.pages, result.proofs.page) == ("differ", 1)
    assert (result.proofs.wrong_attachments, result.matches) == ((), False)


@pytest.mark.parametrize(
    ("templates", "compared"),
    [([], True), (["layout.html"], True), (["words/warnings.txt"], False)],
)
def test_reworded_warnings_are_found_unless_the_words_are_the_users(
    made, tmp_path, templates, compared
):
    stored = json.loads((made / "true/report.json").read_bytes())
    true_words, stored["warnings"][0]["text"] = stored["warnings"][0]["text"], "All is well"
    stored["look"]["templates"] = templates
    (tmp_path / "report.json").write_text(json.dumps(stored))
    paths = tmp_path / "report.json", made / "true.csv"
    assert verification(*paths).compares_wording == compared
    done = call("verify", *paths)
    assert done.returncode == (1 if compared else 0)
    assert ("All is well" in done.stdout) == compared
    assert true_words[:40] in done.stdout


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
    assert call("verify", tmp_path / "report.json", made / "true.csv").returncode == 2
