"""The plain brief in other languages: on two pages at most, and in English where it must be."""

import itertools
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import docx
import pytest
from pypdf import PdfReader

import reporter
from reporter.errors import InputError
from reporter.language.catalogue import (
    BLANK_CATALOGUE,
    CATALOGUES,
    built_in,
    load_language,
    read_catalogue,
)
from reporter.language.grammar import label, listed
from reporter.language.numbers import is_singular, number
from reporter.language.spoken import ngettext, speaking
from scripts.update_catalogues import needed
from tests.makers import ROOT, SAMPLES, one_setting, text_of
from tests.pdf import pdf_pages

LANGUAGES = built_in()
ENGLISH_WORDS = re.compile(r"\b(the|of|and|are|is|counts?|people|others)\b")


@pytest.fixture(scope="module")
def analysis():
    return reporter.analyze(one_setting([2.5, 2.5], 20_000), date="2026-03-05")


@pytest.fixture
def brief(analysis, tmp_path):
    """Writes the brief in a language, and returns its Markdown."""

    def write(language, out="out", **options):
        options = {"audience": "plain", "formats": "md", "language": language} | options
        return reporter.write(analysis, tmp_path / out, **options).paths["md"].read_text("utf-8")

    return write


@pytest.fixture(scope="module")
def messages():
    """The messages that the brief's templates need."""
    return needed()


def keys_of(catalogue):
    """The context and the English of each message."""
    return {(message.context, message.id) for message in catalogue if message.id}


def users_catalogue(folder, language, entries=""):
    """Writes a .po file with these entries, and returns its path."""
    path = folder / "users.po"
    path.write_text(f'msgid ""\nmsgstr "Language: {language}\\n"\n\n{entries}', "utf-8")
    return path


@pytest.mark.parametrize("path", [BLANK_CATALOGUE, *CATALOGUES.glob("*.po")], ids=lambda p: p.name)
def test_a_catalogue_has_the_messages_of_the_brief_and_no_others(messages, path):
    assert keys_of(read_catalogue(path)) == keys_of(messages), "Run `make catalogues`"


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_message_is_translated_with_its_placeholders(messages, language):
    done = load_language(language).translations  # loading checks the placeholders
    wanted = {(m.context, m.id[0] if m.pluralizable else m.id) for m in messages if m.id}
    assert wanted - done.keys() == set()


SAMPLE_INPUTS = {
    "evaluation": {
        "inputs": SAMPLES / "adult_evaluation.csv.gz",
        "config": SAMPLES / "report.toml",
    },
    "thresholded": {
        "inputs": SAMPLES / "thresholded_release.csv",
        "truth": SAMPLES / "thresholded_truth.csv",
        "scale": "sum",
    },
    "release": {"config": SAMPLES / "release" / "report.toml"},
}
LAYOUTS = list(itertools.product(SAMPLE_INPUTS, ["en", *LANGUAGES], ["A4", "Letter"]))


@cache
def sample_analysis(name):
    """The analysis of a sample, made once for all its layouts."""
    return reporter.analyze(**SAMPLE_INPUTS[name])


@pytest.mark.parametrize(("sample", "language", "paper"), LAYOUTS)
@pytest.mark.slow
def test_the_samples_fit_two_pages(sample, language, paper, tmp_path):
    options = {"audience": "plain", "formats": "pdf", "language": language, "paper": paper}
    written = reporter.write(sample_analysis(sample), tmp_path, **options)
    assert len(PdfReader(written.paths["pdf"]).pages) <= 2


