"""The report as data. Its fields are the fields of report.json."""

import datetime
import platform
from dataclasses import dataclass, field, replace
from importlib import metadata
from typing import Annotated, Literal

from pydantic import Field

from reporter.analysis.advice import Advice, advise
from reporter.analysis.algorithms import Algorithm, study_algorithms
from reporter.analysis.comparison import Coverage
from reporter.analysis.evaluation import Evaluation
from reporter.analysis.focus import FocusReason, choose_focus
from reporter.analysis.setting import Setting
from reporter.analysis.usability import CountRow, analysts_table
from reporter.analysis.warnings import Caveat, find_caveats
from reporter.config.options import Options
from reporter.ingest.reading import Reading, Source
from reporter.review.change import Comparison
from reporter.review.verdict import Review, Verdict, review
from reporter.version import __version__

FORMAT: Literal[1] = 1
LIBRARIES = ("duckdb", "numpy", "scipy", "pandas", "matplotlib", "jinja2", "weasyprint")

ImageUrl = Annotated[str, Field(pattern=r"^data:image/(png|jpeg|svg\+xml);base64,[\w+/=]+$")]


@dataclass(frozen=True)
class Look:
    """The user's own files that shaped the pages."""

    logo: ImageUrl | None = None
    font: str | None = None
    templates: tuple[str, ...] = field(default_factory=tuple)


@dataclass(frozen=True)
class Report:
    format: Literal[1]
    date: datetime.date
    confidential: bool  # it names queries and their true answers
    focus: int
    focus_reason: FocusReason
    focus_verdict: Verdict | None  # None where no criterion selects the focus
    analysts_table: tuple[CountRow, ...]
    advice: Advice
    warnings: tuple[Caveat, ...]
    review: Review | None
    previous: Comparison | None
    algorithms: tuple[Algorithm, ...]
    regret_coverage: Coverage
    settings: Annotated[tuple[Setting, ...], Field(min_length=1)]
    inputs: tuple[Source, ...]
    reading: Reading
    options: Options
    look: Look
    versions: dict[str, str]

    @property
    def evaluation(self) -> Evaluation:
        return Evaluation(self.settings, self.inputs, self.reading)


def compose(
    evaluation: Evaluation,
    options: Options,
    date: datetime.date,
    *,
    show_queries: bool = False,
    previous: Comparison | None = None,
    look: Look | None = None,
    versions: dict[str, str] | None = None,
) -> Report:
    settings = evaluation.settings
    algorithms, coverage = study_algorithms(settings, options.baselines)
    outcome, verdicts = review(settings, options.criteria)
    focus, reason = choose_focus(settings, algorithms, options.focus, list(verdicts))
    broken = {one.algorithm for one in algorithms if one.exchangeability == "breaks"}
    exchangeable = settings[focus].algorithm not in broken
    if not show_queries:
        settings = tuple(replace(s, worst_queries=None) if s.worst_queries else s for s in settings)
    return Report(
        format=FORMAT,
        date=date,
        confidential=any(setting.worst_queries for setting in settings),
        focus=focus,
        focus_reason=reason,
        focus_verdict=verdicts.get(focus),
        analysts_table=analysts_table(settings[focus], options.tolerance),
        advice=advise(settings, focus, options.target, exchangeable=exchangeable),
        warnings=find_caveats(settings, algorithms, evaluation.reading, focus),
        review=outcome,
        previous=previous,
        algorithms=algorithms,
        regret_coverage=coverage,
        settings=settings,
        inputs=evaluation.inputs,
        reading=evaluation.reading,
        options=options,
        look=look or Look(),
        versions=versions or installed_versions(evaluation.reading),
    )


def installed_versions(reading: Reading) -> dict[str, str]:
    versions = {"reporter": __version__, "python": platform.python_version()}
    versions |= {name: metadata.version(name) for name in LIBRARIES}
    if reading.engine == "Spark":
        import pyspark  # Spark Connect and Databricks install it under other names

        versions["pyspark"] = pyspark.__version__
    return versions
