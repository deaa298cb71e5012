"""What release 0.1 computed otherwise, so that `verify` can still hold its reports to account."""

from dataclasses import MISSING, fields, replace
from typing import Any

from reporter.analysis.evaluation import Evaluation
from reporter.analysis.figures.identity import KEY_FIELDS
from reporter.analysis.figures.setting import FIGURES, Setting
from reporter.analysis.findings.lean import is_one_release
from reporter.compat.second_format import THIRD_FIGURES
from reporter.ingest.vocabulary.roles import ANSWERS, is_statistic
from reporter.levels import round_float_noise, use_of
from reporter.record.report import Report, compose
from reporter.review.verdict import criteria_rulings, review_of, worst_of

# The figures that release 0.1 did not have, with the value that its reports get for each.
LATER_FIGURES = THIRD_FIGURES | {
    field.name: field.default
    for field in fields(Setting)
    if field.default is not MISSING and field.name in FIGURES and FIGURES[field.name].formula
}


def has_first_figures(report: Report) -> bool:
    """Whether release 0.1 computed the report's figures, even if it was built again since."""
    return report.versions.get("reporter", "").startswith("0.1.")


def stated_columns(report: Report) -> dict[str, str]:
    """The report's --column, with any column named like a sum that 0.1 took for the count."""
    stated = report.options.input.column
    if not has_first_figures(report):
        return stated
    taken = {}
    for layout in report.reading.layouts:
        for inference in layout.inferences:
            if inference.subject in ANSWERS and is_statistic(inference.value):
                taken[inference.subject] = inference.value
    return taken | stated


def as_first_computed(fresh: Report, recorded: Report) -> Report:
    """`fresh` with the figures of release 0.1, and with its verdicts if `recorded` has them."""
    options = fresh.options
    settings = tuple(
        replace(
            setting, **LATER_FIGURES, dependable_from=_dependable_from(setting, options.tolerance)
        )
        for setting in fresh.settings
    )

    def composed(focus: dict[str, Any]) -> Report:
        evaluation = Evaluation(settings, fresh.inputs, fresh.reading)
        focused = options.model_copy(update={"focus": focus})
        return compose(
            evaluation,
            focused,
            fresh.date,
            show_queries=fresh.confidential,
            previous=fresh.previous,
        )

    report = composed(options.focus)
    if recorded.format > 1:
        return report
    # Release 0.1 let broken noise pass, and chose its focus among subgroups by another rule.
    first_review, checks = review_of(criteria_rulings(settings, options.criteria, faults={}))
    first_focus = recorded.settings[recorded.focus]
    chose_otherwise = first_focus.by or first_review != report.review
    still_exists = any(setting.key_without() == first_focus.key_without() for setting in settings)
    if chose_otherwise and still_exists:
        values = {name: first_focus.value_of(name) for name in (*KEY_FIELDS, *first_focus.by)}
        report = composed({name: value for name, value in values.items() if value is not None})
    verdicts = [check.verdict for check in checks.get(report.focus, ())]
    verdict = worst_of(verdicts) if verdicts else None
    return replace(report, review=first_review, focus_verdict=verdict)


def without_corrected(stored: dict[str, Any], recorded: Report) -> dict[str, Any]:
    """A report's JSON, less the findings that no longer follow the rules of format 1."""
    findings = {"analysts_table", "focus_reason"}
    codes = {"no_noise", "mixed_settings"}
    if any(map(is_one_release, recorded.settings)):
        findings |= {"advice"}
        codes |= {"bias", "few_trials"}
    warnings = []
    for warning in sorted(stored["warnings"], key=lambda warning: warning["code"]):
        if warning["code"] not in codes:
            warnings.append({key: value for key, value in warning.items() if key != "decisive"})
    kept = {key: value for key, value in stored.items() if key not in findings}
    return kept | {"warnings": warnings}


def _dependable_from(setting: Setting, tolerance: float) -> float | None:
    """Mean error ÷ tolerance, raised to the top of the largest size class that did worse."""
    smallest = round_float_noise(setting.abs_error / tolerance)
    classes = setting.size_classes or ()
    for size_class in classes:
        if use_of(size_class.relative_error or 0, tolerance) != "dependable":
            if size_class is classes[-1]:
                return None
            smallest = max(smallest, float(size_class.top))
    return smallest if smallest <= setting.scale else None
