"""The report as data. Its fields are the fields of report.json."""

import datetime
import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import metadata
from typing import Annotated, Literal

from pydantic import Field

from reporter.analysis.evaluation import Evaluation
from reporter.analysis.figures.setting import Setting, private_indices
from reporter.analysis.findings.advice import Advice, advise
from reporter.analysis.findings.algorithms import AlgorithmFindings, study_algorithms
from reporter.analysis.findings.comparison import RegretCoverage
from reporter.analysis.findings.focus import FocusReason, choose_focus
from reporter.analysis.findings.lean import Lean, lean_of
from reporter.analysis.findings.noise_faults import noise_faults
from reporter.analysis.findings.parts import Parts, compare_parts, counts_beside
from reporter.analysis.findings.ranking import AlgorithmRanking, rank_algorithms
from reporter.analysis.findings.series import Series, find_series
from reporter.analysis.findings.sizes import SizeBurden, size_burden
from reporter.analysis.findings.sweeps import Trends, find_trends
from reporter.analysis.findings.tuning import Tuning, tuning_beside
from reporter.analysis.findings.usability import CountRow, analysts_table
from reporter.analysis.findings.warnings import Caveat, find_caveats
from reporter.config.options import Options
from reporter.review.change import Comparison, with_flattery
from reporter.review.verdict import Check, Review, Verdict, review, verdict_on
from reporter.tallies.reading import Reading, Source
from reporter.tallies.tables import TopOverlap
from reporter.version import __version__

FORMAT: Literal[2] = 2
LIBRARIES = ("duckdb", "numpy", "scipy", "pandas", "matplotlib", "jinja2", "weasyprint")

ImageUrl = Annotated[str, Field(pattern=r"^data:image/(png|jpeg|svg\+xml);base64,[\w+/=]+$")]


@dataclass(frozen=True)
class Branding:
    """The user's own files that shaped the pages."""

    logo: ImageUrl | None = None
    font: str | None = None
    templates: tuple[str, ...] = field(default_factory=tuple)


@dataclass(frozen=True)
class PartChecks:
    setting: int
    verdict: Verdict | None  # None where no criterion judges its accuracy, or faults it
    checks: tuple[Check, ...]


@dataclass(frozen=True)
class Report:
    format: Literal[1, 2]
    date: datetime.date
    confidential: bool  # it names queries and their true answers
    focus: int
    focus_reason: FocusReason
    focus_verdict: Verdict | None  # None where no criterion judges its accuracy, or faults it
    analysts_table: tuple[CountRow, ...]
    advice: Advice | None  # None where the release has no counts
    warnings: tuple[Caveat, ...]
    review: Review | None
    previous: Comparison | None
    algorithms: tuple[AlgorithmFindings, ...]
    regret_coverage: RegretCoverage
    settings: Annotated[tuple[Setting, ...], Field(min_length=1)]
    inputs: tuple[Source, ...]
    reading: Reading
    options: Options
    look: Branding
    versions: dict[str, str]
    # Earlier releases stored none of the following, so each needs a default.
    focus_checks: tuple[Check, ...] = ()
    lean: Lean | None = None
    ranking: AlgorithmRanking | None = None
    trends: Trends | None = None
    size_burden: SizeBurden | None = None
    parts: Parts | None = None
    counts_focus: int | None = None  # whose scaled error is told: the focus, if that is of counts
    series: Series | None = None
    tuning: Tuning | None = None
    rankings: tuple[TopOverlap, ...] = ()
    part_checks: tuple[PartChecks, ...] = ()  # of each part of the release that is judged

    @property
    def release(self) -> tuple[int, ...]:
        """The focus and the other parts of its release, the worst served first."""
        return self.parts.settings if self.parts else (self.focus,)

    @property
    def evaluation(self) -> Evaluation:
        return Evaluation(self.settings, self.inputs, self.reading, self.rankings)


