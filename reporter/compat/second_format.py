"""What release 0.2 did not compute, so that `verify` can still hold its reports to account."""

from dataclasses import fields, replace
from typing import Any

from reporter.analysis.figures.setting import Setting
from reporter.record.report import Report, compose

_NAMES = [field.name for field in fields(Setting)]
# The figures that release 0.3 added. The reports of earlier releases get None for each.
THIRD_FIGURES: dict[str, Any] = dict.fromkeys(_NAMES[_NAMES.index("error_pattern") :])


def lacks_third_figures(report: Report) -> bool:
    """Whether a release before 0.3 computed the figures, even if it was built again since."""
    return report.versions.get("reporter", "").startswith(("0.1.", "0.2."))


def without_corrected(stored: dict[str, Any]) -> dict[str, Any]:
    """A report's JSON less its unusual dates, which release 0.2 chose without regard to size."""
    warnings = [warning for warning in stored["warnings"] if warning["code"] != "unusual_part"]
    kept = stored | {"warnings": warnings}
    if stored.get("series"):
        kept["series"] = stored["series"] | {"unusual": [], "usual_errors": []}
    return kept


def as_second_computed(fresh: Report) -> Report:
    """`fresh` with only the figures of release 0.2, and with the findings that follow from them."""
    settings = tuple(replace(setting, **THIRD_FIGURES) for setting in fresh.settings)
    evaluation = replace(fresh.evaluation, settings=settings)
    return compose(
        evaluation,
        fresh.options,
        fresh.date,
        show_queries=fresh.confidential,
        previous=fresh.previous,
    )
