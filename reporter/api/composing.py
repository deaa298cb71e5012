"""Makes a report for a user, from figures that are fresh or that a stored report holds."""

import datetime
from dataclasses import replace

from reporter.analysis.evaluation import Evaluation
from reporter.config.options import Options
from reporter.record.report import Branding, Report, compose
from reporter.review.change import compare
from reporter.review.coverage import refuse_misspelt_values
from reporter.review.verdict import criterion_name


def compose_report(
    evaluation: Evaluation,
    options: Options,
    date: datetime.date,
    *,
    stored: Report | None,
    previous: Report | None = None,
    show_queries: bool = False,
    look: Branding | None = None,
) -> Report:
    """The report on `evaluation`, compared with `previous` if that is given.

    `stored` is the report that the figures come from, if any. Its logo, its versions and its
    comparison are kept.
    """
    # A stored report must stay readable, so a slip in its criteria only keeps them from passing.
    stored_criteria = stored.options.criteria if stored else ()
    for number, rule in enumerate(options.criteria, 1):
        if rule not in stored_criteria:
            refuse_misspelt_values(evaluation.settings, rule, criterion_name(rule, number))

    look, comparison, versions = look or Branding(), None, None
    if stored:
        look = replace(look, logo=look.logo or stored.look.logo)
        comparison, versions = stored.previous, stored.versions
    if previous:
        title, previous_date = previous.options.title, previous.date.isoformat()
        comparison = compare(evaluation.settings, previous.settings, title, previous_date)
    return compose(
        evaluation,
        options,
        date,
        show_queries=show_queries,
        previous=comparison,
        look=look,
        versions=versions,
    )
