"""Says in words what a report knows of one published count."""

from collections.abc import Mapping
from pathlib import Path

from reporter.analysis.matching import only_setting
from reporter.errors import InputError
from reporter.levels import rough_limit
from reporter.narrative.margins import band_of, bands_of, ground_of
from reporter.record.published import guided_settings
from reporter.record.storage import load_report
from reporter.render.context import templates_for


def explain_count(path: str, answer: float, table: str | None, focus: Mapping[str, str]) -> str:
    report = load_report(Path(path))
    settings = guided_settings(report, path, table, focus)
    try:
        setting = only_setting([one for one in settings if one.kind == "count"] or settings)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    subject = "count" if setting.kind == "count" else "group" if setting.sized_by_count else "value"
    size = abs(answer) if subject == "value" else answer
    return templates_for(report, "audit").fill(
        "terminal/explain_count.text",
        answer=answer,
        subject=subject,
        measure=setting.measure,
        band=band_of(bands_of(setting, report.options), size),
        is_negative=subject == "count" and answer < 0,
        ground=ground_of([setting], report.options),
        rough_tolerance=rough_limit(report.options.tolerance),
    )