def test_every_format_is_in_the_language_but_the_terminal_is_not(analysis, tmp_path):
    written = reporter.write(
        analysis, tmp_path, audience="plain", formats="all,docx", language="de"
    )
    paths, word = written.paths, docx.Document(written.paths["docx"])
    pdf = " ".join(pdf_pages(paths["pdf"]))
    in_word = " ".join(paragraph.text for paragraph in word.paragraphs)
    for text in (text_of(paths["html"]), pdf, paths["md"].read_text("utf-8"), in_word):
        assert "Genauigkeitsbericht" in text and "5. März 2026" in text
        assert "20.000 Personen" in text
        assert not ENGLISH_WORDS.search(text)
    assert "Seite 1 von" in pdf
    assert '<html lang="de">' in paths["html"].read_text("utf-8")
    assert PdfReader(paths["pdf"]).trailer["/Root"]["/Lang"] == "de"
    assert word.core_properties.language == "de"
    assert written.headline == "As a rule of thumb, use counts of 30 or more."


def test_numbers_lists_and_blanks():
    with speaking(load_language("fr")):
        assert (number(1.5), is_singular("1,5"), is_singular("2")) == ("1,5", True, False)
        assert (listed("abcd", 3), label(" ")) == ("a, b et 2 autres", "(vide)")
    with speaking(load_language("de")):
        assert is_singular("1") and not is_singular("1.000")
    assert (number(1.5), is_singular("1.5")) == ("1.5", False)


def test_the_users_own_words_stay(brief):
    text = brief("es", title="Town tables", unit="hogares")
    assert "Town tables" in text and "20.000 hogares" in text and "personas" not in text


def test_a_region_sets_the_formats(brief):
    assert "20,000 personas" in brief("es-MX")


def test_threads_keep_their_own_language(brief):
    languages = ["en", *LANGUAGES] * 3
    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(brief, languages, map(str, range(len(languages)))))
    assert texts == [brief(language) for language in languages]
    assert "20,000 people" in texts[0] and "20.000 Personen" in texts[1]


def test_one_file_adds_a_language(brief, tmp_path):
    text = (CATALOGUES / "es.po").read_text("utf-8").replace("Language: es", "Language: pt_BR")
    (tmp_path / "pt.po").write_text(text, "utf-8-sig")
    (tmp_path / "report.toml").write_text('language = "pt.po"')
    assert "5 de março de 2026" in brief(None, config=tmp_path / "report.toml")


def test_a_sentence_without_a_translation_is_english_and_is_named(analysis, brief, tmp_path):
    folder = tmp_path / "templates"
    (folder / "sections").mkdir(parents=True)
    (folder / "sections" / "plain_guide.html").write_text('<p>{{ _("Call us.") }}</p>')
    options = {"audience": "plain", "formats": "md", "language": "es", "templates": folder}
    written = reporter.write(analysis, tmp_path / "out", **options)
    assert "Call us." in written.paths["md"].read_text("utf-8")
    [notice] = written.notices
    assert "in English: “Call us.”." in notice
    catalogue = users_catalogue(folder, "es", 'msgid "Call us."\nmsgstr "Llámenos."')
    text = brief(catalogue, templates=folder)
    assert "Llámenos." in text and "Informe de precisión" in text


@pytest.mark.parametrize(
    ("language", "entries", "message"),
    [
        ("xx", "", "names no known language"),
        ("es", 'msgid "about %(people)s"\nmsgstr "unas %(gente)s"', "which the English has not"),
        ("es", 'msgid "about %(people)s"\nmsgstr "unas"', "lacks %"),
        ("es", 'msgid "all"\nmsgstr "100 %"', "a lone %"),
        ("es", "nonsense", "not a valid .po file"),
    ],
)
def test_a_faulty_catalogue_is_refused(brief, tmp_path, language, entries, message):
    with pytest.raises(InputError, match=message):
        brief(users_catalogue(tmp_path, language, entries))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("language", "audience", "remedy"),
    [
        ("es", "audit", "--language en"),
        ("es", "review", "--audience plain"),
        ("pt", "plain", "Choose from en, de, es, fr"),
        ("Spanish!", "plain", "brief.pot"),
        ("absent.po", "plain", "Check the path"),
    ],
)
def test_what_is_not_covered_is_refused(brief, tmp_path, language, audience, remedy):
    with pytest.raises(InputError, match=remedy):
        brief(language, audience=audience)
    assert not (tmp_path / "out").exists()