def compose(
    evaluation: Evaluation,
    options: Options,
    date: datetime.date,
    *,
    show_queries: bool = False,
    previous: Comparison | None = None,
    look: Branding | None = None,
    versions: dict[str, str] | None = None,
) -> Report:
    settings = evaluation.settings
    if not show_queries:
        settings = tuple(_without_queries(s) if s.worst_queries else s for s in settings)
    algorithms, coverage = study_algorithms(settings, options.baselines)
    unprotected = options.release.unprotected
    faults = noise_faults(settings, unprotected)
    outcome, checks = review(settings, options.criteria, faults)
    unmet = {
        index: (
            sum(c.verdict == "fail" for c in own),
            sum(c.verdict == "inconclusive" for c in own),
        )
        for index, own in checks.items()
    }
    focus, reason = choose_focus(settings, algorithms, options.focus, unmet, faults)
    broken = {one.algorithm for one in algorithms if one.exchangeability == "breaks"}
    tuning = tuning_beside(settings, focus, unmet, faults)
    parts = compare_parts(settings, focus, tuning.best if tuning else None)
    release = parts.settings if parts else (focus,)
    counts = counts_beside(settings, focus, parts)
    table: tuple[CountRow, ...] = ()
    advice = trends = burden = None
    if counts is not None:
        exchangeable = settings[counts].algorithm not in broken
        table = analysts_table(settings[counts], options.tolerance)
        advice = advise(settings, counts, options.target, exchangeable=exchangeable)
        trends, burden = find_trends(settings, algorithms, counts), size_burden(settings[counts])
    return Report(
        format=FORMAT,
        date=date,
        confidential=any(setting.worst_queries for setting in settings),
        focus=focus,
        focus_reason=reason,
        focus_verdict=verdict_on(checks.get(focus, ())),
        analysts_table=table,
        advice=advice,
        warnings=find_caveats(
            settings, algorithms, evaluation.reading, focus, release, unprotected
        ),
        review=outcome,
        previous=previous and with_flattery(previous, settings),
        algorithms=algorithms,
        regret_coverage=coverage,
        settings=settings,
        inputs=evaluation.inputs,
        reading=evaluation.reading,
        options=options,
        look=look or Branding(),
        versions=versions or installed_versions(evaluation.reading),
        focus_checks=tuple(checks.get(focus, ())),
        lean=_lean(settings, focus),
        ranking=rank_algorithms(algorithms),
        trends=trends,
        size_burden=burden,
        parts=parts,
        counts_focus=counts,
        series=find_series(settings, focus, release),
        tuning=tuning,
        rankings=evaluation.rankings,
        part_checks=checks_on(release, checks),
    )


def checks_on(parts: Sequence[int], checks: Mapping[int, list[Check]]) -> tuple[PartChecks, ...]:
    judged = (index for index in parts if index in checks)
    return tuple(PartChecks(at, verdict_on(checks[at]), tuple(checks[at])) for at in judged)


def refocused(report: Report, part: int) -> Report:
    """The report as it stands for another part of its release."""
    if part == report.focus:
        return report
    own = next((one for one in report.part_checks if one.setting == part), None)
    return replace(
        report,
        focus=part,
        focus_verdict=own.verdict if own else None,
        focus_checks=own.checks if own else (),
        lean=_lean(report.settings, part),
        analysts_table=analysts_table(report.settings[part], report.options.tolerance),
    )


def _lean(settings: Sequence[Setting], index: int) -> Lean | None:
    return lean_of(settings[index], max(len(private_indices(settings)), 1))


def _without_queries(setting: Setting) -> Setting:
    counted = tuple(replace(one, queries=None) for one in setting.counted)
    return replace(setting, worst_queries=None, counted=counted)


def installed_versions(reading: Reading) -> dict[str, str]:
    versions = {"reporter": __version__, "python": platform.python_version()}
    versions |= {name: metadata.version(name) for name in LIBRARIES}
    if reading.engine == "Spark":
        import pyspark  # Spark Connect and Databricks install it under other names

        versions["pyspark"] = pyspark.__version__
    return versions
