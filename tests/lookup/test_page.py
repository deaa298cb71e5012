"""lookup.html in Chromium, used as a reader would."""

from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest

import reporter
from reporter.record.disclosure import disclosure_of
from tests.browser import axe_violations, open_in_chromium, sideways_scroll
from tests.lookup import made

pytestmark = pytest.mark.slow

PHONE = 375
# Types each question into the form, and gives the sentence and the notes that it shows.
ASK = """([position, questions]) => questions.map(([question, fields]) => {
  const byId = (id) => document.getElementById(id);
  if (byId("table")) byId("table").value = position;
  byId(`ask-${question}`).checked = true;
  for (const [id, text] of Object.entries(fields)) byId(id).value = text;
  byId("ask").dispatchEvent(new Event("input"));
  return [byId("sentence").textContent, `${byId("use").textContent} ${byId("notes").textContent}`];
})"""


@contextmanager
def page_of(analysis, folder, width=PHONE, **options):
    """The open page, which must ask for nothing and raise no error."""
    written = reporter.write(analysis, folder, audience="plain", formats="lookup", **options)
    errors = []
    with open_in_chromium(written.paths["lookup"], width) as (page, requests):
        page.on("pageerror", lambda error: errors.append(error))
        page.set_default_timeout(10_000)
        yield page
    assert (requests, errors) == ([], [])


def paste(page, text):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+V")


def random_questions(lookup, random):
    """Questions as they are typed, each with Python's answer."""
    table = lookup.table
    edges = [edge for row in table.rows for edge in (row.low or 0, row.high - 1, row.high)]

    def sizes(count):
        chosen = random.choice(edges, count) + random.choice([0, 0, -3, 7, 0.5], count)
        return chosen.tolist()

    for _ in range(60):
        first, second = sizes(2)
        if table.kind == "count":
            yield "count", {"value": first}, lookup.count(first)
            yield "gap", {"first": first, "second": second}, lookup.gap(first, second)
            column = [size for size in sizes(random.integers(1, 30)) if lookup.count(size).margin]
            column.append(first)
            yield "total", {"column": "\n".join(map(str, column))}, lookup.total(column)
        else:
            value, other = random.uniform(-2, 102, 2).round(2).tolist()
            yield "count", {"value": value, "value-group": first}, lookup.count(value, first)
            fields = {"first": value, "second": other, "first-group": first, "second-group": second}
            yield "gap", fields, lookup.gap(value, other, [first, second])


@pytest.mark.parametrize("make", [made.town, made.bounded])
def test_the_page_answers_as_python_does(make, tmp_path):
    analysis = make()
    random = np.random.default_rng(0)
    with page_of(analysis, tmp_path) as page:
        for position, table in enumerate(disclosure_of(analysis.report).tables):
            focus = {"kind": table.kind}
            lookup = reporter.lookup(tmp_path / "guide.json", table=table.table, focus=focus)
            asked = list(random_questions(lookup, random))
            shown = page.evaluate(ASK, [position, [question[:2] for question in asked]])
            assert sum(result.low is not None for *_, result in asked) >= 30
            for (_, fields, result), (sentence, notes) in zip(asked, shown, strict=True):
                assert sentence == result.sentence, fields
                assert all(note in notes for note in result.notes), fields
            assert sideways_scroll(page) == 0
            assert axe_violations(page) == []


def test_in_german_on_a_phone_by_keyboard(tmp_path):
    analysis = made.analysis(made.rows({551: 20, 1201: 20}))
    with page_of(analysis, tmp_path, language="de") as page:
        keyboard = page.keyboard
        keyboard.press("Tab")
        keyboard.press("Tab")
        keyboard.type("1.200\n")
        assert page.inner_text("#headline") == "1.180 bis 1.220"
        assert page.is_visible("#drawing") and sideways_scroll(page) == 0

        keyboard.press("Shift+Tab")
        keyboard.press("ArrowRight")
        for count in ("1 200", "600,5"):
            keyboard.press("Tab")
            keyboard.type(count)
        assert "um 569 bis 630 vorn" in page.inner_text("#sentence")

        paste(page, "Anzahl\r\n1.200\r\n\r\n600\r\n600\r\n600\r\n")
        assert page.inner_text("#headline") == "2.960 bis 3.040"
        assert "„Anzahl“" in page.inner_text("#notes")
        assert axe_violations(page) == []


def test_what_cannot_be_answered_is_said(tmp_path):
    with page_of(made.plain(), tmp_path) as page:
        page.clock.install()

        def mistake(field, text):
            page.fill(field, text)
            page.clock.run_for(1000)
            assert not page.inner_text("#sentence") and not page.is_visible("#drawing")
            return page.inner_text("#mistake")

        for text in ("many", "4,20", "0,420", "4.2.0", "-", "0x1A4", "<b>420</b>", "9" * 20):
            assert f"cannot read “{text}”" in mistake("#value", text)
        assert axe_violations(page) == []
        page.fill("#value", "1.200")
        assert "like 1.2 were not tested" in page.inner_text("#sentence")
        assert "If you meant thousands" in page.inner_text("#notes")
        page.click("[for=ask-total]")
        assert "“<5” in line 2" in mistake("#column", "420\n<5\n431")
        assert "“420 431” in line 1" in mistake("#column", "420 431")
        assert "several columns" in mistake("#column", "North\t420\nSouth\t431")


def test_labels_stay_text_and_every_guide_shows_without_scripts(tmp_path):
    names = ["</script><b id=bold>{low}", 'A & "B" <!-- \'']
    frame = pd.concat(made.rows({551: 20}, region=name) for name in names)
    analysis = made.analysis(frame, by="region")
    with page_of(analysis, tmp_path, title=names[0], unit=names[1]) as page:
        assert page.locator("option").all_inner_texts() == names
        assert page.locator("#bold").count() == 0
        page.fill("#value", "551")
        assert page.inner_text("#headline") == "531 to 571"

        without_scripts = page.context.browser.new_page(java_script_enabled=False, offline=True)
        without_scripts.goto(page.url)
        assert without_scripts.locator("caption:visible").all_inner_texts() == names
        assert not without_scripts.is_visible("form")
