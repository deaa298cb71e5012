"""The settings as flat rows, for errors.csv and for pandas."""

from collections.abc import Sequence

from reporter.analysis.figures.identity import PART_FIELDS
from reporter.analysis.figures.setting import FIGURES, Setting
from reporter.ingest.vocabulary.roles import SETTING_FIELDS

LAST_COLUMNS = (*PART_FIELDS, "kind")


def flat_rows(settings: Sequence[Setting]) -> list[dict[str, object]]:
    taken = {*SETTING_FIELDS, *_figures(settings[0])}
    by_columns = dict.fromkeys(column for setting in settings for column in setting.by)
    headers = {name: f"by_{name}" if name in taken else name for name in by_columns}
    # These came later, so a --by column of the same name keeps it.
    last = {name: f"setting_{name}" if name in headers else name for name in LAST_COLUMNS}
    return [
        {field: setting.value_of(field) for field in SETTING_FIELDS}
        | {header: setting.by.get(name) for name, header in headers.items()}
        | _figures(setting)
        | {header: getattr(setting, name) for name, header in last.items()}
        for setting in settings
    ]


def _figures(setting: Setting) -> dict[str, object]:
    cells: dict[str, object] = {}
    for name, figure in FIGURES.items():
        value = getattr(setting, name)
        if figure.unit == "interval":
            cells[f"{name}_low"], cells[f"{name}_high"] = value or (None, None)
        elif figure.unit != "detail":
            cells[name] = value
    return cells
