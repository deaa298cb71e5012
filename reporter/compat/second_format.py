"""What release 0.2 did not compute, so that `verify` can still hold its reports to account."""

from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.dates import iso_date
from reporter.analysis.findings.series import Order, find_series, order_of
from reporter.ingest.vocabulary.numerals import is_number
from reporter.record.report import Report, compose

_NAMES = [field.name for field in fields(Setting)]
# The figures that release 0.3 added. The reports of earlier releases get None for each.
THIRD_FIGURES: dict[str, Any] = dict.fromkeys(_NAMES[_NAMES.index("error_pattern") :])


def lacks_third_figures(report: Report) -> bool:
    """Whether a release before 0.3 computed the figures, even if it was built again since."""
    return report.versions.get("reporter", "").startswith(("0.1.", "0.2."))


def without_corrected(stored: dict[str, Any]) -> dict[str, Any]:
    """A report's JSON less what release 0.2 got wrong about parts that have an order.

    It chose unusual dates without regard to size, and took a label such as 18_24 for 1824.
    """
    warnings = [warning for warning in stored["warnings"] if warning["code"] != "unusual_part"]
    kept = stored | {"warnings": warnings}
    if stored.get("series"):
        kept["series"] = stored["series"] | {"unusual": [], "usual_errors": []}
        labels = [label for setting in stored["settings"] for label in setting["by"].values()]
        if stored["series"]["order"] == "numbers" and _has_band(labels):
            kept["series"] = None
    if stored.get("tuning"):
        kept["tuning"] = _without_misread_order(stored)
    return kept


def as_second_computed(fresh: Report) -> Report:
    """`fresh` with only the figures of release 0.2, and with the findings that follow from them."""
    settings = tuple(replace(setting, **THIRD_FIGURES) for setting in fresh.settings)
    evaluation = replace(fresh.evaluation, settings=settings)
    report = compose(
        evaluation,
        fresh.options,
        fresh.date,
        show_queries=fresh.confidential,
        previous=fresh.previous,
    )
    series = find_series(settings, report.focus, report.release, _order_then)
    return replace(report, series=series)


def _order_then(values: Iterable[str]) -> Order | None:
    """The order that release 0.2 saw in labels. It knew only ISO dates, and no blank ones."""
    labels = set(values)
    order = order_of(labels)
    if order == "dates" and not all(map(iso_date, labels)):
        return None
    return order


def _has_band(labels: Iterable[str]) -> bool:
    """Whether any label is like 18_24."""
    return any("_" in label and is_number(label.replace("_", "")) for label in labels)


def _without_misread_order(stored: dict[str, Any]) -> dict[str, Any]:
    """A report's tuning, less what follows from the order of labels that 0.2 misread."""
    tuning: dict[str, Any] = stored["tuning"]
    candidates = [stored["settings"][index]["by"] for index in tuning["candidates"]]
    for column in candidates[0]:
        labels = [values.get(column, "") for values in candidates]
        was_misread = order_of(labels) != _order_then(labels) or _has_band(labels)
        if len(set(labels)) > 1 and was_misread:
            tuning = tuning | {
                "candidates": sorted(tuning["candidates"]),
                "passing": tuning["passing"] and sorted(tuning["passing"]),
                "edges": [edge for edge in tuning["edges"] if edge["column"] != column],
            }
    return tuning
