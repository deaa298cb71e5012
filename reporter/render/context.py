"""The variables that the templates of a report see."""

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
class PartTemplates:
    """What `about(index)` gives a template: the views and words for another part of the release."""

    _templates: Templates
    views: Views

    @property
    def words(self) -> Any:
        """The variable `words`, with this part as the focus."""
        return self._templates.words

    def section(self, name: str) -> Markup:
        """The markup of `sections/NAME.html`, filled for this part."""
        return Markup(self._templates.fill(f"sections/{name}.html"))


def templates_for(report: Report, audience: Audience, overrides: Path | None = None) -> Templates:
    """Templates that are ready to word `report`. `overrides` is a user's folder of templates."""
    views = Views(report, public_report(report) if audience == "plain" else report, audience)
    unit = unit_of(report.options)
    options = report.options.model_copy(
        update={"title": title_of(report.options), "unit": unit.plural}
    )

    def templates_with(part_views: Views) -> Templates:
        context = released_names(part_views) | {
            "report": report,
            "views": part_views,
            "about": about,
            "audience": audience,
            "options": options,
            "settings": report.settings,
            "focus": report.settings[part_views.report.focus],
            "tolerance": options.tolerance,
            "unit": label(unit.plural),
            "unit_singular": label(unit.singular),
            "language": spoken(),
        }
        return Templates(context, overrides)

    @cache
    def about(part: int) -> PartTemplates:
        part_views = replace(views, part=part)
        return PartTemplates(templates_with(part_views), part_views)

    return templates_with(views)
