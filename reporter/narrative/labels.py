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
    plural: str
    singular: str


def title_of(options: Options) -> str:
    """Only the default is ours to translate, also where `reporter init` has spelt it out."""
    return gettext("Accuracy report") if options.title == _DEFAULTS.title else options.title


def unit_of(options: Options) -> Unit:
    if options.unit == _DEFAULTS.unit:
        return Unit(gettext("people"), options.unit_singular or gettext("person"))
    return Unit(options.unit, options.unit_singular or singular_of(options.unit))


@dataclass(frozen=True)
class Labels:
    options: Options
    settings: Sequence[Setting]

    def name(self, text: str, column: str = "") -> str:
        own = self.options.labels.get(column)
        found = (own.get(text) if isinstance(own, dict) else None) or self.options.labels.get(text)
        return found if isinstance(found, str) else text

    def value(self, text: str, column: str, *, is_short: bool = False) -> str:
        with suppress(ValueError):
            if self.name(text, column) == text and text.count("-") == 2:
                date = datetime.date.fromisoformat(text)
                return day_and_month(date) if is_short else long_date(date)
        return self.name(text, column)

    def part(self, setting: SettingId) -> list[str | None]:
        """What tells it from the other parts; None stands for a table without a name."""
        names: list[str | None] = []
        has_measures = len(self._measures.get(setting.table, ())) > 1 or setting.kind != "count"
        measure = setting.measure if has_measures else None
        if len(self._measures) > 1 and (setting.table or not measure):
            names.append(setting.table and sentence_case(self.name(setting.table, "table")))
        if measure:
            text = self.name(measure, "measure")
            names.append(text if names else sentence_case(text))
        for column, value in setting.subgroup.items():
            text = self.value(value, column)
            # A bare number says nothing, so it follows its column's display name, if it has one.
            is_bare = text == value and order_of([value]) and self.name(column) != column
            names.append(f"{self.name(column)} {text}" if is_bare else text)
        return names

    def unit(self, setting: SettingId) -> Unit | None:
        """Only the count of a table is taken to be of its records."""
        own = (one.unit for one in self.options.measures if one.column == setting.measure_column)
        if unit := next(own, None):
            return Unit(unit, singular_of(unit))
        siblings = self._measures.get(setting.table, {}).values()
        first = next((one[0].measure for one in siblings if one[0].kind == "count"), None)
        if setting.kind != "count" or setting.measure not in (None, first):
            return None
        return unit_of(self.options)

    @cached_property
    def _measures(self) -> dict[str | None, dict[str | None, list[Setting]]]:
        tables = grouped(self.settings, lambda setting: setting.table)
        return {name: grouped(own, lambda setting: setting.measure) for name, own in tables.items()}
