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
from reporter.analysis.findings.totals import biased_totals
from reporter.analysis.findings.tuning import Tuning, tuning_beside
from reporter.analysis.findings.usability import CountRow, analysts_table
from reporter.analysis.findings.warnings import Caveat, find_caveats
from reporter.config.options import Options
from reporter.review.change import Comparison, with_flattery
from reporter.review.judgement import Verdict
from reporter.review.ledger import Ledger, ledger_of, limit_rulings
from reporter.review.noise import noise_rulings
from reporter.review.plan.split import Plan, plan_of
from reporter.review.verdict import Check, Review, criteria_rulings, review_of, verdict_on
from reporter.tallies.reading import Reading, Source
from reporter.tallies.tables import TopOverlap
from reporter.version import __version__

FORMAT: Literal[2] = 2
LIBRARIES = ("duckdb", "numpy", "scipy", "pandas", "matplotlib", "jinja2", "weasyprint")

ImageUrl = Annotated[str, Field(pattern=r"^data:image/(png|jpeg|svg\+xml);base64,[\w+/=]+$")]


@dataclass(frozen=True)
class Branding:
    """The user's own files that shaped the pages: a logo, a font and templates."""

    logo: ImageUrl | None = None
    font: str | None = None
    templates: tuple[str, ...] = field(default_factory=tuple)


@dataclass(frozen=True)
class PartChecks:
    """How one part of the release fares against the criteria that cover it."""

    setting: int  # its index in the report's settings
    verdict: Verdict | None  # None where no criterion judges its accuracy, or faults it
    checks: tuple[Check, ...]


@dataclass(frozen=True)
class Report:
    """Everything that a report says, as data: figures, findings, verdicts and provenance.

    Findings point at settings by their index in `settings`.
    """

    format: Literal[1, 2]
    date: datetime.date
    confidential: bool  # it names queries and their true answers
    focus: int  # the setting that page one is about
    focus_reason: FocusReason
    focus_verdict: Verdict | None  # None where no criterion judges its accuracy, or faults it
    analysts_table: tuple[CountRow, ...]  # supposed counts, for a focus that has no guide
    advice: Advice | None  # None where the release has no counts
    warnings: tuple[Caveat, ...]
    review: Review | None  # None where nothing is checked
    previous: Comparison | None  # the change since the report given as --previous
    algorithms: tuple[AlgorithmFindings, ...]
    regret_coverage: RegretCoverage
    settings: Annotated[tuple[Setting, ...], Field(min_length=1)]
    inputs: tuple[Source, ...]
    reading: Reading
    options: Options
    look: Branding
    versions: dict[str, str]  # of reporter, Python and the libraries that computed it
    # Earlier releases stored none of the following, so each needs a default.
    focus_checks: tuple[Check, ...] = ()
    lean: Lean | None = None  # whether the focus's counts run high or low
    ranking: AlgorithmRanking | None = None
    trends: Trends | None = None
    size_burden: SizeBurden | None = None
    parts: Parts | None = None  # None where the release has only one
    counts_focus: int | None = None  # whose scaled error is told: the focus, if that is of counts
    series: Series | None = None  # the parts in the order of their dates or numbers
    tuning: Tuning | None = None
    rankings: tuple[TopOverlap, ...] = ()
    part_checks: tuple[PartChecks, ...] = ()  # of each part of the release that is judged
    budget: Ledger | None = None  # what the focus's release spends
    plan: Plan | None = None  # None where no criterion limits the release's error
    biased_totals: tuple[int, ...] = ()  # the totals in which errors pile up, beyond chance

    @property
    def release(self) -> tuple[int, ...]:
        """The focus and the other parts of its release, the worst served first."""
        return self.parts.settings if self.parts else (self.focus,)

    @property
    def evaluation(self) -> Evaluation:
        """The figures and inputs alone, from which all findings can be made again."""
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
    """Makes every finding and verdict from the figures and the options, as one `Report`."""
    settings = evaluation.settings
    if not show_queries:
        settings = tuple(map(_without_queries, settings))
    algorithms, coverage = study_algorithms(settings, options.baselines)
    unprotected = options.release.unprotected
    faults = noise_faults(settings, unprotected)
    rulings = criteria_rulings(settings, options.criteria, faults, previous)
    # Too little noise draws the focus to it. Enough noise is no reason to be the focus.
    _, checks = review_of([*rulings, *noise_rulings(settings, unprotected, only_failures=True)])
    unmet = {index: _count_unmet(setting_checks) for index, setting_checks in checks.items()}
    focus, reason = choose_focus(settings, algorithms, options.focus, unmet, faults)
    tuning = tuning_beside(settings, focus, unmet, faults)
    parts = compare_parts(settings, focus, tuning.best if tuning else None)
    release = parts.settings if parts else (focus,)

    # The total is that of the focus's release, so its limit has no say in choosing the focus.
    ledger = ledger_of(settings, release, options.budget)
    rulings += noise_rulings(settings, unprotected)
    outcome, checks = review_of([*rulings, *limit_rulings(ledger, focus, release)])

    # Only published counts have a scaled error, and these findings are about that.
    counts_focus = counts_beside(settings, focus, parts)
    table: tuple[CountRow, ...] = ()
    advice = trends = burden = None
    if counts_focus is not None:
        counts = settings[counts_focus]
        exchangeable = not any(
            findings.algorithm == counts.algorithm and findings.exchangeability == "breaks"
            for findings in algorithms
        )
        table = analysts_table(counts, options.tolerance)
        advice = advise(settings, counts_focus, options.target, exchangeable=exchangeable)
        trends = find_trends(settings, algorithms, counts_focus)
        burden = size_burden(counts)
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
        previous=with_flattery(previous, settings) if previous else None,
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
        counts_focus=counts_focus,
        series=find_series(settings, focus, release),
        tuning=tuning,
        rankings=evaluation.rankings,
        part_checks=checks_on(release, checks),
        budget=ledger,
        biased_totals=biased_totals(settings),
        plan=plan_of(settings, options.criteria, release, ledger, faults),
    )


