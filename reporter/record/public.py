"""The report as the public may see it: nothing in it depends on the size of a few dropped groups.

An average over all groups, a total or the choice of the worst part could each be solved for them.
So all findings are made again from the published counts alone. Only the verdicts are kept.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from reporter.analysis.figures.setting import FIGURES, Setting
from reporter.analysis.figures.setting_tallies import SizeClass
from reporter.analysis.findings.comparison import with_ratios
from reporter.analysis.findings.noise_faults import noise_faults
from reporter.levels import level_of
from reporter.record.report import Report, checks_on, compose
from reporter.review.verdict import review, verdict_on

FEWEST_GROUPS = 10  # behind a figure that the public may see
# The figures that do not change with the size of a dropped group. A new one is hidden until listed.
_SAFE = frozenset(
    {"trials", "queries", "uneven_trials", "joined_to_truth", "identical_trials", "threshold"}
    | {"has_unknown_keys", "within_tolerance_share", "dropped_share", "invented_share", "outliers"}
    | {"guide", "published_steps", "last_row_apart", "doubted_from", "negative_share"}
    | {name for name in FIGURES if "released" in name or name.startswith("trusted")}
)


def drops_few(setting: Setting) -> bool:
    """Or many, of which a few large ones outweigh the rest."""
    classes = setting.size_classes or ()
    dropped = {one.low: round(one.answers * (one.dropped_share or 0)) for one in classes}
    answers = weight = 0
    for low, count in sorted(dropped.items(), reverse=True):
        answers += count
        if answers >= FEWEST_GROUPS * setting.trials:
            return 2 * weight > sum(size * many for size, many in dropped.items())
        weight += low * count
    return answers > 0


def public_report(report: Report) -> Report:
    options = report.options
    if options.release.truth == "public" or not any(map(drops_few, report.settings)):
        return report
    # Totals and shares come last, so that the others keep their places.
    hides_derived = any(drops_few(one) and not one.derived for one in report.settings)
    kept = (one for one in report.settings if not (one.derived and hides_derived))
    settings = with_ratios([_published_only(one) if drops_few(one) else one for one in kept])
    evaluation = replace(
        report.evaluation,
        settings=settings,
        rankings=() if hides_derived else report.rankings,
    )
    names = {one.table for one in report.settings} - {one.table for one in settings}
    unasked = {
        "criteria": tuple(rule for rule in options.criteria if not _names(rule.where, names)),
        "focus": {} if _names(options.focus, names) else options.focus,
    }
    public = compose(evaluation, options.model_copy(update=unasked), report.date, look=report.look)
    faults = noise_faults(report.settings, options.release.unprotected)
    _, checks = review(report.settings, options.criteria, faults)
    return replace(
        public,
        options=options,
        review=report.review,
        focus_verdict=verdict_on(checks.get(public.focus, ())),
        focus_checks=tuple(checks.get(public.focus, ())),
        part_checks=checks_on(public.release, checks),
    )


def _names(where: Mapping[str, object], tables: Collection[str | None]) -> bool:
    """Whether a selection is of a table that is hidden, or of shares."""
    values = (v for each in where.values() for v in (each if isinstance(each, tuple) else [each]))
    return bool(tables) and any(value == "share" or value in tables for value in values)


def _published_only(setting: Setting) -> Setting:
    if setting.guide is None:  # an earlier release stored it, and its brief has only averages
        return setting
    error = setting.mean_abs_error_released or 0
    hidden: dict[str, Any] = {name: None for name in FIGURES if name not in _SAFE}
    hidden |= {
        "mean_abs_error": error,
        "size_classes": (SizeClass(1, setting.answers, error, None, setting.dropped_share, None),),
        "counted": (),
    }
    if setting.kind == "count":
        scaled = error / setting.scale
        hidden |= {"mean_scaled_error": scaled, "level": level_of(scaled)}
    return replace(setting, **hidden)
