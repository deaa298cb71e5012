"""Every option that shapes a report. `Options` is what a report records; `Config` adds paths."""

import datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictFloat

from reporter.ingest.options import InputOptions
from reporter.levels import DEFAULT_COVERAGE, DEFAULT_TOLERANCE
from reporter.review.criteria import Criterion, Value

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

    def options(self) -> Options:
        values = {name: getattr(self, name) for name in Options.model_fields}
        read = InputOptions(**self.input.model_dump(exclude={"truth"}))
        return Options.model_validate(values | {"input": read})
