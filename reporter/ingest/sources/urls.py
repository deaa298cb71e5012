"""Reads files on a cluster, which only Spark can reach."""

from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from reporter.errors import InputError
from reporter.ingest.engines.spark import Spark, cause_of, is_from_spark
from reporter.ingest.sources.context import ReaderContext, damaged
from reporter.ingest.sources.dialect import stated_delimiter
from reporter.ingest.sources.frames import read_spark_frame
from reporter.ingest.sources.origins import UNREADABLE_FOLDERS
from reporter.ingest.sources.splitting import escape_in
from reporter.ingest.sources.staging import empty_like
from reporter.ingest.table import Table
from reporter.ingest.wording import printable

# Spark's name for a format, by the suffix of its files. Any other is taken for Parquet.
FORMATS = {"csv": "csv", "tsv": "csv", "json": "json", "jsonl": "json", "orc": "orc"}


def read_url(url: str, context: ReaderContext) -> list[Table]:
    """Open a URL's rows as a table, followed by an empty one for each partition without rows."""
    engine = context.job.engine
    if not isinstance(engine, Spark):
        raise InputError(
            f"{context.origin} is not on this machine. Download it, or, if it is on a cluster's "
            "file system, let Spark read it with --spark MASTER."
        )
    try:
        files = _files_at(url, engine)
        if not files:
            raise InputError(f"{context.origin} holds no data file. Check the URL.")
        _refuse_delta(files, engine, context)
        suffix = Path(files[0].lower().removesuffix(".gz")).suffix.lstrip(".")
        frame = _load(url, suffix, engine, context)
        unfilled = _files_without_rows(frame, files) if len(files) > 1 else []
        if suffix not in FORMATS:
            for file in unfilled:
                _check_footer(file, engine, context)
    except Exception as error:
        if not is_from_spark(error):
            raise
        raise InputError(f"Spark cannot read {context.origin}: {cause_of(error)}") from error
    table = read_spark_frame(frame, "files read by Spark", context)
    empty_files = _files_of_empty_partitions(files, unfilled)
    return [table, *(_empty_partition(table, file, context) for file in empty_files)]


def _files_of_empty_partitions(files: list[str], unfilled: list[str]) -> list[str]:
    """Pick a file from each partition that has no rows, provided that another has some."""
    filled = {_partitions(file) for file in set(files) - set(unfilled)}
    if not filled:
        return []
    empty = {_partitions(file): file for file in unfilled if _partitions(file) not in filled}
    return list(empty.values())


def _load(url: str, suffix: str, engine: Spark, context: ReaderContext) -> Any:
    options, format_name = context.job.options, FORMATS.get(suffix, "parquet")
    if format_name == "json":
        return engine.reader().json(url, mode="FAILFAST", encoding=options.encoding)
    if format_name != "csv":
        return engine.reader().load(url, format_name)
    usual_delimiter = "\t" if suffix == "tsv" else ","
    delimiter = stated_delimiter(options.delimiter) or usual_delimiter
    lines = engine.reader().text(url)
    escaped = lines.where(lines[0].contains('\\"')).take(100)
    escape = escape_in((row[0] for row in escaped), delimiter)
    reader = engine.csv_reader(delimiter, has_header=True)
    return reader.csv(url, encoding=options.encoding, escape=escape, enforceSchema=False)


def _refuse_delta(files: list[str], engine: Spark, context: ReaderContext) -> None:
    from pyspark.errors import AnalysisException

    # The log would lie beside the outermost partition folders.
    roots = {file.rsplit("/", 1 + len(_partitions(file)))[0] for file in files}
    for root in roots:
        with suppress(AnalysisException):  # as a rule there is no such folder
            _files_at(f"{unquote(root)}/_delta_log", engine)
            raise InputError(f"{context.origin} {UNREADABLE_FOLDERS['_delta_log']}.")


def _files_at(url: str, engine: Spark) -> list[str]:
    return sorted(engine.reader().format("binaryFile").load(url).inputFiles())


def _files_without_rows(frame: Any, files: list[str]) -> list[str]:
    filled = {_path(name) for (name,) in frame.selectExpr("input_file_name()").distinct().collect()}
    return [file for file in files if _path(file) not in filled]


def _check_footer(file: str, engine: Spark, context: ReaderContext) -> None:
    """Refuse a Parquet file of no bytes, which a scan passes over as if it had no rows."""
    try:
        _ = engine.reader().parquet(unquote(file)).schema
    except Exception as error:
        raise damaged(replace(context.origin, display_path=printable(file)), "Parquet") from error


def _path(file: str) -> Path:
    return Path(unquote(urlsplit(file).path))


def _partitions(file: str) -> tuple[str, ...]:
    """Return the `name=value` folders right above a file, from the outermost."""
    upwards = reversed(_path(file).parent.parts)
    partitions = list(takewhile(lambda name: "=" in name, upwards))
    return tuple(reversed(partitions))


def _empty_partition(table: Table, file: str, context: ReaderContext) -> Table:
    """Make an empty table whose path says which trial released nothing, as a local file's does."""
    folders = _partitions(file)
    name = "/".join([context.origin.name, *folders, _path(file).name])
    origin = replace(context.origin, name=name, path=_path(file), in_folder=True)
    in_path = {folder.split("=")[0] for folder in folders}
    stored = tuple(column for column in table.columns if column.name not in in_path)
    return empty_like(replace(table, columns=stored), replace(context, origin=origin))
