"""Generated inputs, each one SQL query over row numbers.

Random values are hashes of the row number, so a file is the same on any number of threads.
"""

import math
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from hashlib import sha256
from multiprocessing import get_context
from pathlib import Path

ALGORITHMS = ("Identity", "Tree", "Wavelet", "Grid", "Partition")
SCALES = (1_000, 10_000, 100_000, 1_000_000)
TRIALS = 10
LARGEST_GROUP = 1_000

MACROS = """
CREATE MACRO uniform(n, seed) AS ((hash(hash(n), seed) >> 12) + 0.5) / 2 ** 52;
CREATE MACRO laplace(n, seed) AS
    sign(uniform(n, seed) - 0.5) * -ln(1 - 2 * abs(uniform(n, seed) - 0.5));
"""


@dataclass(frozen=True)
class Input:
    sql: str
    suffix: str

    def file_in(self, folder: Path) -> Path:
        """The input's file, written unless an earlier run left it in `folder`."""
        digest = sha256((MACROS + self.sql).encode()).hexdigest()[:12]
        path = folder / f"{digest}.{self.suffix}"
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            # A child inherits its parent's peak memory, so the measuring process stays small.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                pool.submit(self._write, path).result()
        return path

    def _write(self, path: Path) -> None:
        import duckdb

        unfinished = path.with_suffix(".unfinished")
        with duckdb.connect(config={"temp_directory": str(path.parent / "spill")}) as connection:
            connection.execute(MACROS)
            copy = f"COPY ({self.sql}) TO ? (FORMAT {self.suffix})"
            connection.execute(copy, [str(unfinished)])
        unfinished.rename(path)


class ArrayFolder(Input):
    """One .npy file for each row of the query, which gives a name and a list."""

    def _write(self, path: Path) -> None:
        import duckdb
        import numpy as np

        unfinished = path.with_suffix(".unfinished")
        unfinished.mkdir(exist_ok=True)
        with duckdb.connect() as connection:
            for name, values in connection.execute(MACROS + self.sql).fetchall():
                np.save(unfinished / name, values)
        unfinished.rename(path)


@dataclass(frozen=True)
class StoredReport(Input):
    """The report.json of the release that the query gives."""

    truth: Input

    def _write(self, path: Path) -> None:
        import reporter

        release = Input(self.sql, "parquet").file_in(path.parent)
        truth, out = self.truth.file_in(path.parent), path.with_suffix(".unfinished")
        built = reporter.build(release, out, truth=truth, scale="sum", epsilon=1, formats="json")
        built.paths["json"].rename(path)
        out.rmdir()


class Text(Input):
    """A file that holds the text given in place of a query, such as a configuration."""

    def _write(self, path: Path) -> None:
        path.write_text(self.sql, "utf-8")


CRITERION = """
[[criteria]]
metric = "within_tolerance_share"
min = 0.01
where = { kind = "count", true_count = { min = 100 } }
"""
MEASURES_AND_TOTAL = """
[input]
measure = { count = "count", income = "sum" }

[[totals]]
name = "Blocks"
keys = ["block"]
"""


def answers(
    rows: int,
    suffix: str,
    *,
    datasets: int = 2,
    epsilons: tuple[float, ...] = (0.01, 0.1, 1.0),
    shuffled: bool = False,
) -> Input:
    """An evaluation with Laplace noise, of `rows` rounded up to whole trials.

    True answers are spread evenly over the orders of magnitude up to the scale.
    """
    sizes = {
        "algorithm": len(ALGORITHMS),
        "dataset": datasets,
        "scale": len(SCALES),
        "epsilon": len(epsilons),
        "trial": TRIALS,
    }
    sizes["query"] = math.ceil(rows / math.prod(sizes.values()))
    # The row number's digits, in a mixed radix, are its place in the grid.
    digits = []
    stride = total = math.prod(sizes.values())
    for name, size in sizes.items():
        stride //= size
        digits.append(f"n // {stride} % {size} AS {name}_index")
    sql = f"""
        SELECT
            {list(ALGORITHMS)}[algorithm_index + 1] AS algorithm,
            'Dataset ' || (dataset_index + 1) AS dataset,
            {list(SCALES)}[scale_index + 1] AS scale,
            {list(epsilons)}[epsilon_index + 1]::DOUBLE AS epsilon,
            trial_index AS trial,
            query_index AS query,
            floor(scale ** uniform(query_index, dataset_index))::BIGINT - 1 AS true_answer,
            true_answer + laplace(n, -1) * 1.5 ** algorithm_index / epsilon AS noisy_answer
        FROM (SELECT n, {", ".join(digits)} FROM range({total}) AS numbers(n))
        {"ORDER BY hash(n)" if shuffled else ""}
    """
    return Input(sql, suffix)


