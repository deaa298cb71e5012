"""Every option that shapes a report. `Options` is what a report records; `Config` adds paths."""

import datetime
import os
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictFloat, field_validator

from reporter.ingest.options import InputOptions, MeasureKind
from reporter.levels import DEFAULT_COVERAGE, DEFAULT_TOLERANCE
from reporter.review.criteria import Criterion, Value
from reporter.tallies.request import Share, TopList, Total

Audience = Literal["audit", "review", "plain"]
Words = Annotated[str, Field(min_length=1)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Example(_Section):
    question: Words | None = None
    share: Annotated[StrictFloat, Field(gt=0, le=1)] = 0.216


class Release(_Section):
    prepared_by: Words | None = None
    privacy_unit: Words | None = None
    unprotected: tuple[Words, ...] = ()
    reviewers: tuple[Words, ...] = ()
    truth: Literal["public"] | None = None  # the "true" counts are public or already protected
    threshold: Annotated[StrictFloat, Field(gt=0, le=1e18)] | None = None


class Measure(_Section):
    column: Words
    kind: MeasureKind
    name: Words | None = None
    unit: Words | None = None


class TableSection(InputOptions):
    """Its paths or frames are None in `Options`, where it has the defaults of [input] too."""

    name: Words
    input: Any
    truth: Any = None


class Options(_Section):
    title: Words = "Accuracy report"
    unit: Words = "people"
    unit_singular: Words | None = None
    tolerance: Annotated[StrictFloat, Field(gt=0, lt=1)] = DEFAULT_TOLERANCE
    coverage: Annotated[StrictFloat, Field(gt=0, le=1)] = DEFAULT_COVERAGE
    target: Annotated[StrictFloat, Field(gt=0, allow_inf_nan=False)] | None = None
    baselines: tuple[Words, ...] = ("Identity", "Uniform")
    paper: Literal["A4", "Letter"] = "A4"
    input: InputOptions = InputOptions()
    focus: dict[str, Value] = {}
    example: Example = Example()
    release: Release = Release()
    criteria: tuple[Criterion, ...] = ()
    tables: tuple[TableSection, ...] = ()
    measures: tuple[Measure, ...] = ()
    totals: tuple[Total, ...] = ()
    shares: tuple[Share, ...] = ()
    rankings: tuple[TopList, ...] = ()
    # Display names: of any column or value, or in a table named after a column, of its values.
    labels: dict[str, Words | dict[str, Words]] = {}

    @field_validator("tables", "measures")
    @classmethod
    def _named_apart(cls, entries: tuple[Any, ...]) -> tuple[Any, ...]:
        columns = [one.column for one in entries if isinstance(one, Measure)]
        for names in (columns, [one.name or one.column for one in entries]):
            if twice := next((name for name in names if names.count(name) > 1), None):
                raise ValueError(f"{twice!r} stands twice; give each a name of its own")
        return entries

    def input_of(self, table: str | None) -> InputOptions:
        """The options that a table is read with: its own, or else those of [input]."""
        for section in self.tables:
            if section.name == table:
                return section
        return self.input


class InputSection(InputOptions):
    truth: Path | None = None


class Config(Options):
    """Paths stay out of `Options` so that a report is the same from any folder."""

    input: InputSection = InputSection()
    date: datetime.date | None = None
    logo: Path | None = None
    font: Path | None = None
    font_bold: Path | None = None
    templates: Path | None = None
    language: Words | Path = "en"  # a tag, or a .po file

    def options(self) -> Options:
        values = {name: getattr(self, name) for name in Options.model_fields}
        read = InputOptions(**self.input.model_dump(exclude={"truth"}))
        tables = [
            TableSection(name=table.name, input=None, **self._with_defaults(table))
            for table in self.tables
        ]
        totals = [total.model_copy(update={"map": _name_of(total.map)}) for total in self.totals]
        return Options.model_validate(values | {"input": read, "tables": tables, "totals": totals})

    def _with_defaults(self, table: TableSection) -> dict[str, Any]:
        names = set(InputOptions.model_fields)
        own = table.model_dump(include=names, exclude_unset=True)
        budgets = {"epsilon", "rho"}
        inherited = names - budgets if own.keys() & budgets else names
        return self.input.model_dump(include=inherited) | own


def _name_of(given: object) -> str | None:
    if given is None:
        return None
    return Path(given).name if isinstance(given, str | os.PathLike) else "frame"
