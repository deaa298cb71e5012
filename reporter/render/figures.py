"""The format `figures`: an edition's charts and tables as files, for papers and slides.

They are taken from the filled page, so they hold nothing that the edition does not show.
"""

import csv
import hashlib
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from reporter.render.charts import specs
from reporter.render.edition import Edition
from reporter.render.errors_csv import defused
from reporter.render.exhibits import PageChart, PageTable, find_exhibits
from reporter.render.files import existing_outputs

FOLDER = "figures"
CONTENTS = f"{FOLDER}/contents.csv"
GLOBS = (f"{FOLDER}/chart-*.svg", f"{FOLDER}/chart-*.png", f"{FOLDER}/table-*.csv", CONTENTS)

_Figure = tuple[str, bytes, str]  # a file's name, content and caption

_LONGEST_NAME = 60  # characters
_SIGNED_NUMBER = re.compile(r"[+-][\d.,]+%?")
_AXIS_NAMES = {"scale": "records", "budget": "budget", "signal": "records-times-budget"}
_SUBJECTS: dict[type, str] = {
    specs.BudgetChart: "close-counts-by-budget",
    specs.DeclaredNoiseChart: "measured-and-declared-noise",
    specs.GuideChart: "close-counts-by-size",
    specs.MarginChart: "range-of-a-count",
    specs.NoiseChart: "noise-in-a-count",
    specs.SizesChart: "relative-error-by-size",
}


def figure_files(edition: Edition) -> dict[str, bytes]:
    """The files by their path in the report's folder, with a list of them and their captions."""
    charts, tables = find_exhibits(edition.pages.source)
    files = {}
    contents = [["file", "caption", "sha256"]]
    for name, content, caption in [*_chart_files(edition, charts), *_table_files(tables)]:
        files[f"{FOLDER}/{name}"] = content
        contents.append([name, caption, hashlib.sha256(content).hexdigest()])
    return files | {CONTENTS: _csv(contents)}


def earlier_figures(folder: Path) -> list[Path]:
    """The figures in a report's folder that are still as an earlier build listed them."""
    try:
        listing = (folder / CONTENTS).read_text("utf-8-sig", errors="replace")
        listed = {(row[0], row[-1]) for row in csv.reader(io.StringIO(listing)) if row}
        paths = [path for path in existing_outputs(folder, GLOBS) if path.is_file()]
        digests = {path: hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}
    except (OSError, csv.Error):
        return []  # the build then names them as left over
    return [path for path, digest in digests.items() if (path.name, digest) in listed]


def _chart_files(edition: Edition, charts: Sequence[PageChart]) -> Iterator[_Figure]:
    from reporter.render.charts.drawing import Drawings  # matplotlib loads only when it is needed

    pages = edition.pages
    captions: dict[str, str] = {}  # by asset; a chart that is shown twice is written once
    for chart in charts:
        if chart.asset in pages.charts:
            captions.setdefault(chart.asset, chart.caption)
    shown = {asset: pages.charts[asset] for asset in captions}
    drawings = Drawings(shown, pages.fonts, specs.WIDTH)
    svgs, pngs = drawings.svgs_with_text(), drawings.pngs()
    for asset, name in zip(shown, _numbered(map(_subject, shown.values())), strict=True):
        yield f"chart-{name}.svg", svgs[asset], captions[asset]
        yield f"chart-{name}.png", pngs[asset], captions[asset]


def _subject(chart: specs.Chart) -> str:
    """What a chart shows, in words that do not depend on the data or the language."""
    if isinstance(chart, specs.RankingChart | specs.CurvesChart):
        return chart.subject
    if isinstance(chart, specs.PanelsChart) and chart.is_overview:
        return "scaled-error-overview"
    if isinstance(chart, specs.PanelsChart | specs.SweepChart):
        sweep = chart.panels[0] if isinstance(chart, specs.PanelsChart) else chart.sweep
        return f"scaled-error-by-{_AXIS_NAMES[sweep.axis]}"
    return _SUBJECTS[type(chart)]


def _table_files(tables: Sequence[PageTable]) -> Iterator[_Figure]:
    names = _numbered(_file_name(table.name) for table in tables)
    for table, name in zip(tables, names, strict=True):
        caption = ": ".join(dict.fromkeys(filter(None, (table.name, table.heading))))
        yield f"table-{name}.csv", _csv(table.rows), caption


def _file_name(title: str) -> str:
    """A title in small ASCII letters, digits and hyphens, which every file system takes."""
    spelled = title.replace("×", " times ").replace("ε", "epsilon").replace("ρ", "rho")
    letters = unicodedata.normalize("NFKD", spelled.casefold()).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", letters[:_LONGEST_NAME])) or "unnamed"


def _numbered(names: Iterable[str]) -> Iterator[str]:
    """The names, with "_2", "_3" and so on after those that repeat. No name has an underscore."""
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}_{seen[name]}"


def _csv(rows: Iterable[Sequence[str]]) -> bytes:
    """With a byte-order mark, without which Excel garbles ε and ×."""
    text = io.StringIO()
    writer = csv.writer(text)
    for row in rows:
        writer.writerow(cell if _SIGNED_NUMBER.fullmatch(cell) else defused(cell) for cell in row)
    return text.getvalue().encode("utf-8-sig")
