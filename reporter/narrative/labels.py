"""What tables, measures, columns and their values are called on a page."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from reporter.analysis.figures.identity import SettingId
from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.findings.series import order_of
from reporter.config.options import Options
from reporter.language.grammar import day_and_month, long_date, sentence_case, singular_of
from reporter.language.spoken import ENGLISH, gettext, speaking
from reporter.record.report import Report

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
    """What the records are called: by their label, or else translated if they are the default."""
    if isinstance(options.labels.get(options.unit), str):
        return _labelled_unit(options, options.unit, _singular_in_english(options))
    if options.unit == _DEFAULTS.unit:
        return Unit(gettext("people"), options.unit_singular or gettext("person"))
    return Unit(options.unit, options.unit_singular or singular_of(options.unit))


def _singular_in_english(options: Options) -> str:
    with speaking(ENGLISH):
        return options.unit_singular or singular_of(options.unit)


def _labelled_unit(options: Options, plural: str, singular: str) -> Unit:
    """A unit by its labels. Without one for the singular, that is guessed from the plural's."""
    plural_label = options.labels.get(plural)
    singular_label = options.labels.get(singular)
    if not isinstance(plural_label, str):
        plural_label = plural
    if not isinstance(singular_label, str):
        singular_label = singular_of(plural_label)
    return Unit(plural_label, singular_label)


def unmatched_labels(report: Report) -> list[str]:
    """The entries of `[labels]` that rename nothing, each as `name` or `column.value`."""
    values = _values_by_column(report)
    anywhere = set(values).union(*values.values(), _units(report.options))
    # A key and its values are named only when one is weak, and the report keeps no list of them.
    keys = {
        column.name
        for layout in report.reading.layouts
        for column in layout.columns
        if column.role in ("key", "query")
    }
    unmatched = []
    for name, label in report.options.labels.items():
        if name in keys:
            continue
        if isinstance(label, dict):
            unmatched += [f"{name}.{value}" for value in label if value not in values.get(name, ())]
        elif name not in anywhere:
            unmatched.append(name)
    return unmatched


def _values_by_column(report: Report) -> dict[str, set[str]]:
    """All that a page may show by a label."""
    values: dict[str, set[str]] = defaultdict(set)
    for setting in report.settings:
        for field in ("table", "measure", "algorithm", "dataset", "workload"):
            values[field].add(getattr(setting, field))
        for column, value in setting.by.items():
            values[column].add(value)
        for weak in setting.weak_subgroups or ():
            values[weak.key].add(weak.value)
    values["ranking"] = {ranking.name for ranking in report.rankings}
    return values


def _units(options: Options) -> set[str]:
    plurals = [options.unit, *(measure.unit for measure in options.measures if measure.unit)]
    return {*plurals, *map(singular_of, plurals), _singular_in_english(options)}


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
            with speaking(ENGLISH):
                singular = singular_of(declared)
            return _labelled_unit(self.options, declared, singular)
        # Only the first count of a table is taken to be of its records.
        if setting.kind == "count" and setting.measure in (None, self._first_count(setting.table)):
            return unit_of(self.options)
        return None

    def size_unit(self, setting: SettingId) -> Unit | None:
        """What the sizes in a part's guide are in: for a mean or a share, what its groups count."""
        if not (setting.sized_by_count or setting.kind == "share"):
            return self.unit(setting)
        table = setting.published_table
        counts = self._measures.get(table, {}).get(self._first_count(table))
        return self.unit(counts[0]) if counts else unit_of(self.options)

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
