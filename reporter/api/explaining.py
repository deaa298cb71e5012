"""Says in words what a report knows of one published count."""

from collections.abc import Mapping
from pathlib import Path

from reporter.analysis.figures.setting import Setting
from reporter.analysis.matching import only_setting
from reporter.errors import InputError
from reporter.levels import rough_limit
from reporter.narrative.margins import band_of, bands_of, ground_of
from reporter.record.published import guided_settings
from reporter.record.storage import load_report
from reporter.render.context import templates_for


def explain_count(path: str, answer: float, table: str | None, focus: Mapping[str, str]) -> str:
    """The text of `reporter explain` for a published value, from the report at `path`."""
    report = load_report(Path(path))
    settings = guided_settings(report, path, table, focus)
    count_settings = [setting for setting in settings if setting.kind == "count"]
    try:
        setting = only_setting(count_settings or settings)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    subject = _subject_of(setting)
    size = abs(answer) if subject == "value" else answer
    return templates_for(report, "audit").fill(
        "terminal/explain_count.text",
        answer=answer,
        setting=setting,
        subject=subject,
        measure=setting.measure,
        band=band_of(bands_of(setting, report.options), size),
        is_negative=subject == "count" and answer < 0,
        ground=ground_of([setting], report.options),
        rough_tolerance=rough_limit(report.options.tolerance),
    )


def _subject_of(setting: Setting) -> str:
    """What the number that is looked up stands for: a count, the size of a group, or a value."""
    if setting.kind == "count":
        return "count"
    if setting.sized_by_count:
        return "group"
    return "value"
