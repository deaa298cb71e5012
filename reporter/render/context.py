"""What the templates see."""

from typing import Any

from reporter.config.options import Audience
from reporter.language.grammar import label, singular_of
from reporter.narrative.views import Views
from reporter.record.report import Report
from reporter.render.released_names import released_names


def template_context(report: Report, audience: Audience) -> dict[str, Any]:
    views, options = Views(report, audience), report.options
    return released_names(views) | {
        "report": report,
        "views": views,
        "audience": audience,
        "options": options,
        "settings": report.settings,
        "focus": views.focus,
        "tolerance": options.tolerance,
        "unit": label(options.unit),
        "unit_singular": label(options.unit_singular or singular_of(options.unit)),
    }
