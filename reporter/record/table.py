"""The settings as flat rows, for errors.csv and for pandas."""

from collections.abc import Sequence

from reporter.analysis.setting import KEY_FIELDS, Setting

FIGURES = (
    "trials",
    "queries",
    "mean_abs_error",
    "mean_scaled_error",
    "interval_low",
    "interval_high",
    "level",
    "dependable_from",
    "p95_abs_error",
    "max_abs_error",
    "max_scaled_error",
    "rmse",
    "bias",
    "relative_bias",
    "relative_error",
    "mean_abs_error_released",
    "within_tolerance_share",
    "dropped_share",
    "invented_share",
    "ratio_to_best",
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
