"""Runs reporter, the baseline script and the floor in turn, and prints a Markdown table."""

import argparse
import os
import platform
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from statistics import median

import psutil

from benchmarks.inputs import (
    CRITERION,
    LARGEST_GROUP,
    MEASURES_AND_TOTAL,
    Input,
    StoredReport,
    Text,
    answers,
    array_as_columns,
    array_files,
    census,
    histogram,
    release_and_truth,
    wide,
)
from benchmarks.measure import Measurement, measure

DATA = Path(__file__).resolve().parent / "data"
REPORTER = Path(sys.executable).with_name("reporter")
OUTPUT = "{output}"
MILLION = 1_000_000
FIVE_EPSILONS = (0.01, 0.03, 0.1, 0.3, 1.0)

Command = list[str | Path | Input]


@dataclass(frozen=True)
class Case:
    title: str
    commands: dict[str, Command]


def alone(title: str, *arguments: str | Input) -> Case:
    return Case(title, {"reporter": [REPORTER, *arguments]})


def built(title: str, *arguments: str | Input) -> Case:
    return alone(title, "build", *arguments, "-o", OUTPUT)


def compared(title: str, source: Input) -> Case:
    rivals: dict[str, Command] = {
        "script": [sys.executable, "-m", "benchmarks.baseline", source, OUTPUT],
        "floor": [sys.executable, "-m", "benchmarks.floor", source],
    }
    return Case(title, built(title, source).commands | rivals)


def joined(title: str, rows: int, *options: str) -> Case:
    release, truth = release_and_truth(rows)
    scale = str(rows * LARGEST_GROUP)
    case = built(title, release, "--truth", truth, "--scale", scale, "--epsilon", "1", *options)
    floor: Command = [sys.executable, "-m", "benchmarks.floor", release, truth]
    return Case(title, case.commands | {"floor": floor})


def reviewed(title: str, rows: int) -> Case:
    release, truth = release_and_truth(rows, with_income=True)
    config = Text(MEASURES_AND_TOTAL + CRITERION, "toml")
    scale = str(rows * LARGEST_GROUP)
    return built(
        title, release, "--truth", truth, "--scale", scale, "--epsilon", "1", "--config", config
    )


def by_position(title: str, release: Input, bins: int) -> Case:
    return built(title, release, "--truth", histogram(bins), "--scale", "sum", "--epsilon", "1")


def annotated(title: str, rows: int, suffix: str) -> Case:
    release, truth = release_and_truth(rows)
    report = StoredReport(release.sql, "json", truth)
    copy = f"{OUTPUT}/annotated.{suffix}"
    return alone(title, "annotate", Input(release.sql, suffix), "--report", report, "-o", copy)


CASES = {
    "csv-150k": compared("153,600 CSV rows", answers(153_600, "csv")),
    "csv-10m": compared("10 million CSV rows", answers(10 * MILLION, "csv")),
    "parquet-100m": compared("100 million Parquet rows", answers(100 * MILLION, "parquet")),
    "census-50m": compared("50 million whole, long-tailed counts", census(50 * MILLION)),
    "csv-1m": built("1 million CSV rows", answers(MILLION, "csv")),
    "parquet-10m": built("10 million Parquet rows", answers(10 * MILLION, "parquet")),
    "criterion-10m": built(
        "10 million Parquet rows, with a criterion",
        answers(10 * MILLION, "parquet"),
        "--config",
        Text(CRITERION, "toml"),
    ),
    "shuffled-10m": built(
        "10 million shuffled CSV rows", answers(10 * MILLION, "csv", shuffled=True)
    ),
    "settings-1k": built(
        "1,000 settings, 160,000 CSV rows",
        answers(160_000, "csv", datasets=10, epsilons=FIVE_EPSILONS),
    ),
    "settings-10k": built(
        "10,000 settings, 1.6 million CSV rows",
        answers(1_600_000, "csv", datasets=100, epsilons=FIVE_EPSILONS),
    ),
    "join-5m": joined("5 million Parquet rows joined to their truth", 5 * MILLION),
    "join-20m": joined(
        "20 million Parquet rows joined to their truth, JSON only", 20 * MILLION, "--format", "json"
    ),
    "join-50m": joined("50 million Parquet rows joined to their truth", 50 * MILLION),
    "review-4m": reviewed("4 million joined, with a criterion, a sum and a total", 4 * MILLION),
    "review-40m": reviewed("40 million joined, with a criterion, a sum and a total", 40 * MILLION),
    "npy-1k": by_position("1,000 small .npy files", array_files(1_000, 100), 100),
    "columns-10k": by_position("10,000 CSV columns", array_as_columns(10_000), 10_000),
    "wide-400": built("A wide table of 400 budgets", wide(400), "--scale", "sum"),
    "wide-1k": built("A wide table of 1,000 budgets", wide(1_000), "--scale", "sum"),
    "annotate-csv": annotated("`annotate`, 10 million CSV rows", 10 * MILLION, "csv"),
    "annotate-parquet": annotated("`annotate`, 10 million Parquet rows", 10 * MILLION, "parquet"),
    "help": alone("`--help`", "--help"),
    "explain": alone("`explain`", "explain", "--error", "100", "--scale", "1000"),
}

