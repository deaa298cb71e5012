"""Every option that shapes a report. `Options` is what a report records; `Config` adds paths."""

import datetime
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictFloat, field_validator

from reporter.ingest.options import NOISE_SIZES, InputOptions, MeasureKind, NoiseOptions
from reporter.levels import DEFAULT_COVERAGE, DEFAULT_TOLERANCE
from reporter.review.criteria import BUILT_IN_METRICS, Criterion, Value
from reporter.review.ledger import Budget
from reporter.tallies.request import Share, TopList, Total

Audience = Literal["audit", "review", "plain"]
Text = Annotated[str, Field(min_length=1)]

PATH_KEYS = ("logo", "font", "font_bold", "templates")  # the fields of `Config` that are paths
_LINK = re.compile(r"(https?://|mailto:)[^\s/]\S*", re.IGNORECASE)


class _Section(BaseModel):
    """A part of the configuration, which is frozen and refuses unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Example(_Section):
    """The `[example]` section: the question that the worked example is about."""

    question: Text | None = None
    share: Annotated[StrictFloat, Field(gt=0, le=1)] = 0.216  # of the records; only supposed


class Release(_Section):
    """The `[release]` section: what the publisher declares about the release."""

    prepared_by: Text | None = None
    privacy_unit: Text | None = None  # what the guarantee protects, such as "one patient"
    unprotected: tuple[Text, ...] = ()  # what is published without noise, on purpose
    reviewers: tuple[Text, ...] = ()  # each gets a line to sign
    truth: Literal["public"] | None = None  # the "true" counts are public or already protected
    # Counts below this are left out on purpose.
    threshold: Annotated[StrictFloat, Field(gt=0, le=1e18)] | None = None
    # The rest is for the plain brief.
    method: Text | None = None  # how figures were changed: "noise", "synthetic" or a sentence
    about: Text | None = None  # what was counted, in a sentence or two
    publisher: Text | None = None
    contact: Text | None = None  # how to reach the publisher
    link: Text | None = None  # to the data, or to more about it

    @field_validator("method")
    @classmethod
    def _refuse_misspelt_method(cls, method: str | None) -> str | None:
        # Some scripts have no spaces, but those are not ASCII.
        is_word = method is not None and method.isascii() and len(method.split()) < 2
        if is_word and method not in ("noise", "synthetic"):
            raise ValueError(
                f'{method!r} is not a method. Give "noise", "synthetic" or a whole sentence'
            )
        return method

    @field_validator("link")
    @classmethod
    def _refuse_other_schemes(cls, link: str | None) -> str | None:
        if link is not None and not (link.isprintable() and _LINK.fullmatch(link)):
            raise ValueError(
                f"{link!r} is not a link. Start it with https://, http:// or mailto:, "
                "and leave out spaces"
            )
        return link


class Measure(NoiseOptions):
    """A `[[measures]]` entry: a column of counts, sums or means to report on, and its noise."""

    column: Text
    kind: MeasureKind
    name: Text | None = None  # what the pages call it, if not by its column
    unit: Text | None = None  # of its values, such as "dollars"


class TableSection(InputOptions):
    """A `[[tables]]` entry: one table of a release, with the options to read it.

    In `Options` it has no paths or frames, and it has taken on the defaults of `[input]`.
    """

    name: Text
    input: Any  # its released values: a path, a frame or a list of those
    truth: Any = None  # its true values, if they are not in `input`


class Options(_Section):
    """The options that shape a report, as report.json records them."""

    title: Text = "Accuracy report"
    unit: Text = "people"  # what a record is, in the plural
    unit_singular: Text | None = None  # for a plural that is not regular
    # A count is close when it is off by at most this share of the truth.
    tolerance: Annotated[StrictFloat, Field(gt=0, lt=1)] = DEFAULT_TOLERANCE
    # A count is also close when it is off by at most this many records, whatever its size.
    absolute_tolerance: Annotated[StrictFloat, Field(gt=0, le=1e18)] | None = None
    # Counts of some size are dependable when at least this share of them are close.
    coverage: Annotated[StrictFloat, Field(gt=0, le=1)] = DEFAULT_COVERAGE
    # The scaled error that the advice aims for. None is the next level down.
    target: Annotated[StrictFloat, Field(gt=0, allow_inf_nan=False)] | None = None
    baselines: tuple[Text, ...] = ("Identity", "Uniform")  # algorithms that others should beat
    paper: Literal["A4", "Letter"] = "A4"
    input: InputOptions = InputOptions()
    focus: dict[str, Value] = {}  # the fields of the setting that page one is about
    example: Example = Example()
    release: Release = Release()
    criteria: tuple[Criterion, ...] = ()
    budget: Budget | None = None  # None asks for no total
    tables: tuple[TableSection, ...] = ()
    measures: tuple[Measure, ...] = ()
    totals: tuple[Total, ...] = ()
    shares: tuple[Share, ...] = ()
    rankings: tuple[TopList, ...] = ()
    # Display names: of any column or value, or in a table named after a column, of its values.
    labels: dict[str, Text | dict[str, Text]] = {}

    @field_validator("tables", "measures")
    @classmethod
    def _refuse_repeated_names(cls, entries: tuple[Any, ...]) -> tuple[Any, ...]:
        _refuse_repeats([entry.column for entry in entries if isinstance(entry, Measure)])
        _refuse_repeats([entry.name or entry.column for entry in entries])
        return entries

    @field_validator("criteria")
    @classmethod
    def _refuse_built_in_metrics(cls, criteria: tuple[Criterion, ...]) -> tuple[Criterion, ...]:
        for rule in criteria:
            if rule.metric in BUILT_IN_METRICS:
                remedy = BUILT_IN_METRICS[rule.metric]
                raise ValueError(f"{rule.metric} needs no criterion; {remedy}")
        return criteria

    def input_of(self, table: str | None) -> InputOptions:
        """The options that a table is read with: its own, or else those of [input]."""
        for section in self.tables:
            if section.name == table:
                return section
        return self.input


class InputSection(InputOptions):
    """The `[input]` section: the options to read the input, and where its truth lies."""

    truth: Path | None = None


class Config(Options):
    """The whole configuration: the options, with the paths and the choices of one build.

    Paths stay out of `Options` so that a report is the same from any folder.
    """

    input: InputSection = InputSection()
    date: datetime.date | None = None
    logo: Path | None = None
    font: Path | None = None
    font_bold: Path | None = None
    templates: Path | None = None
    language: Text | Path = "en"  # a tag, or a .po file

    def options(self) -> Options:
        """The part that a report records, in which a map is known by its file's name alone."""
        values = {name: getattr(self, name) for name in Options.model_fields}
        values["input"] = InputOptions(**self.input.model_dump(exclude={"truth"}))
        values["tables"] = [self._recorded_table(table) for table in self.tables]
        values["totals"] = [
            total.model_copy(update={"map": _map_name(total.map)}) for total in self.totals
        ]
        return Options.model_validate(values)

    def _recorded_table(self, table: TableSection) -> TableSection:
        """A table without its paths, and with the defaults of `[input]` for what it leaves open."""
        names = set(InputOptions.model_fields)
        stated = table.model_dump(include=names, exclude_unset=True)
        if "epsilon" in stated or "rho" in stated:
            names -= {"epsilon", "rho"}  # a budget of either kind overrides both
        if table.states_size:
            names -= set(NOISE_SIZES)  # and so does a size of noise
        defaults = self.input.model_dump(include=names)
        return TableSection(name=table.name, input=None, **(defaults | stated))


def _refuse_repeats(names: list[str]) -> None:
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"{name!r} stands twice; give each a name of its own")


def _map_name(given: object) -> str | None:
    if given is None:
        return None
    if isinstance(given, str | os.PathLike):
        return Path(given).name
    return "frame"
