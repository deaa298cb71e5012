"""The least that any report must do: one grouped scan in DuckDB, with no checks or output.

Usage: python -m benchmarks.floor ANSWERS
"""

import sys

import duckdb


def trial_means(source: str) -> list[tuple[str, str, int, float, int, float]]:
    read = duckdb.read_parquet if source.endswith(".parquet") else duckdb.read_csv
    trial = "algorithm, dataset, scale, epsilon, trial"
    error = "avg(abs(noisy_answer - true_answer))"
    return read(source).aggregate(f"{trial}, {error}", trial).fetchall()


if __name__ == "__main__":
    print(len(trial_means(sys.argv[1])), "trials")
