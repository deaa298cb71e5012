"""The settings as flat rows, for errors.csv and for pandas."""

from collections.abc import Sequence

from reporter.analysis.figures.identity import PART_FIELDS
from reporter.analysis.figures.setting import FIGURES, Setting
from reporter.ingest.vocabulary.roles import SETTING_FIELDS

LAST_COLUMNS = (*PART_FIELDS, "kind")
# Figures that came after those columns were released, and so follow them.
LATER_COLUMNS = ("false_zero_share",)


def flat_rows(settings: Sequence[Setting]) -> list[dict[str, object]]:
    """A row for each setting: its key fields, its `--by` values, its figures, then its part."""
    taken = {*SETTING_FIELDS, *_figure_cells(settings[0])}
    by_columns = dict.fromkeys(column for setting in settings for column in setting.by)
    by_headers = {name: f"by_{name}" if name in taken else name for name in by_columns}
    # Released files give these names to a --by column, so it keeps them.
    last_headers = {
        name: f"setting_{name}" if name in by_columns else name for name in LAST_COLUMNS
    }
    rows = []
    for setting in settings:
        row: dict[str, object] = {field: setting.value_of(field) for field in SETTING_FIELDS}
        row |= {header: setting.by.get(name) for name, header in by_headers.items()}
        row |= _figure_cells(setting)
        row |= {header: getattr(setting, name) for name, header in last_headers.items()}
        for name in LATER_COLUMNS:
            row[name] = row.pop(name)
        rows.append(row)
    return rows


def _figure_cells(setting: Setting) -> dict[str, object]:
    cells: dict[str, object] = {}
    for name, figure in FIGURES.items():
        value = getattr(setting, name)
        if figure.unit == "interval":
            cells[f"{name}_low"], cells[f"{name}_high"] = value or (None, None)
        elif figure.unit != "detail":
            cells[name] = value
    return cells
