"""What release 0.1 computed otherwise, so that `verify` can still hold its reports to account."""

from dataclasses import MISSING, fields, replace
from typing import Any

from reporter.analysis.evaluation import Evaluation
from reporter.analysis.figures.identity import KEY_FIELDS
from reporter.analysis.figures.setting import FIGURES, Setting
from reporter.analysis.findings.lean import is_one_release
from reporter.ingest.vocabulary.roles import ANSWERS, is_statistic
from reporter.levels import round_float_noise, use_of
from reporter.record.report import Report, compose
from reporter.review.verdict import SEVERITY, review

LATER_FIGURES = {
    field.name: field.default
    for field in fields(Setting)
    if field.default is not MISSING and field.name in FIGURES and FIGURES[field.name].formula
}


def has_first_figures(report: Report) -> bool:
    """Also true of such a report once it is built again, without its inputs, in a later format."""
    return report.versions.get("reporter", "").startswith("0.1.")


def stated_columns(report: Report) -> dict[str, str]:
    """Its --column, with a column named like a sum that release 0.1 took for the count unasked."""
    stated = report.options.input.column
    taken = {
        found.subject: found.value
        for layout in (report.reading.layouts if has_first_figures(report) else ())
        for found in layout.inferences
        if found.subject in ANSWERS and is_statistic(found.value)
    }
    return taken | stated


def as_first_computed(fresh: Report, recorded: Report) -> Report:
    """`fresh` with the figures of release 0.1, and with its verdicts if `recorded` has them."""
    options = fresh.options
    settings = tuple(
        replace(one, **LATER_FIGURES, dependable_from=_dependable_from(one, options.tolerance))
        for one in fresh.settings
    )

    def composed(focus: dict[str, Any]) -> Report:
        evaluation = Evaluation(settings, fresh.inputs, fresh.reading)
        focused = options.model_copy(update={"focus": focus})
        return compose(evaluation, focused, fresh.date, show_queries=fresh.confidential)

    report = composed(options.focus)
    if recorded.format > 1:
        return report
    ungated, checks = review(settings, options.criteria, faults={})
    own = recorded.settings[recorded.focus]
    chose_otherwise = own.by or ungated != report.review
    if chose_otherwise and any(one.key_without() == own.key_without() for one in settings):
        values = {name: own.value_of(name) for name in (*KEY_FIELDS, *own.by)}
        report = composed({name: value for name, value in values.items() if value is not None})
    verdicts = (check.verdict for check in checks.get(report.focus, ()))
    verdict = max(verdicts, key=SEVERITY.__getitem__, default=None)
    return replace(report, review=ungated, focus_verdict=verdict)


def without_corrected(stored: dict[str, Any], recorded: Report) -> dict[str, Any]:
    """A report's JSON, less the findings that no longer follow the rules of format 1."""
    findings, codes = {"analysts_table", "focus_reason"}, {"no_noise", "mixed_settings"}
    if any(map(is_one_release, recorded.settings)):
        findings, codes = findings | {"advice"}, codes | {"bias", "few_trials"}
    warnings = [
        {key: value for key, value in warning.items() if key != "decisive"}
        for warning in sorted(stored["warnings"], key=lambda warning: warning["code"])
        if warning["code"] not in codes
    ]
    return {key: stored[key] for key in stored if key not in findings} | {"warnings": warnings}


def _dependable_from(setting: Setting, tolerance: float) -> float | None:
    """Mean error ÷ tolerance, raised to the top of the largest size class that did worse."""
    smallest, classes = round_float_noise(setting.abs_error / tolerance), setting.size_classes or ()
    for size_class in classes:
        if use_of(size_class.relative_error or 0, tolerance) != "dependable":
            if size_class is classes[-1]:
                return None
            smallest = max(smallest, float(size_class.top))
    return smallest if smallest <= setting.scale else None
