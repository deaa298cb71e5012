"""What a reader is given besides the file."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from reporter.ingest.engines.duck import Duck
from reporter.ingest.formats.header import Expected
from reporter.ingest.options import InputOptions
from reporter.ingest.origins import Origin
from reporter.ingest.workspace import Workspace

# Engines take these for patterns, for hidden files or for a sign of compression.
_MISLEADING = re.compile(r"[*?\[\]{}\\:]|/[_.][^/]*$|\.(gz|bz2|zst|deflate|snappy|lz4)$")


@dataclass(frozen=True)
class Opening:
    origin: Origin
    options: InputOptions
    expected: Expected
    space: Workspace
    local: Duck
    rewrite: bool  # the engine failed on a text file, so none is trusted to be clean

    def for_engine(self, path: Path) -> Path:
        """The path, or a plainly named link to it if an engine would misread its name."""
        name = path.as_posix()[len(path.drive) :]
        if name.isprintable() and not _MISLEADING.search(name):
            return path
        link = self.space.new_path()
        try:
            link.symlink_to(path)
        except OSError:
            shutil.copyfile(path, link)
        return link
