"""Recognizes formats that we do not read by their first bytes, to name them in a refusal."""

import re

from reporter.errors import InputError
from reporter.ingest.table import Origin

UNPACK = "Unpack it first, or use gzip"
EXPORT = "Give the results as CSV, JSON, Parquet, Excel or .npy"


def _convert_with(reader: str) -> str:
    return f'Export it as CSV, for example with pandas.{reader}(FILE).to_csv("out.csv")'


# By the pattern of its first bytes: what a file is, and what to do about it.
FORMATS = {
    rb"\x28\xb5\x2f\xfd": ("compressed with zstd", UNPACK),
    rb"\xfd7zXZ": ("compressed with xz", UNPACK),
    rb"BZh.1AY": ("compressed with bzip2", UNPACK),
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00": ("a Stata file", _convert_with("read_stata")),
    rb"\$FL[23]": ("an SPSS file", _convert_with("read_spss")),
    rb"\x00{12}\xc2\xea\x81\x60": ("a SAS file", _convert_with("read_sas")),
    rb"HEADER RECORD\*{7}LIB": ("a SAS transport file", _convert_with("read_sas")),
    rb"ORC.*\x00": ("an ORC file", _convert_with("read_orc")),
    rb"ARROW1": ("an Arrow (Feather) file", _convert_with("read_feather")),
    rb"SQLite format": ("an SQLite database", EXPORT),
    rb"%PDF-": ("a PDF", EXPORT),
    rb"version https://git-lfs": ("a Git LFS pointer, not the file itself", "Run git lfs pull"),
}


def refuse_foreign(head: bytes, origin: Origin) -> None:
    """Refuse a file whose first bytes show a format that we do not read."""
    if re.match(rb"\x80[\x02-\x05]", head):
        raise pickled(origin)
    for signature, (description, remedy) in FORMATS.items():
        if re.match(signature, head, re.DOTALL):
            raise InputError(f"{origin} is {description}. {remedy}.")


def pickled(origin: Origin) -> InputError:
    """Make the refusal of a file of pickled objects."""
    return InputError(
        f"{origin} holds pickled Python objects, which are never loaded because they can run code. "
        "Save an array of numbers, or a table as CSV or Parquet."
    )
