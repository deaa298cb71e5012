"""Recognizes formats that we do not read by first bytes or suffix, to name them in a refusal."""

import re

from reporter.errors import InputError
from reporter.ingest.table import Origin

UNPACK = "Unpack it first, or use gzip"
EXPORT = "Give the results as CSV, JSON, Parquet, Excel or .npy"

# What a file is, and what to do about it.
AVRO = (
    "an Avro file",
    'Export it as CSV, for example with polars.read_avro(FILE).write_csv("out.csv")',
)
R_OBJECT = (
    "an R data file (.rds)",
    'Export it as CSV in R, with write.csv(readRDS(FILE), "out.csv", row.names = FALSE)',
)
R_WORKSPACE = (
    "an R data file (.RData)",
    'Export its table as CSV in R, with load(FILE); write.csv(TABLE, "out.csv", row.names = FALSE)',
)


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
    rb"Obj\x01": AVRO,
    rb"RD[ABX][23]\r?\n": R_WORKSPACE,
    # Binary, or as text: the format's version, R's, and the oldest R that can read it.
    rb"X\n\x00{3}[\x02\x03]|B\n[\x02\x03]\x00{3}": R_OBJECT,
    rb"A\r?\n(2\s+\d{6}\s+131840|3\s+\d{6}\s+197888)\s": R_OBJECT,
    rb"SQLite format": ("an SQLite database", EXPORT),
    rb"%PDF-": ("a PDF", EXPORT),
    rb"version https://git-lfs": ("a Git LFS pointer, not the file itself", "Run git lfs pull"),
}
# R may also compress with bzip2 or xz, and then only the name shows what is inside.
SUFFIXES = {".avro": AVRO, ".rds": R_OBJECT, ".rda": R_WORKSPACE, ".rdata": R_WORKSPACE}


def refuse_foreign(head: bytes, suffix: str, origin: Origin) -> None:
    """Refuse a file whose first bytes or suffix show a format that we do not read."""
    if re.match(rb"\x80[\x02-\x05]", head):
        raise pickled(origin)
    by_name = SUFFIXES.get(suffix)
    for signature, (description, remedy) in FORMATS.items():
        if re.match(signature, head, re.DOTALL) and not (by_name and remedy == UNPACK):
            raise InputError(f"{origin} is {description}. {remedy}.")
    if by_name:
        description, remedy = by_name
        raise InputError(f"{origin} is {description}. {remedy}.")


def pickled(origin: Origin) -> InputError:
    """Make the refusal of a file of pickled objects."""
    return InputError(
        f"{origin} holds pickled Python objects, which are never loaded because they can run code. "
        "Save an array of numbers, or a table as CSV or Parquet."
    )
