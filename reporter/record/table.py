"""The settings as flat rows, for errors.csv and for pandas."""

from collections.abc import Sequence

from reporter.analysis.identity import KEY_FIELDS
from reporter.analysis.setting import FIGURES, Setting


def flat_rows(settings: Sequence[Setting]) -> list[dict[str, object]]:
    taken = {*KEY_FIELDS, *_figures(settings[0])}
    by_columns = dict.fromkeys(column for setting in settings for column in setting.by)
    headers = {name: f"by_{name}" if name in taken else name for name in by_columns}
    return [
        {field: setting.value_of(field) for field in KEY_FIELDS}
        | {header: setting.by.get(name) for name, header in headers.items()}
        | _figures(setting)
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
