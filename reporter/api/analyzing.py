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
from reporter.analysis.forecast.limits import ErrorLimit
from reporter.api.composing import compose_report
from reporter.api.requests import (
    as_list,
    error_limits,
    every_input,
    figure_options,
    metric_requests,
    noise_claims,
    tables_of,
    tally_request,
    user_path,
)
from reporter.config.load import load_config
from reporter.config.options import Config, InputSection, Options
from reporter.errors import InputError
from reporter.record.report import Report
from reporter.record.storage import is_report, load_report
from reporter.record.table import flat_rows
from reporter.render.edition import make_edition

if TYPE_CHECKING:
    import pandas as pd

PathName = str | os.PathLike[str]
OnStep = Callable[[str], None]  # is told of each stage as it begins


def quietly(step: str) -> None:
    """An `OnStep` that shows no progress."""


@dataclass(frozen=True, repr=False)
class Analysis:
    """The figures of an evaluation, ready to look at or to `write`."""

    evaluation: Evaluation
    config: Config
    show_queries: bool = False  # whether reports list the worst queries, with their true counts
    input_paths: tuple[Path, ...] = ()  # the files that were read, which are never overwritten
    hints: tuple[str, ...] = ()  # remarks on the input for the user, which no report holds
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
        report = compose_report(
            self.evaluation, options, date, stored=self.stored, show_queries=self.show_queries
        )
        return make_edition(report, "audit", self.config).report

    def date(self, config: Config) -> datetime.date:
        """The date for a report: that of `config`, or of the stored report, or of the build."""
        if config.date:
            return config.date
        if self.stored:
            return self.stored.date
        return _date_of_build()

    def fill(self, template: str, **more: object) -> str:
        """The text of a template for this analysis. `more` adds to the names that it sees."""
        return make_edition(self.report, "audit", self.config).templates.fill(template, **more)

    def __repr__(self) -> str:
        return self.fill("terminal/analysis.text").strip()

    def _repr_html_(self) -> str:
        return self.fill("notebook.html")


def _date_of_build() -> datetime.date:
    """Today, unless SOURCE_DATE_EPOCH fixes the date for a reproducible build."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    if not epoch:
        return datetime.date.today()
    try:
        return datetime.datetime.fromtimestamp(int(epoch), datetime.UTC).date()
    except (ValueError, OverflowError, OSError) as error:
        raise InputError(
            f"SOURCE_DATE_EPOCH is {epoch!r}. Set it to seconds since 1970, or give --date."
        ) from error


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
    `scale=20000`, `by="region"`, `tolerance=0.05`, `absolute_tolerance=5`.
    """
    return prepare(inputs, truth, config, options, show_queries=show_queries).read(quietly)


@dataclass(frozen=True)
class AnalysisRequest:
    """Inputs with their options checked, before the long work of reading them."""

    inputs: Sequence[object]
    truth: object
    config: Config
    config_path: PathName | None = None
    show_queries: bool = False
    stored: Report | None = None  # the report that `inputs` names, if it names one
    every_group_at_every_budget: bool = False  # joins as release 0.1 did, to verify its reports
    as_before_0_3: bool = False  # reads as those releases did, for the same reason
    # What to count and to forecast, where that is not what the criteria ask for.
    metrics: Sequence[MetricRequest] | None = None
    limits: Sequence[ErrorLimit] | None = None

    def paths(self) -> tuple[Path, ...]:
        """Every file that is read, the configuration included."""
        from reporter.ingest.read import input_files

        if self.stored:
            paths = list(input_files(self.inputs))
        else:
            paths = list(input_files(every_input(self.inputs, self.truth, self.config)))
        if self.config_path:
            paths.append(Path(self.config_path))
        return tuple(paths)

    def read(self, on_step: OnStep) -> Analysis:
        """Reads the inputs and computes their figures."""
        hints: tuple[str, ...] = ()
        if self.stored:
            evaluation = self.stored.evaluation
        else:
            evaluation, hints = self._evaluate(on_step)
        if self.show_queries and not any(setting.worst_queries for setting in evaluation.settings):
            hints += ("This input holds no single queries, so --show-queries has none to list.",)
        return Analysis(
            evaluation, self.config, self.show_queries, self.paths(), hints, self.stored
        )

    def _evaluate(self, on_step: OnStep) -> tuple[Evaluation, tuple[str, ...]]:
        """Runs ingest and analysis. Gives the figures, and the hints from ingest."""
        from reporter.ingest.read import read_tallies  # a stored report needs no engine

        config = self.config
        metrics = metric_requests(config) if self.metrics is None else self.metrics
        limits = error_limits(config) if self.limits is None else self.limits
        request = tally_request(config, metrics, show_queries=self.show_queries)
        request = replace(
            request,
            every_group_at_every_budget=self.every_group_at_every_budget,
            as_before_0_3=self.as_before_0_3,
        )
        tallies = read_tallies(tables_of(self.inputs, self.truth, config), request, on_step)
        on_step("Computing the figures")
        evaluation = evaluate(
            tallies,
            config.tolerance,
            config.coverage,
            metrics,
            limits,
            config.release.threshold,
            noise_claims(config.options()),
            config.absolute_tolerance,
        )
        return evaluation, tallies.hints


def prepare(
    inputs: object,
    truth: object,
    config_path: PathName | None,
    options: Mapping[str, Any],
    *,
    show_queries: bool = False,
) -> AnalysisRequest:
    """Checks the options, and loads a stored report if that is the input."""
    items = as_list(inputs)
    if config_path is not None:
        config_path = user_path(config_path)
    stored = _stored_report(items, truth)
    base = config_of(stored.options) if stored else None
    config = load_config(config_path, as_flags(options), base)
    if stored:
        check_same_figures(stored.options, config.options(), "Build from the inputs instead.")
    if truth is None:
        truth = config.input.truth
    return AnalysisRequest(items, truth, config, config_path, show_queries, stored)


def _stored_report(inputs: Sequence[object], truth: object) -> Report | None:
    """The finished report among the inputs, which must be the only one of them."""
    for item in inputs:
        if isinstance(item, str | os.PathLike) and is_report(user_path(item)):
            if len(inputs) > 1 or truth is not None:
                raise InputError(
                    f"{Path(item)} is a finished report, built again alone. "
                    "Leave out the other inputs."
                )
            return load_report(user_path(item))
    return None


def config_of(options: Options) -> Config:
    """A configuration that holds a report's recorded options, and no paths."""
    return Config.model_validate(options.model_dump())


def as_flags(options: Mapping[str, Any]) -> dict[str, Any]:
    """Keywords, with the input options gathered under `input` as in the configuration file."""
    section = {key: value for key, value in options.items() if key in InputSection.model_fields}
    others = {key: value for key, value in options.items() if key not in section}
    return others | {"input": section}


def check_same_figures(before: Options, after: Options, remedy: str) -> None:
    """Refuses a change of any option that the figures were computed with."""
    old, new = figure_options(before), figure_options(after)
    for key in old:
        if old[key] == new[key]:
            continue
        change = "" if isinstance(old[key], list) else f" from {old[key]!r} to {new[key]!r}"
        raise InputError(
            f"{key} cannot change{change}: the figures were already computed with it. {remedy}"
        )
