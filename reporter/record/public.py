"""The report as the public may see it: nothing in it depends on the size of a few dropped groups.

An average over all groups, a total or the choice of the worst part could each be solved for them.
So all findings are made again from the published counts alone. Only the verdicts, and the warnings
of missing noise, are kept.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from reporter.analysis.figures.setting import FIGURES, Setting
from reporter.analysis.figures.setting_tallies import SizeClass
from reporter.analysis.findings.comparison import with_ratios
from reporter.analysis.findings.noise_faults import noise_faults
from reporter.analysis.findings.warnings import Caveat
from reporter.config.options import Options
from reporter.levels import level_of
from reporter.record.report import Report, checks_on, compose
from reporter.review.ledger import limit_rulings
from reporter.review.noise import noise_rulings
from reporter.review.verdict import ChecksBySetting, criteria_rulings, review_of, verdict_on

FEWEST_GROUPS = 10  # behind a figure that the public may see


def drops_few(setting: Setting) -> bool:
    """Whether so few groups were dropped that an average could give their true sizes away.

    That is also so where many were dropped, but a few large ones outweigh the rest.
    """
    dropped = {
        size_class.low: round(size_class.answers * (size_class.dropped_share or 0))
        for size_class in setting.size_classes or ()
    }
    total_weight = sum(low * count for low, count in dropped.items())
    answers_so_far = 0
    weight_of_few = 0
    for low, count in sorted(dropped.items(), reverse=True):
        answers_so_far += count
        if answers_so_far >= FEWEST_GROUPS * setting.trials:
            return 2 * weight_of_few > total_weight
        weight_of_few += low * count
    return answers_so_far > 0


def public_report(report: Report) -> Report:
    """The report composed again from the figures that the brief may use."""
    options = report.options
    if options.release.truth == "public" or not any(map(drops_few, report.settings)):
        return report
    hides_derived = any(drops_few(setting) and not setting.derived for setting in report.settings)
    # Totals and shares come last, so the others keep their places without them.
    kept = [setting for setting in report.settings if not (setting.derived and hides_derived)]
    settings = with_ratios([_public_setting(setting) for setting in kept])
    rankings = () if hides_derived else report.rankings
    evaluation = replace(report.evaluation, settings=settings, rankings=rankings)
    hidden_tables = {setting.table for setting in report.settings}
    hidden_tables -= {setting.table for setting in settings}
    public_options = _without_limit(_without_tables(options, hidden_tables))
    public = compose(evaluation, public_options, report.date, look=report.look)
    checks = _checks_of(report)
    return replace(
        public,
        options=options,
        review=report.review,
        warnings=_with_warnings_on_noise(public, report),
        focus_verdict=verdict_on(checks.get(public.focus, ())),
        focus_checks=tuple(checks.get(public.focus, ())),
        part_checks=checks_on(public.release, checks),
    )


def _with_warnings_on_noise(public: Report, report: Report) -> tuple[Caveat, ...]:
    """The public warnings, after those of missing noise, which rest on figures that are hidden."""
    codes = ("no_noise", "too_little_noise")
    on_noise = [warning for warning in report.warnings if warning.code in codes]
    others = [warning for warning in public.warnings if warning.code not in codes]
    return (*on_noise, *others)


def _checks_of(report: Report) -> ChecksBySetting:
    """The checks on every setting, of which a report keeps only those on the focus's release."""
    options = report.options
    faults = noise_faults(report.settings, options.release.unprotected)
    rulings = criteria_rulings(report.settings, options.criteria, faults, report.previous)
    rulings += noise_rulings(report.settings, options.release.unprotected)
    if report.budget:
        rulings += limit_rulings(report.budget, report.focus, report.release)
    _, checks = review_of(rulings)
    return checks


def _without_limit(options: Options) -> Options:
    """The options without the budget's limit: the brief may be of a release that has no total."""
    if options.budget is None:
        return options
    return options.model_copy(update={"budget": options.budget.model_copy(update={"max": None})})


def _without_tables(options: Options, hidden: Collection[str | None]) -> Options:
    """The options without the criteria and the focus that would no longer find their table."""
    if not hidden:
        return options
    criteria = tuple(rule for rule in options.criteria if not _names_hidden(rule.where, hidden))
    focus = {} if _names_hidden(options.focus, hidden) else options.focus
    return options.model_copy(update={"criteria": criteria, "focus": focus})


def _names_hidden(where: Mapping[str, object], hidden: Collection[str | None]) -> bool:
    """Whether a selection is of a table that is hidden, or of shares."""
    for condition in where.values():
        values = condition if isinstance(condition, tuple) else (condition,)
        if any(value == "share" or value in hidden for value in values):
            return True
    return False


def _public_setting(setting: Setting) -> Setting:
    """With few groups dropped, only its public figures, and those of its published answers."""
    # A setting that release 0.1 stored has no guide, and its brief has only averages.
    if not drops_few(setting) or setting.guide is None:
        return setting
    error = setting.mean_abs_error_released or 0
    one_class = SizeClass(1, setting.answers, error, None, setting.dropped_share, None)
    changes: dict[str, Any] = {
        name: None for name, figure in FIGURES.items() if not figure.is_public
    }
    changes |= {"mean_abs_error": error, "size_classes": (one_class,), "counted": ()}
    if setting.kind == "count":
        scaled_error = error / setting.scale
        changes |= {"mean_scaled_error": scaled_error, "level": level_of(scaled_error)}
    return replace(setting, **changes)