def test_a_language_does_not_touch_the_analysis():
    assert "dependable" in repr(reporter.analyze(one_setting([2.5, 2.5]), language="es"))


RELEASED = ROOT / "tests/released/0.2.0"


def test_a_catalogue_of_an_earlier_release_builds_and_names_what_it_lacks(analysis, tmp_path):
    options = {"audience": "plain", "formats": "md", "language": RELEASED / "catalogues/pt.po"}
    written = reporter.write(analysis, tmp_path, **options)
    assert "Working with the figures" in written.paths["md"].read_text("utf-8")
    [notice] = written.notices
    assert "pt.po" in notice and "“Working with the figures”" in notice
    assert "Plain brief" not in notice


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.slow
def test_copies_of_the_released_templates_stay_translated(language, tmp_path):
    options = {"audience": "plain", "formats": "md", "templates": RELEASED / "templates"}
    written = reporter.build(RELEASED / "whole/report.json", tmp_path, language=language, **options)
    assert written.notices == ()


def test_swiss_numbers_keep_every_separator():
    with speaking(load_language("de-CH")):
        assert [number(value) for value in (8_800_000, 10_000, 1.5)] == [
            "8’800’000",
            "10’000",
            "1.5",
        ]


@pytest.mark.parametrize(
    ("items", "last", "text"),
    [
        (["Murcia", "Ibiza"], "and", "Murcia e Ibiza"),
        (["Madres", "«Hijos»"], "and", "Madres e «Hijos»"),
        (["agua", "hielo"], "and", "agua y hielo"),
        (["Lugo", "Orense"], "or", "Lugo u Orense"),
        (["7", "8"], "or", "7 u 8"),
        (["10", "11.000"], "or", "10 u 11.000"),
        (["10", "110"], "or", "10 o 110"),
    ],
)
def test_a_spanish_conjunction_goes_by_the_next_sound(items, last, text):
    with speaking(load_language("es")):
        assert listed(items, last=last) == text


@pytest.mark.parametrize(
    ("header", "tag"),
    [("sr@latin", "sr-Latn"), ("sr_RS@latin", "sr-Latn-RS"), ("de_DE@euro", "de-DE")],
)
def test_a_modifier_gives_a_valid_tag(tmp_path, header, tag):
    assert load_language(str(users_catalogue(tmp_path, header))).tag == tag


def test_blank_dates_are_read(tmp_path):
    path = users_catalogue(tmp_path, r"de\nPOT-Creation-Date: \nPO-Revision-Date: ")
    assert load_language(str(path)).tag == "de"


def test_a_users_plural_rule_holds_for_their_entries_alone(tmp_path):
    header = r"de\nPlural-Forms: nplurals=3; plural=n == 1 ? 0 : n == 2 ? 1 : 2;"
    forms = "".join(f'msgstr[{place}] "{form}"\n' for place, form in enumerate("abc"))
    path = users_catalogue(tmp_path, header, f'msgid "day"\nmsgid_plural "days"\n{forms}')
    with speaking(load_language(str(path))):
        assert [ngettext("day", "days", count) for count in (1, 2, 3)] == ["a", "b", "c"]
        assert listed("abcde", 3) == "a, b und 3 weitere"


def test_labels_rename_the_units_of_a_stored_report(tmp_path):
    stored = RELEASED / "single/report.json"
    labels = {"residents": "Einwohner", "level": {"ward": "Bezirke", "wart": "?"}, "levle": "?"}
    options = {"audience": "plain", "formats": "md", "language": "de", "labels": labels}
    written = reporter.build(stored, tmp_path, **options)
    text = written.paths["md"].read_text("utf-8")
    assert "wie viele Einwohner" in text and "Bezirke" in text
    [notice] = written.notices
    assert "renames “level.wart” and “levle”, but" in notice