def census(rows: int) -> Input:
    """Whole, long-tailed counts of one dataset: 5 budgets × 10 trials, with rounded noise.

    The counts are lognormal, with a median of 7 and 1 in 100 above 240.
    """
    epsilons = [0.1, 0.2, 0.5, 1.0, 2.0]
    queries = math.ceil(rows / len(epsilons) / TRIALS)
    normal = "sqrt(-2 * ln(uniform(2 * query, 0))) * cos(2 * pi() * uniform(2 * query + 1, 0))"
    sql = f"""
        SELECT 'Identity' AS algorithm, 'Blocks' AS dataset, {25 * queries + 10**6} AS scale,
            {epsilons}[n // {queries * TRIALS} + 1]::DOUBLE AS epsilon,
            n // {queries} % {TRIALS} AS trial,
            n % {queries} AS query,
            floor(exp(2 + 1.5 * {normal}))::BIGINT AS true_answer,
            true_answer + round(laplace(n, -1) / epsilon)::BIGINT AS noisy_answer
        FROM range({queries * len(epsilons) * TRIALS}) AS numbers(n)
    """
    return Input(sql, "parquet")


def release_and_truth(rows: int, *, with_income: bool = False) -> tuple[Input, Input]:
    """A release at ε = 1 by block and age, and its truth, which has 2% more groups."""

    def counts(groups: int, noise: str) -> Input:
        sql = f"""
            SELECT n // 100 AS block, n % 100 AS age,
                (floor({LARGEST_GROUP} ** uniform(n, 0)) + {noise})::BIGINT AS count
            FROM range({groups}) AS numbers(n)
        """
        if with_income:
            sql = f"SELECT *, count * (900 + hash(block, age) % 200)::DOUBLE AS income FROM ({sql})"
        return Input(sql, "parquet")

    return counts(rows, "laplace(n, -1)"), counts(rows + rows // 50, "0")


def histogram(bins: int) -> Input:
    return Input(f"SELECT n AS count FROM range({bins}) AS numbers(n)", "csv")


def array_files(trials: int, bins: int) -> Input:
    """Releases of `histogram(bins)`, with a trial to a file."""
    sql = f"""
        SELECT 'run' || n // {bins}, list(n % {bins} + laplace(n, -1) ORDER BY n)
        FROM range({trials * bins}) AS numbers(n) GROUP BY ALL
    """
    return ArrayFolder(sql, "arrays")


def array_as_columns(bins: int) -> Input:
    """Releases of `histogram(bins)` as pandas saves an array, with a trial to a row."""
    sql = f"""
        PIVOT (
            SELECT n // {bins} AS trial, n % {bins} AS bin, bin + laplace(n, -1) AS noisy
            FROM range({TRIALS * bins}) AS numbers(n)
        ) ON bin IN ({", ".join(map(str, range(bins)))}) USING first(noisy)
    """
    return Input(f"SELECT * EXCLUDE trial FROM ({sql})", "csv")


def wide(budgets: int, queries: int = 100) -> Input:
    epsilons = [step / 100 for step in range(1, budgets + 1)]
    noisy = (f'n + laplace(n, {at}) / {one} AS "eps_{one}"' for at, one in enumerate(epsilons))
    sql = f'SELECT n AS query, n AS "true", {", ".join(noisy)} FROM range({queries}) AS numbers(n)'
    return Input(sql, "csv")
