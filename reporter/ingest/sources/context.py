"""What a reader is given besides the file, and the refusals that readers share."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.sources.header import HeaderHints
from reporter.ingest.table import Origin

# Engines take these for patterns, for hidden files or for a sign of compression.
_MISLEADING = re.compile(r"[*?\[\]{}\\:]|/[_.][^/]*$|\.(gz|bz2|zst|deflate|snappy|lz4)$")


@dataclass(frozen=True)
class ReaderContext:
    """All that a reader needs in order to open a file or frame, apart from its content."""

    origin: Origin
    hints: HeaderHints
    job: Job

    def for_engine(self, path: Path) -> Path:
        """Return the path, or a plainly named link to it if an engine would misread its name."""
        name = path.as_posix()[len(path.drive) :]
        if name.isprintable() and not _MISLEADING.search(name):
            return path
        link = self.job.workspace.new_path()
        try:
            link.symlink_to(path)
        except OSError:
            shutil.copyfile(path, link)
        return link


def no_rows(origin: Origin) -> InputError:
    """Make the refusal of an input that is empty."""
    return InputError(f"{origin} is empty: it has no rows. Check the step that wrote it.")


def damaged(origin: Origin, format_name: str) -> InputError:
    """Make the refusal of a file that cannot be decoded in its format."""
    return InputError(
        f"{origin} is not a whole {format_name} file: it is cut short, damaged or of another "
        "format. Copy or write the file again."
    )
