"""The labels by which a phone shows a table's rows as cards."""

import re

from reporter.render.cards import with_card_labels


def table(titles, row, name="guide"):
    head = "".join(f'<th scope="col">{title}</th>' for title in titles)
    return f'<table class="{name}"><thead><tr>{head}</tr></thead><tr>{row}</tr></table>'


def labels(markup):
    return re.findall(r'data-label="([^"]*)"', with_card_labels(markup))


def test_each_cell_gets_the_title_of_its_column():
    markup = table(["A", "<b>B</b>", 'C"', "D"], "<th>1</th><td>2</td><td>3</td><td>4</td>")
    assert labels(markup) == ["A", "B", "C&#34;", "D"]
    assert 'class="guide cards"' in with_card_labels(markup)


def test_a_cell_that_spans_columns_gets_none_of_their_titles():
    assert labels(table("ABCD", '<th>1</th><td colspan="2">2</td><td>4</td>')) == ["A", "D"]


def test_narrow_tables_and_grids_stay_tables():
    for markup in (table("ABC", "<td>1</td>" * 3), table("ABCD", "<td>1</td>" * 4, "map")):
        assert with_card_labels(markup) == markup
