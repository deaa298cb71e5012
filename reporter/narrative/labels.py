"""What tables, measures, columns and their values are called on a page."""

import datetime
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from reporter.analysis.figures.identity import SettingId
from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.findings.series import order_of
from reporter.config.options import Options
from reporter.language.grammar import day_and_month, long_date, sentence_case, singular_of
from reporter.language.spoken import gettext

_DEFAULTS = Options()


@dataclass(frozen=True)
class Unit:
    """What is being counted, such as "people" and "person"."""

    plural: str
    singular: str


def title_of(options: Options) -> str:
    """The report's title. Only the default is translated, also where a file spells it out."""
    return gettext("Accuracy report") if options.title == _DEFAULTS.title else options.title


def unit_of(options: Options) -> Unit:
    """What the records are called. Only the default is translated."""
    if options.unit == _DEFAULTS.unit:
        return Unit(gettext("people"), options.unit_singular or gettext("person"))
    return Unit(options.unit, options.unit_singular or singular_of(options.unit))


@dataclass(frozen=True)
class Labels:
    """The display names of a report's tables, measures, columns and values."""

    options: Options
    settings: Sequence[Setting]

    def name(self, text: str, column: str = "") -> str:
        """The user's label for a text: that given for its column, or for anywhere, or the text."""
        labels = self.options.labels
        column_labels = labels.get(column)
        if isinstance(column_labels, dict) and column_labels.get(text):
            return column_labels[text]
        label = labels.get(text)
        return label if isinstance(label, str) else text

    def value(self, text: str, column: str, *, is_short: bool = False) -> str:
        """A column's value as it is shown: by its label, or in words if it is an ISO date."""
        label = self.name(text, column)
        if label == text and text.count("-") == 2:
            with suppress(ValueError):
                date = datetime.date.fromisoformat(text)
                return day_and_month(date) if is_short else long_date(date)
        return label

    def part(self, setting: SettingId) -> list[str | None]:
        """The names that tell a part from the others. None stands for a table without a name."""
        names: list[str | None] = []
        has_measures = len(self._measures.get(setting.table, ())) > 1 or setting.kind != "count"
        measure = setting.measure if has_measures else None
        has_tables = len(self._measures) > 1
        if has_tables and (setting.table or not measure):
            names.append(setting.table and sentence_case(self.name(setting.table, "table")))
        if measure:
            text = self.name(measure, "measure")
            names.append(text if names else sentence_case(text))
        for column, value in setting.subgroup.items():
            names.append(self._subgroup_name(column, value))
        return names

    def unit(self, setting: SettingId) -> Unit | None:
        """What a part's figures are in, if that is known."""
        declared = self._declared_unit(setting)
        if declared:
            return Unit(declared, singular_of(declared))
        # Only the first count of a table is taken to be of its records.
        if setting.kind == "count" and setting.measure in (None, self._first_count(setting.table)):
            return unit_of(self.options)
        return None

    def _subgroup_name(self, column: str, value: str) -> str:
        text = self.value(value, column)
        # A bare number says nothing, so it follows its column's display name, if it has one.
        if text == value and order_of([value]) and self.name(column) != column:
            return f"{self.name(column)} {text}"
        return text

    def _declared_unit(self, setting: SettingId) -> str | None:
        for measure in self.options.measures:
            if measure.column == setting.measure_column:
                return measure.unit
        return None

    def _first_count(self, table: str | None) -> str | None:
        """The name of the table's first measure that is a count."""
        for measure, settings in self._measures.get(table, {}).items():
            if settings[0].kind == "count":
                return measure
        return None

    @cached_property
    def _measures(self) -> dict[str | None, dict[str | None, list[Setting]]]:
        """The settings by their table, and then by their measure."""
        tables = grouped(self.settings, lambda setting: setting.table)
        return {
            table: grouped(settings, lambda setting: setting.measure)
            for table, settings in tables.items()
        }
