"""What a stored report says of the tables that were published: their settings and their columns."""

from collections.abc import Mapping, Sequence

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.focus import select_settings
from reporter.errors import InputError
from reporter.ingest.options import InputOptions
from reporter.ingest.wording import nearest, quoted
from reporter.record.report import Report
from reporter.tallies.reading import Layout

Focus = Mapping[str, str | float]  # the value that is asked for in each field

_NOT_PUBLISHED = ("truth", "errors", "dpbench")  # the shapes of input that hold no noisy answers


def guided_settings(report: Report, place: str, table: str | None, focus: Focus) -> list[Setting]:
    """The settings within `table` and `focus` whose guide can rate a published count.

    Totals and shares are left out: nobody published them, and they depend on the dropped groups.
    `place` names the report in messages.
    """
    settings = [
        setting for setting in report.settings if setting.guide is not None and not setting.derived
    ]
    if not settings:
        has_answers = any(setting.size_classes for setting in report.settings)
        origin = "by an earlier release of reporter" if has_answers else "from a table of errors"
        raise no_guide_error(place, origin)
    if table is not None:
        names = [setting.table for setting in settings if setting.table]
        settings = [setting for setting in settings if setting.table == table]
        if not settings:
            raise no_table_error(place, table, names)
    return [settings[index] for index in select_settings(settings, focus)]


def no_guide_error(place: str, origin: str) -> InputError:
    """The refusal of a report or a guide that rates no count. `origin` says how it was made."""
    return InputError(
        f"{place} has no guide to counts of each size, because it was made {origin}. "
        "Build it again from true and noisy answers."
    )


def no_table_error(place: str, table: str, names: Sequence[str]) -> InputError:
    """The refusal of a --table that is none of the published tables `names`."""
    return InputError(
        f"--table: {place} has no published table {quoted(table)}. {nearest(table, names)}"
    )


def options_of(report: Report, table: str | None) -> InputOptions:
    """The options that a table was read with, and its measures, whichever option named them."""
    measures = {
        setting.measure_column: setting.kind
        for setting in report.settings
        if setting.table == table and setting.measure_column and not setting.derived
    }
    fields = report.options.input_of(table).model_dump(include=set(InputOptions.model_fields))
    return InputOptions.model_validate(fields | {"measure": measures})


def layouts_of(report: Report, table: str | None) -> tuple[Layout, ...]:
    """How the files that held a table's noisy answers were read."""
    return tuple(
        layout
        for layout in report.reading.layouts
        if layout.table == table and layout.shape not in _NOT_PUBLISHED
    )
