"""The format `lookup`: guide.json and lookup.html, both made from what may be disclosed."""

import base64
import hashlib
from dataclasses import asdict
from typing import Any, get_args

from babel.numbers import get_decimal_symbol, get_group_symbol
from markupsafe import Markup

from reporter.analysis.filters import field_named, has_value
from reporter.errors import InputError
from reporter.language.numbers import per_hundred
from reporter.language.spoken import spoken
from reporter.narrative.brief_tables import table_view
from reporter.narrative.labels import title_of
from reporter.narrative.lookup import SentenceCase, table_notes
from reporter.narrative.ranges import range_rule
from reporter.record.disclosure import Disclosure, PublicTable, disclosure_of
from reporter.record.guide_file import GUIDE_FORMAT, GUIDE_NAME, PublicGuide, guide_json
from reporter.record.report import Report
from reporter.render.edition import Edition
from reporter.render.templates import Templates

PAGE_NAME = "lookup.html"
SCRIPTS = ("lookup/ranges.js", "lookup/numbers.js", "lookup/page.js")
# The cases of lookup/page_sentence.text.
PAGE_CASES = (
    "span",
    "real_headline",
    "not_real_headline",
    "no_range",
    "rows",
    "heading",
    "read_as",
    "not_a_number",
    "bad_line",
    "several_columns",
)
# The script is given each sentence with these in braces, and fills them in.
SLOTS = ("value", "other", "low", "high", "margin", "share", "size", "text", "line")


def lookup_files(edition: Edition) -> dict[str, bytes]:
    """The two files of a plain edition that let anyone look a published figure up."""
    report = edition.report
    release = disclosure_of(report)
    if not any(table.rows for table in release.tables):
        raise InputError(
            "The format lookup needs published counts of each size, and this input has none. "
            "Build it from true and noisy answers, or leave lookup out of --format."
        )
    say = edition.templates.say
    guide = PublicGuide(
        document="reporter guide",
        format=GUIDE_FORMAT,
        title=title_of(report.options),
        date=report.date,
        names=tuple(say("brief", "name", table_view(table)) for table in release.tables),
        focus=_declared_table(report, release),
        release=release,
    )
    return {PAGE_NAME: _page(guide, edition.templates).encode(), GUIDE_NAME: guide_json(guide)}


def _declared_table(report: Report, release: Disclosure) -> int | None:
    """The place of the one table that the declared focus means, taking published counts first.

    The report's own focus will not do: which part fared worst is more than the brief tells.
    """
    tables = list(release.tables)
    for name, value in report.options.focus.items():
        field = field_named(name, report.settings, "focus")
        tables = [
            table for table in tables if has_value(report.settings[table.index], field, value)
        ]
    tables = [table for table in tables if not table.derived] or tables
    tables = [table for table in tables if table.kind == "count"] or tables
    return release.tables.index(tables[0]) if len(tables) == 1 else None


def _page(guide: PublicGuide, templates: Templates) -> str:
    release = guide.release
    script = "\n".join(templates.fill(name) for name in SCRIPTS)
    share = per_hundred(release.coverage, release.coverage, 6)
    return templates.fill(
        "lookup/page.html",
        tables=[table_view(table) for table in release.tables],
        first_table=guide.focus or 0,
        likely=templates.fill("lookup/sentence.text", case="likely", share=share).strip(),
        data={
            "tables": [_table_data(release, table) for table in release.tables],
            "sentences": _sentences(templates),
            "numbers": _number_style(),
        },
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _table_data(release: Disclosure, table: PublicTable) -> dict[str, Any]:
    return {
        "rule": asdict(range_rule(table, release.tolerance)),
        "notes": table_notes(table),
        "leaves_out_groups": table.leaves_out_groups,
        "has_negatives": table.has_negatives or table.kind in ("sum", "mean", "median"),
    }


def _sentences(templates: Templates) -> dict[str, str]:
    slots = {slot: f"{{{slot}}}" for slot in SLOTS}
    files = dict.fromkeys(get_args(SentenceCase), "lookup/sentence.text")
    files |= dict.fromkeys(PAGE_CASES, "lookup/page_sentence.text")
    return {case: templates.fill(file, case=case, **slots).strip() for case, file in files.items()}


def _number_style() -> dict[str, Any]:
    """How the spoken language writes numbers. A browser's own idea of that may differ."""
    locale = spoken().locale
    return {
        "decimal": get_decimal_symbol(locale),
        "group": get_group_symbol(locale),
        "grouping": locale.decimal_formats[None].grouping,
    }
