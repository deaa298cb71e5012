"""Runs reporter, the baseline script and the floor in turn, and prints a Markdown table."""

import argparse
import os
import platform
import re
import sys
import tempfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from statistics import median

import psutil

from benchmarks.inputs import (
    LARGEST_GROUP,
    Input,
    answers,
    array_as_columns,
    array_files,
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


def joined(title: str, rows: int) -> Case:
    release, truth = release_and_truth(rows)
    scale = str(rows * LARGEST_GROUP)
    return built(title, release, "--truth", truth, "--scale", scale, "--epsilon", "1")


def by_position(title: str, release: Input, bins: int) -> Case:
    return built(title, release, "--truth", histogram(bins), "--scale", "sum", "--epsilon", "1")


CASES = {
    "csv-150k": compared("153,600 CSV rows", answers(153_600, "csv")),
    "csv-10m": compared("10 million CSV rows", answers(10 * MILLION, "csv")),
    "parquet-100m": compared("100 million Parquet rows", answers(100 * MILLION, "parquet")),
    "csv-1m": built("1 million CSV rows", answers(MILLION, "csv")),
    "parquet-10m": built("10 million Parquet rows", answers(10 * MILLION, "parquet")),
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
    "join-50m": joined("50 million Parquet rows joined to their truth", 50 * MILLION),
    "npy-1k": by_position("1,000 small .npy files", array_files(1_000, 100), 100),
    "columns-10k": by_position("10,000 CSV columns", array_as_columns(10_000), 10_000),
    "wide-400": built("A wide table of 400 budgets", wide(400), "--scale", "sum"),
    "wide-1k": built("A wide table of 1,000 budgets", wide(1_000), "--scale", "sum"),
    "help": alone("`--help`", "--help"),
    "explain": alone("`explain`", "explain", "--error", "100", "--scale", "1000"),
}

HEADER = (
    "| Case | reporter | Peak memory | Script | Peak memory | reporter ÷ script | Floor |\n"
    "|---|--:|--:|--:|--:|--:|--:|"
)


def run_once(command: Command) -> Measurement:
    parts = [part.file_in(DATA) if isinstance(part, Input) else part for part in command]
    with tempfile.TemporaryDirectory() as folder:
        return measure([folder if part == OUTPUT else part for part in parts])


def run_in_turn(case: Case, rounds: int) -> dict[str, list[Measurement]]:
    """Taking turns spreads a change in the machine's speed over all the commands."""
    runs: dict[str, list[Measurement]] = {name: [] for name in case.commands}
    for _ in range(rounds):
        for name, command in case.commands.items():
            runs[name].append(run_once(command))
    return runs


def table_row(title: str, runs: dict[str, list[Measurement]]) -> str:
    def time(name: str) -> str:
        return f"{median(run.seconds for run in runs[name]):.2f} s"

    def memory(name: str) -> str:
        return f"{max(run.peak_bytes for run in runs[name]) / MILLION:,.0f} MB"

    rivals = ["–"] * 4
    if "script" in runs:
        rounds = zip(runs["reporter"], runs["script"], strict=True)
        ratio = median(ours.seconds / theirs.seconds for ours, theirs in rounds)
        rivals = [time("script"), memory("script"), f"{ratio:.2f}×", time("floor")]
    return f"| {' | '.join([title, time('reporter'), memory('reporter'), *rivals])} |"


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
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"no case {', '.join(sorted(unknown))}; choose from {', '.join(CASES)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    print(f"{hardware()}.\nMedian time and highest memory of {options.rounds} rounds.\n")
    print(HEADER, flush=True)
    for name in options.cases or CASES:
        case = CASES[name]
        print(table_row(case.title, run_in_turn(case, options.rounds)), flush=True)


if __name__ == "__main__":
    main()