RIVALS = ("script", "floor")


def with_other(case: Case, other: Path) -> Case:
    # With our PYTHONPATH it could run our code.
    command: Command = ["env", "-u", "PYTHONPATH", other, *case.commands["reporter"][1:]]
    return Case(case.title, case.commands | {"other": command})


def run_once(command: Command) -> Measurement:
    parts = [part.file_in(DATA) if isinstance(part, Input) else part for part in command]
    with tempfile.TemporaryDirectory() as folder:
        return measure([str(part).replace(OUTPUT, folder) for part in parts])


def run_in_turn(case: Case, rounds: int) -> dict[str, list[Measurement]]:
    """Taking turns spreads a change in the machine's speed over all the commands."""
    runs: dict[str, list[Measurement]] = {name: [] for name in case.commands}
    for _ in range(rounds):
        for name, command in case.commands.items():
            runs[name].append(run_once(command))
    return runs


def table_header(rivals: Sequence[str]) -> str:
    cells = ["reporter", "Memory"]
    for name in rivals:
        cells += [name.title(), "Memory", f"reporter ÷ {name}"]
    return f"| Case | {' | '.join(cells)} |\n|---|{'--:|' * len(cells)}"


def table_row(title: str, runs: dict[str, list[Measurement]], rivals: Sequence[str]) -> str:
    def time_and_memory(name: str) -> list[str]:
        return [
            f"{median(run.seconds for run in runs[name]):.2f} s",
            f"{max(run.peak_bytes for run in runs[name]) / MILLION:,.0f} MB",
        ]

    def ratio(name: str) -> str:
        rounds = zip(runs["reporter"], runs[name], strict=True)
        return f"{median(ours.seconds / theirs.seconds for ours, theirs in rounds):.2f}×"

    cells = [title, *time_and_memory("reporter")]
    for name in rivals:
        cells += [*time_and_memory(name), ratio(name)] if name in runs else ["–"] * 3
    return f"| {' | '.join(cells)} |"


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.+)", cpuinfo.read_text())
    libraries = (f"{name} {version(name)}" for name in ("DuckDB", "pandas", "WeasyPrint"))
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB; {platform.system()}, "
        f"Python {platform.python_version()}, {', '.join(libraries)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Inputs are kept in benchmarks/data. On parquet-100m the script needs about 17 GB.",
    )
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"{', '.join(CASES)} (all)")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each command (5)")
    parser.add_argument(
        "--against",
        type=Path,
        metavar="COMMAND",
        help="another installation's reporter command, run in turn with this one",
    )
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"no case {', '.join(sorted(unknown))}; choose from {', '.join(CASES)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if options.against and not shutil.which(options.against):
        parser.error(f"--against: {options.against} is not a command")
    rivals = ("other", *RIVALS) if options.against else RIVALS

    print(f"{hardware()}.\nMedian time and highest memory of {options.rounds} rounds.\n")
    print(table_header(rivals), flush=True)
    for name in options.cases or CASES:
        case = with_other(CASES[name], options.against) if options.against else CASES[name]
        print(table_row(case.title, run_in_turn(case, options.rounds), rivals), flush=True)


if __name__ == "__main__":
    main()
