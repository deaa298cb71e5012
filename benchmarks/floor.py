"""The least that any report must do: one grouped scan or full join in DuckDB, with no checks.

Usage: python -m benchmarks.floor ANSWERS
       python -m benchmarks.floor RELEASE TRUTH
"""

import sys

import duckdb


def trial_means(source: str) -> list[tuple[str, str, int, float, int, float]]:
    read = duckdb.read_parquet if source.endswith(".parquet") else duckdb.read_csv
    trial = "algorithm, dataset, scale, epsilon, trial"
    error = "avg(abs(noisy_answer - true_answer))"
    return read(source).aggregate(f"{trial}, {error}", trial).fetchall()


def joined_mean(release: str, truth: str) -> list[tuple[int, float]]:
    query = """SELECT count(*), avg(abs(coalesce(r.count, 0) - coalesce(t.count, 0)))
        FROM read_parquet(?) r FULL JOIN read_parquet(?) t USING (block, age)"""
    return duckdb.execute(query, [release, truth]).fetchall()


if __name__ == "__main__":
    print(joined_mean(*sys.argv[1:]) if sys.argv[2:] else len(trial_means(sys.argv[1])))
