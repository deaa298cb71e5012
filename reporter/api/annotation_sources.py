"""What `annotate` needs of a report or of a guide: its tables, and the one that a row is of."""

from collections.abc import Sequence

from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.filters import equals
from reporter.analysis.matching import Matcher, may_be_same
from reporter.errors import InputError
from reporter.ingest.annotate.columns import Described
from reporter.ingest.annotate.counts import Lookup
from reporter.ingest.options import InputOptions
from reporter.ingest.wording import argument, listed, quoted
from reporter.narrative.margins import Ground, ground_of, ground_of_guide
from reporter.record.disclosure import PublicTable, disclosure_of
from reporter.record.guide_file import PublicGuide
from reporter.record.published import (
    Focus,
    guided_settings,
    layouts_of,
    no_guide_error,
    no_table_error,
    options_of,
)
from reporter.record.report import Report
from reporter.tallies.reading import Layout

_MEASURE_LEFT_OUT = "--focus leaves out one of its measures. Focus on the other fields."


class ReportSource:
    """A stored report, as the source of the margins that `annotate` writes beside each value."""

    def __init__(self, report: Report, place: str, table: str | None, focus: Focus) -> None:
        settings = guided_settings(report, place, table, focus)
        self._report = report
        self._is_narrowed = bool(focus)
        self._settings = grouped(settings, lambda setting: (setting.table, setting.measure_column))
        self._matchers: dict[object, Matcher] = {}
        indices = {id(setting): index for index, setting in enumerate(report.settings)}
        self.release = disclosure_of(report, [indices[id(setting)] for setting in settings])
        self.tables = self.release.tables
        self._public = {id(report.settings[public.index]): public for public in self.tables}

    def described(self, name: str | None) -> Described:
        """How the table of this name was read when it was evaluated."""
        options = options_of(self._report, name)
        return _described(name, options, self.tables, layouts_of(self._report, name))

    def table_for(self, lookup: Lookup) -> PublicTable:
        """The table that a value belongs to."""
        return self._public[id(self._setting_for(lookup))]

    def ground(self, used: Sequence[PublicTable]) -> Ground:
        """What the margins of these tables rest on."""
        settings = [self._report.settings[table.index] for table in used]
        return ground_of(settings, self._report.options)

    def _setting_for(self, lookup: Lookup) -> Setting:
        candidates = self._settings.get((lookup.table, lookup.measure))
        if not candidates:
            raise InputError(_MEASURE_LEFT_OUT)
        key = (lookup.table, lookup.measure, *lookup.fields)
        if key not in self._matchers:
            formats = [layout.format for layout in self._report.reading.layouts]
            is_text = all(name.startswith(("CSV", "TSV")) for name in formats)
            self._matchers[key] = Matcher(
                candidates, list(lookup.fields), typed=not is_text, is_narrowed=self._is_narrowed
            )
        return self._matchers[key].find(lookup.fields)


class GuideSource:
    """A guide.json, as the source of the margins that `annotate` writes beside each value."""

    def __init__(self, guide: PublicGuide, place: str, table: str | None, focus: Focus) -> None:
        self.release = guide.release
        published = [public for public in guide.release.tables if not public.derived]
        tables = [public for public in published if public.typical_error is None]
        if not tables:
            raise no_guide_error(place, "from average errors")
        if table is not None:
            names = [public.table for public in tables if public.table]
            tables = [public for public in tables if public.table == table]
            if not tables:
                raise no_table_error(place, table, names)
        for field, wanted in focus.items():
            tables = [
                public
                for public in tables
                if equals({"table": public.table, **public.by}.get(field), wanted)
            ]
            if not tables:
                raise InputError(
                    f"--focus: {place} has no table with {field} {quoted(str(wanted))}. "
                    "A guide is of one release, so name only a subgroup that it has."
                )
        self.tables = tuple(tables)
        self._by_measure = grouped(tables, lambda public: (public.table, public.measure))
        self._run: dict[str, str] = {}  # what the first row said of its budget, algorithm and so on

    def described(self, name: str | None) -> Described:
        """What the guide tells of the columns of the table of this name."""
        tables = [public for public in self.tables if public.table == name]
        measures = {public.measure: public.kind for public in tables if public.measure}
        by = tuple(dict.fromkeys(column for public in tables for column in public.by))
        options = InputOptions.model_validate({"measure": measures, "by": by})
        return _described(name, options, tables, ())

    def table_for(self, lookup: Lookup) -> PublicTable:
        """The table that a value belongs to."""
        tables = self._by_measure.get((lookup.table, lookup.measure))
        if not tables:
            raise InputError(_MEASURE_LEFT_OUT)
        found = list(tables)
        for field, text in lookup.fields.items():
            if field in tables[0].by:
                found = _in_subgroup(found, field, text)
            elif self._run.setdefault(field, text) != text:
                raise InputError(
                    f"the rows differ in {field}, but a guide is of one release. "
                    "Give its report.json, or only the rows of that release."
                )
        if len(found) > 1:
            flags = [f"--focus {argument(f'{key}={value}')}" for key, value in found[0].by.items()]
            raise InputError(
                f"{len(found):,} tables of the guide fit. Choose one, as with {' '.join(flags)}."
            )
        return found[0]

    def ground(self, _used: Sequence[PublicTable]) -> Ground:
        """What the margins rest on."""
        return ground_of_guide(self.release)


def _in_subgroup(tables: Sequence[PublicTable], field: str, text: str) -> list[PublicTable]:
    found = [table for table in tables if table.by.get(field) == text]
    found = found or [table for table in tables if may_be_same(table.by.get(field, ""), text)]
    if not found:
        known = dict.fromkeys(table.by.get(field, "") for table in tables)
        raise InputError(
            f"the guide has no table with {field} {quoted(text)}. It has "
            f"{listed(map(quoted, known))}. Leave these rows out."
        )
    return found


def _described(
    name: str | None,
    options: InputOptions,
    tables: Sequence[PublicTable],
    layouts: tuple[Layout, ...],
) -> Described:
    named = [table for table in tables if table.table == name]
    by_count = any(table.sized_by_count for table in named)
    keys = sorted({key for table in named for key, _ in table.weak_subgroups})
    return Described(name, options, layouts, by_count, tuple(keys), options.decimal)
