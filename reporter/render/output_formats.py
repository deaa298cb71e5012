"""The formats in which a report can be written. To add a format, add it to `FORMATS`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import get_args

from reporter.config.options import Audience
from reporter.record.guide_file import GUIDE_NAME
from reporter.record.storage import JSON_NAME
from reporter.render import figures
from reporter.render.edition import Edition
from reporter.render.lookup_files import PAGE_NAME, lookup_files

Files = Mapping[str, bytes]  # contents by path in the report's folder, as in "figures/1.svg"

PDF = "pdf"
CSV_NAME = "errors.csv"


@dataclass(frozen=True, kw_only=True)
class Format:
    """A choice of `--format`: the files that it writes, what it needs, and who may have it."""

    # Its main file, or the subfolder that holds its files. `Written.paths` gives this.
    path: str
    # None for the PDF, which the worker process writes.
    write: Callable[[Edition], Files] | None
    # Globs for all its files, unless `path` is the only one. Only a file's name may have
    # wildcards, as in "figures/*.svg". Inputs are guarded and stale files found by these.
    globs: tuple[str, ...] = ()
    audiences: tuple[Audience, ...] = get_args(Audience)  # the editions that have it
    needs_pages: bool = False  # it uses `Edition.pages`, and so charts and fonts
    is_data: bool = False  # it holds the report's figures in full, and is attached to the PDF
    on_request: bool = False  # written only when named, not by default or by "all"
    # For a format whose files vary: those in a report's folder that an earlier build wrote, and
    # that nobody has changed. A new build removes the ones that it does not replace.
    earlier_files: Callable[[Path], list[Path]] | None = None

    @property
    def file_globs(self) -> tuple[str, ...]:
        """Globs that match every file that it can write, within the report's folder."""
        return self.globs or (self.path,)

    def files(self, edition: Edition) -> Files:
        """Runs the writer. A file that no glob declares is a bug: it could replace an input."""
        if self.write is None:
            return {}
        files = self.write(edition)
        for name in files:
            # The slashes anchor the match, which otherwise starts from the right.
            if not any(PurePosixPath(f"/{name}").match(f"/{glob}") for glob in self.file_globs):
                raise ValueError(f"the format of {self.path} does not declare the file {name}")
        return files


FORMATS = {
    "html": Format(
        path="report.html",
        write=lambda edition: {"report.html": edition.pages.as_html()},
        needs_pages=True,
    ),
    PDF: Format(path="report.pdf", write=None, needs_pages=True),
    "json": Format(
        path=JSON_NAME,
        write=lambda edition: {JSON_NAME: edition.json},
        audiences=("audit", "review"),
        is_data=True,
    ),
    "csv": Format(
        path=CSV_NAME,
        write=lambda edition: {CSV_NAME: edition.csv},
        audiences=("audit", "review"),
        is_data=True,
    ),
    "md": Format(path="summary.md", write=lambda edition: {"summary.md": edition.markdown()}),
    "docx": Format(
        path="report.docx",
        write=lambda edition: {"report.docx": edition.pages.as_word(edition.report)},
        needs_pages=True,
        on_request=True,
    ),
    "figures": Format(
        path=figures.FOLDER,
        write=figures.figure_files,
        globs=figures.GLOBS,
        needs_pages=True,
        on_request=True,
        earlier_files=figures.earlier_figures,
    ),
    "lookup": Format(
        path=PAGE_NAME,
        write=lookup_files,
        globs=(PAGE_NAME, GUIDE_NAME),
        audiences=("plain",),
        on_request=True,
    ),
}


def formats_of(audience: Audience) -> tuple[str, ...]:
    """The names of the formats that an edition has."""
    return tuple(name for name in FORMATS if audience in FORMATS[name].audiences)


def file_globs(formats: Iterable[str]) -> list[str]:
    """Globs that match every file that the named formats can write."""
    globs: list[str] = []
    for name in formats:
        globs += FORMATS[name].file_globs
    return globs
