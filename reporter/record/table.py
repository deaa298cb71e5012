"""The settings as flat rows, for errors.csv and for pandas."""

from collections.abc import Sequence

from reporter.analysis.setting import DETAILS, KEY_FIELDS, MEANS, Setting

FIGURES = (
    "trials",
    "queries",
    *MEANS,
    "interval_low",
    "interval_high",
    "level",
    *DETAILS,
    "competitive",
)


def flat_rows(settings: Sequence[Setting]) -> list[dict[str, object]]:
    by_columns = dict.fromkeys(column for setting in settings for column in setting.by)
    headers = {name: f"by_{name}" if name in KEY_FIELDS + FIGURES else name for name in by_columns}
    rows = []
    for setting in settings:
        low, high = setting.interval or (None, None)
        figures = vars(setting) | {"interval_low": low, "interval_high": high}
        row: dict[str, object] = {field: setting.value_of(field) for field in KEY_FIELDS}
        row |= {header: setting.by.get(name) for name, header in headers.items()}
        rows.append(row | {name: figures[name] for name in FIGURES})
    return rows
