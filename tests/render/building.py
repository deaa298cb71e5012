"""Writes every edition of an input, quickly, and hands back both its decisions and its text."""

import atexit
import re
import shutil
import tempfile
import zlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from unittest import mock

import reporter
from reporter.language.catalogue import built_in, load_language
from reporter.language.spoken import speaking
from reporter.narrative.views import Views
from reporter.record.bounds import impossibilities
from reporter.record.public import public_report
from reporter.record.report import Report
from reporter.record.storage import load_report
from reporter.render.charts.registry import ChartRegistry
from reporter.render.context import templates_for
from reporter.render.jinja_environment import new_environment
from tests.makers import ROOT, text_of

EDITIONS = ("audit", "review", "plain")
SLIPS = re.compile(
    r"""
      \b(nan|None|inf|NaN)\b                             # a value that was not put into words
    | \de[-+]\d                                          # an exponent
    | [-−]0(?![.\d])                                     # minus zero
    | (?<![.,\d])1[ ](people|settings|trials|records)    # a wrong plural
    | [ ][,.;](?!\d) | \(\)                              # what an empty phrase leaves behind
    """,
    re.VERBOSE,
)


@dataclass
class Built:
    """One input's report, with the views and the text of its editions."""

    report: Report
    text: str  # of all three editions, and of what the terminal shows
    plain_text: str  # of the plain brief alone

    @cached_property
    def audit(self):
        """The views of the audit record."""
        return self.about(None)

    @cached_property
    def plain(self):
        """The views of the plain brief."""
        return Views(self.report, public_report(self.report), "plain")

    def about(self, part):
        """The views of the audit record, with the setting of this index as their focus."""
        return Views(self.report, self.report, "audit", part)

    @property
    def codes(self):
        """The codes of all warnings."""
        return [warning.code for warning in self.report.warnings]

    @property
    def page_one_codes(self):
        """The codes of the warnings on page one."""
        return [warning.code for warning in self.audit.page_one_warnings]

    def warning(self, code):
        """The view of the first warning with this code."""
        return self.audit.warning(self.report.warnings[self.codes.index(code)])

    @property
    def trends(self):
        """The case of each sweep's heading, by its axis."""
        return {sweep.axis: self.audit.sweep(sweep).heading for sweep in self.audit.sweeps}

    def sweep(self, axis):
        """The view of the only sweep along this axis."""
        [sweep] = [sweep for sweep in self.audit.sweeps if sweep.axis == axis]
        return self.audit.sweep(sweep)

    def shows(self, section):
        """Whether the audit record has anything to say in templates/sections/SECTION.html."""
        return bool(_markup(self.report, "audit", f"sections/{section}.html").strip())


def without_pictures():
    """A context in which HTML files lack their charts and fonts, which take most of the time."""
    return mock.patch("reporter.render.pages.Pages.as_html", lambda pages: pages.source.encode())


def build_editions(folder, inputs=None, *, previous=None, when_writing=None, **options):
    """Analyzes an input, writes its editions into `folder`, and checks what holds for any input.

    `previous` is the input of the previous release. `options` go to `reporter.analyze`, and
    those in `when_writing` go to `reporter.write`.
    """
    analysis = reporter.analyze(inputs, **options)
    write_options = dict(when_writing or {})
    if previous is not None:
        earlier = reporter.build(
            previous, folder / "previous", formats="json", by=options.get("by")
        )
        write_options["previous"] = earlier.paths["json"]

    texts = {}
    with without_pictures():
        for edition in EDITIONS:
            formats = "html,json" if edition == "audit" else "html"
            written = reporter.write(
                analysis, folder / edition, audience=edition, formats=formats, **write_options
            )
            texts[edition] = text_of(written.paths["html"])
    report = load_report(folder / "audit" / "report.json")
    terminal = [repr(analysis)]
    if report.review:
        terminal.append(" ".join(_markup(report, "audit", "terminal/check.text").split()))
    built = Built(report, " ".join([*texts.values(), *terminal]), texts["plain"])

    assert list(impossibilities(report)) == []
    assert _slips_in(built.text) == [], _slips_in(built.text)
    # The inputs' queries and areas have "secret" in their names.
    assert "secret" not in built.plain_text
    assert "secret" not in built.text or options.get("show_queries")
    _check_translation(built)
    assert "secret" not in released_brief(report)
    return built


def _slips_in(text):
    """Each slip, with the words around it."""
    return [text[max(0, slip.start() - 80) : slip.end() + 80] for slip in SLIPS.finditer(text)]


def _check_translation(built):
    """Fills the brief in another language, whose catalogue must have every sentence.

    All catalogues have the same sentences, so any of them will do.
    """
    languages = _languages()
    language = languages[zlib.crc32(repr(built.report.settings[0]).encode()) % len(languages)]
    with speaking(language) as untranslated:
        assert "%(" not in _markup(built.report, "plain", "editions/plain.html")
    assert untranslated == []


def released_brief(report):
    """The markup of the brief of a user who copied its sections from release 0.2."""
    templates = templates_for(report, "plain", _released_sections())
    charts = ChartRegistry(report, templates)
    with mock.patch("reporter.render.templates.new_environment", _compiled_once):
        return templates.fill("editions/plain.html", charts=charts, contents=[], figures=[])


_compiled_once = cache(new_environment)  # users' templates are otherwise compiled for each build


@cache
def _released_sections():
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    (folder / "sections").mkdir()
    for path in (ROOT / "tests/released/0.2.0/templates/sections").glob("plain_*"):
        shutil.copy(path, folder / "sections")
    return folder


@cache
def _languages():
    return [load_language(tag) for tag in built_in()]


def _markup(report, audience, template):
    templates = templates_for(report, audience)
    charts = ChartRegistry(report, templates)
    return templates.fill(template, charts=charts, contents=[], figures=[])
