"""`--format figures`: each chart and table of an edition as a file."""

import csv
import errno
import os
from xml.etree import ElementTree

import pytest
from PIL import Image

import reporter
from reporter.render.exhibits import find_exhibits
from tests.makers import call, saved, sweep, text_of, together
from tests.render.inputs import SOUND, counts

LABELS = ("=1+1", "<b>&$x$")


@pytest.fixture(scope="module")
def benchmark():
    frames = [
        sweep(lambda n, e, factor=factor: factor / e, scales=[1000], algorithm=name, dataset=data)
        for factor, name in enumerate(LABELS, start=1)
        for data in ("north", "south")
    ]
    return reporter.analyze(together(*frames))


@pytest.fixture(scope="module")
def release():
    return reporter.analyze(counts(*SOUND))


@pytest.fixture(scope="module")
def folder(benchmark, tmp_path_factory):
    written = reporter.write(benchmark, tmp_path_factory.mktemp("out"), formats="figures,html")
    return written.paths["figures"]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_every_chart_and_table_of_the_page_is_written_and_listed(folder):
    page = (folder.parent / "report.html").read_text()
    assert len(list(folder.glob("table-*.csv"))) == page.count("<table")
    assert len(list(folder.glob("*.svg"))) == len(list(folder.glob("*.png")))
    assert len(list(folder.glob("*.svg"))) == page.count("<picture>")
    listed = {row[0] for row in rows_of(folder / "contents.csv")[1:]}
    assert listed == set(contents(folder)) - {"contents.csv"}


def test_a_chart_has_real_text_and_a_panel_for_each_dataset(folder):
    svg = ElementTree.parse(folder / "chart-scaled-error-by-budget.svg")
    texts = list(svg.iter("{http://www.w3.org/2000/svg}text"))
    assert {*LABELS, "north", "south"} <= {text.text for text in texts}
    assert all("sans-serif" in text.get("style") for text in texts)
    with Image.open(folder / "chart-scaled-error-by-budget.png") as png:
        assert png.width == 498 * 250 // 72


def test_a_table_keeps_its_figures_and_its_labels_as_text(folder):
    rows = rows_of(folder / "table-ratio-to-the-best-by-records-times-epsilon.csv")
    assert rows == [
        ["Records × ε", "10", "100", "1,000"],
        ["'=1+1", "1*", "1*", "1*"],
        ["<b>&$x$", "2", "2", "2"],
    ]


def test_a_cell_that_spans_rows_is_repeated():
    page = '<table><tr><th rowspan="2">a<br>b</th><td>1</td></tr><tr><td>2</td></tr></table>'
    _, [table] = find_exhibits(page)
    assert table.rows == [["a b", "1"], ["a b", "2"]]


def test_the_bytes_depend_on_no_other_format(benchmark, folder, tmp_path):
    again = reporter.write(benchmark, tmp_path, formats="figures").paths["figures"]
    assert contents(again) == contents(folder)


def test_the_brief_has_only_what_it_shows_even_where_an_audit_lay(release, tmp_path):
    audit = set(contents(reporter.write(release, tmp_path, formats="figures").paths["figures"]))
    written = reporter.write(release, tmp_path, audience="plain", formats="figures,html")
    names = set(contents(tmp_path / "figures"))
    assert "table-inputs.csv" in audit - names
    assert written.left_over == ()
    brief = text_of(written.paths["html"])
    tables = [rows_of(path) for path in (tmp_path / "figures").glob("table-*.csv")]
    words = {word for rows in tables for row in rows for word in " ".join(row).split()}
    assert words
    assert words <= set(brief.split())


def test_an_edited_figure_and_a_users_own_are_kept_and_named(benchmark, release, tmp_path):
    figures = reporter.write(benchmark, tmp_path, formats="figures").paths["figures"]
    kept = figures / "chart-mine.svg", figures / "chart-regret-by-algorithm.svg"
    for path in kept:
        path.write_text("my work")
    assert reporter.write(release, tmp_path, formats="figures").left_over == kept
    assert not (figures / "chart-regret-by-algorithm.png").exists()


def test_a_full_disk_removes_no_earlier_figure(benchmark, release, tmp_path, monkeypatch):
    figures = reporter.write(benchmark, tmp_path, formats="figures").paths["figures"]
    earlier = contents(figures)

    def fsync(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(reporter.UnfinishedError):
        reporter.write(release, tmp_path, formats="figures")
    assert contents(figures) == earlier


def test_the_command_line_names_the_folder(tmp_path):
    errors = saved(sweep(scales=[1000]), tmp_path / "input.csv")
    result = call("build", errors, "--format", "figures", "-o", tmp_path / "out")
    assert str(tmp_path / "out" / "figures") in result.stdout
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["figures"]
