"""What the templates see."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from markupsafe import Markup

from reporter.compat.template_names import released_names
from reporter.config.options import Audience
from reporter.language.grammar import label
from reporter.language.spoken import spoken
from reporter.narrative.labels import title_of, unit_of
from reporter.narrative.views import Views
from reporter.record.public import public_report
from reporter.record.report import Report
from reporter.render.templates import Templates


@dataclass(frozen=True)
class About:
    """The same templates and words, with another part of the release as their focus."""

    _templates: Templates
    views: Views

    @property
    def words(self) -> Any:
        return self._templates.words

    def section(self, name: str) -> Markup:
        return Markup(self._templates.fill(f"sections/{name}.html"))


def templates_for(report: Report, audience: Audience, overrides: Path | None = None) -> Templates:
    views = Views(report, public_report(report) if audience == "plain" else report, audience)
    unit = unit_of(report.options)
    options = report.options.model_copy(
        update={"title": title_of(report.options), "unit": unit.plural}
    )

    def focused(own: Views) -> Templates:
        context = released_names(own) | {
            "report": report,
            "views": own,
            "about": about,
            "audience": audience,
            "options": options,
            "settings": report.settings,
            "focus": report.settings[own.report.focus],
            "tolerance": options.tolerance,
            "unit": label(unit.plural),
            "unit_singular": label(unit.singular),
            "language": spoken(),
        }
        return Templates(context, overrides)

    @cache
    def about(part: int) -> About:
        own = replace(views, part=part)
        return About(focused(own), own)

    return focused(views)
