"""From inputs, or from a stored report, to an analysis."""

import datetime
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reporter.analysis.evaluation import Evaluation, evaluate
from reporter.analysis.figures.metric import MetricRequest
from reporter.api.requests import (
    as_list,
    every_input,
    figure_options,
    metric_requests,
    tables_of,
    tally_request,
)
from reporter.config.load import load_config
from reporter.config.options import Config, InputSection, Options
from reporter.errors import InputError
from reporter.record.report import Report, compose
from reporter.record.storage import is_report, load_report
from reporter.record.table import flat_rows
from reporter.render.edition import make_edition

if TYPE_CHECKING:
    import pandas as pd

PathName = str | os.PathLike[str]
OnStep = Callable[[str], None]


def quietly(step: str) -> None:
    """Progress for those who show none."""


@dataclass(frozen=True, repr=False)
class Analysis:
    """The figures of an evaluation, ready to look at or to `write`."""

    evaluation: Evaluation
    config: Config
    show_queries: bool = False
    input_paths: tuple[Path, ...] = ()
    hints: tuple[str, ...] = ()
    stored: Report | None = None  # the report that it was loaded from

    @property
    def table(self) -> "pd.DataFrame":
        """One row per setting, with the columns of errors.csv."""
        import pandas as pd  # slow to import, and the command line never needs it

        return pd.DataFrame(flat_rows(self.evaluation.settings))

    @cached_property
    def report(self) -> Report:
        """The findings, with the fields of report.json."""
        options, date = self.config.options(), self.date(self.config)
        report = compose(self.evaluation, options, date, show_queries=self.show_queries)
        return make_edition(report, "audit", self.config).report

    def date(self, config: Config) -> datetime.date:
        if config.date:
            return config.date
        if self.stored:
            return self.stored.date
        epoch = os.environ.get("SOURCE_DATE_EPOCH")
        try:
            return (
                datetime.datetime.fromtimestamp(int(epoch), datetime.UTC).date()
                if epoch
                else datetime.date.today()
            )
        except (ValueError, OverflowError, OSError) as error:
            raise InputError(
                f"SOURCE_DATE_EPOCH is {epoch!r}. Set it to seconds since 1970, or give --date."
            ) from error

    def fill(self, template: str, **more: object) -> str:
        return make_edition(self.report, "audit", self.config).templates.fill(template, **more)

    def __repr__(self) -> str:
        return self.fill("terminal/analysis.text").strip()

    def _repr_html_(self) -> str:
        return self.fill("notebook.html")


def analyze(
    inputs: object = None,
    truth: object = None,
    *,
    config: PathName | None = None,
    show_queries: bool = False,
    **options: Any,
) -> Analysis:
    """Read evaluation results and compute their figures.

    `inputs` is a path, a glob, a pandas, Polars, Arrow or Spark frame, a list of those, or a
    stored report; it is left out where `tables` names the inputs. `options` are the keys of the
    configuration file, with those of its `[input]` section given directly:
    `scale=20000`, `by="region"`, `tolerance=0.05`.
    """
    return prepare(inputs, truth, config, options, show_queries=show_queries).read(quietly)


@dataclass(frozen=True)
class Request:
    """Inputs with their options checked, before the long work of reading them."""

    inputs: Sequence[object]
    truth: object
    config: Config
    config_path: PathName | None
    show_queries: bool
    stored: Report | None
    every_group_at_every_budget: bool = False

    def paths(self) -> tuple[Path, ...]:
        from reporter.ingest.read import input_files

        named = (
            list(self.inputs) if self.stored else every_input(self.inputs, self.truth, self.config)
        )
        own = [Path(self.config_path)] if self.config_path else []
        return (*input_files(named), *own)

    def read(self, on_step: OnStep, questions: Sequence[MetricRequest] | None = None) -> Analysis:
        """`questions` are by default those of the criteria."""
        hints: tuple[str, ...] = ()
        if self.stored:
            evaluation = self.stored.evaluation
        else:
            from reporter.ingest.read import read_tallies  # a stored report needs no engine

            config = self.config
            questions = metric_requests(config) if questions is None else questions
            asked = tally_request(config, questions, show_queries=self.show_queries)
            asked = replace(asked, every_group_at_every_budget=self.every_group_at_every_budget)
            tallies = read_tallies(tables_of(self.inputs, self.truth, config), asked, on_step)
            on_step("Computing the figures")
            evaluation = evaluate(
                tallies, config.tolerance, config.coverage, questions, config.release.threshold
            )
            hints = tallies.hints
        if self.show_queries and not any(setting.worst_queries for setting in evaluation.settings):
            hints += ("This input holds no single queries, so --show-queries has none to list.",)
        return Analysis(
            evaluation, self.config, self.show_queries, self.paths(), hints, self.stored
        )


def prepare(
    inputs: object,
    truth: object,
    config_path: PathName | None,
    options: Mapping[str, Any],
    *,
    show_queries: bool = False,
) -> Request:
    items = as_list(inputs)
    reports = [Path(i) for i in items if isinstance(i, str | os.PathLike) and is_report(Path(i))]
    if reports and (len(items) > 1 or truth is not None):
        raise InputError(
            f"{reports[0]} is a finished report, built again alone. Leave out the other inputs."
        )
    stored = load_report(reports[0]) if reports else None
    config = load_config(
        config_path, as_flags(options), config_of(stored.options) if stored else None
    )
    if stored:
        check_same_figures(stored.options, config.options(), "Build from the inputs instead.")
    truth = config.input.truth if truth is None else truth
    return Request(items, truth, config, config_path, show_queries, stored)


def config_of(options: Options) -> Config:
    return Config.model_validate(options.model_dump())


def as_flags(options: Mapping[str, Any]) -> dict[str, Any]:
    """Keywords, with the input options gathered as in the configuration file."""
    read = {key: value for key, value in options.items() if key in InputSection.model_fields}
    return {key: value for key, value in options.items() if key not in read} | {"input": read}


def check_same_figures(before: Options, after: Options, remedy: str) -> None:
    old, new = map(figure_options, (before, after))
    if key := next((key for key in old if old[key] != new[key]), None):
        change = "" if isinstance(old[key], list) else f" from {old[key]!r} to {new[key]!r}"
        raise InputError(
            f"{key} cannot change{change}: the figures were already computed with it. {remedy}"
        )