def _count_unmet(checks: Sequence[Check]) -> tuple[int, int]:
    """How many of a setting's checks failed, and how many are inconclusive."""
    verdicts = [check.verdict for check in checks]
    return verdicts.count("fail"), verdicts.count("inconclusive")


def checks_on(parts: Sequence[int], checks: Mapping[int, list[Check]]) -> tuple[PartChecks, ...]:
    """The verdict and the checks of each part that some criterion covers."""
    return tuple(
        PartChecks(part, verdict_on(checks[part]), tuple(checks[part]))
        for part in parts
        if part in checks
    )


def refocused(report: Report, part: int) -> Report:
    """The report as it stands for another part of its release."""
    if part == report.focus:
        return report
    checks_by_part = {checks.setting: checks for checks in report.part_checks}
    checks = checks_by_part.get(part, PartChecks(part, None, ()))
    return replace(
        report,
        focus=part,
        focus_verdict=checks.verdict,
        focus_checks=checks.checks,
        lean=_lean(report.settings, part),
        analysts_table=analysts_table(report.settings[part], report.options.tolerance),
    )


def _lean(settings: Sequence[Setting], index: int) -> Lean | None:
    return lean_of(settings[index], max(len(private_indices(settings)), 1))


def _without_queries(setting: Setting) -> Setting:
    if not setting.worst_queries:
        return setting
    counted = tuple(replace(result, queries=None) for result in setting.counted)
    return replace(setting, worst_queries=None, counted=counted)


def installed_versions(reading: Reading) -> dict[str, str]:
    """The versions of reporter, Python and the libraries that a report depends on."""
    versions = {"reporter": __version__, "python": platform.python_version()}
    versions |= {name: metadata.version(name) for name in LIBRARIES}
    if reading.engine == "Spark":
        import pyspark  # Spark Connect and Databricks install it under other names

        versions["pyspark"] = pyspark.__version__
    return versions
