"""Sentences quote the constants that decide, and catalogues of their old text still translate."""

import shutil

import jinja2
import pytest
from jinja2.ext import extract_from_ast

import reporter
from reporter.compat.messages import TYPED_NUMBERS, as_typed
from reporter.language.catalogue import load_language
from reporter.language.spoken import speaking
from reporter.narrative.cutoffs import Cutoffs
from reporter.render.context import templates_for
from tests.makers import ROOT
from tests.render.inputs import counts

RELEASED = ROOT / "tests/released/0.2.0/templates"
OLD = "It takes at least 10 published counts to say how often they are close to the truth."


def messages_in(folder):
    syntax = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.i18n"])
    syntax.newstyle_gettext = True
    syntax.policies["ext.i18n.trimmed"] = True
    messages = set()
    for path in folder.rglob("*.*"):
        for _, _, found in extract_from_ast(syntax.parse(path.read_text("utf-8"))):
            messages.add(found if isinstance(found, str) else found[0])
    return messages


@pytest.fixture(scope="module")
def report():
    """Too few counts for a guide, from too few trials."""
    return reporter.analyze(counts((2, 120, 2), trials=2)).report


def lead(report, language="en", overrides=None):
    with speaking(load_language(language)):
        return templates_for(report, "plain", overrides).say("summary", "threshold", "10%")


def test_each_listed_message_is_one_of_today_and_was_one_of_the_release():
    assert TYPED_NUMBERS.keys() - messages_in(ROOT / "templates") == set()
    old = {as_typed(message, typed) for message, typed in TYPED_NUMBERS.items()}
    assert old - messages_in(RELEASED) == set()


def test_a_sentence_follows_its_constant(report, monkeypatch):
    assert lead(report) == OLD
    monkeypatch.setattr(Cutoffs, "fewest_answers", 25)
    assert lead(report) == OLD.replace("10", "25")
    assert lead(report, "de").startswith("Erst ab 25 ")


@pytest.mark.parametrize(
    ("macro", "number", "text"),
    [
        ("times", 2, "twice"),
        ("times", 2.5, "2.5×"),
        ("fold", 100, "hundredfold"),
        ("fold", 30, "30×"),
        ("fraction", 1e-6, "one in a million"),
        ("fraction", 0.4, "40%"),
    ],
)
def test_only_a_round_number_is_spelt_out(report, macro, number, text):
    assert templates_for(report, "audit").say("numbers", macro, number) == text


def test_a_users_translation_of_the_old_message_overrides_ours_of_the_new(report, tmp_path):
    path = tmp_path / "users.po"
    header = 'msgid ""\nmsgstr "Language: de\\n"\n\n'
    path.write_text(f'{header}msgid "{OLD}"\nmsgstr "Zehn braucht es."\n', "utf-8")
    assert lead(report, str(path)) == "Zehn braucht es."


def test_a_users_copy_of_the_old_message_is_still_translated(report, tmp_path):
    (tmp_path / "words").mkdir()
    shutil.copy(RELEASED / "words/summary.txt", tmp_path / "words")
    assert lead(report, "de", tmp_path).startswith("Erst ab 10 ")
