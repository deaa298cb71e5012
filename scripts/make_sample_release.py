"""Remakes the release of three tables in sample_inputs/release/ with OpenDP.

The town is made up. OpenDP's noise cannot be seeded: follow each run with `make example`.
"""

from collections.abc import Callable

import numpy as np
import opendp.prelude as dp
import pandas as pd

from scripts.make_samples import ADULT, HISTOGRAMS, SAMPLES, identity

FOLDER = SAMPLES / "release"
PEOPLE, AREAS, DISTRICTS, TRIALS = 200_000, 180, 12, 10
MOST_HOURS = 99  # so one person moves one sum by at most that
EPSILON = {"ages": 0.1, "areas_by_age": 0.1, "work": 0.4}


def town() -> pd.DataFrame:
    """A row for each person. Areas differ in size, and in how many of their people are old."""
    random = np.random.default_rng(2026)

    def drawn(attribute: str) -> np.ndarray:
        values, people = np.array(ADULT[attribute]).T
        return random.choice(values, PEOPLE, p=people / people.sum())

    age, sizes = drawn("age"), random.lognormal(0, 1.2, AREAS)
    of_the_old = sizes * random.lognormal(0, 0.4, AREAS)
    young, old = (random.choice(AREAS, PEOPLE, p=p / p.sum()) for p in (sizes, of_the_old))
    bands = pd.cut(age, [0, 29, 44, 64, 99], labels=["17-29", "30-44", "45-64", "65+"])
    areas = [f"A{number:03}" for number in range(AREAS)]
    return pd.DataFrame(
        {
            "area": pd.Categorical.from_codes(np.where(age >= 65, old, young), areas),
            "age": age,
            "age_band": bands,
            "hours": drawn("hours_per_week"),
        }
    )


def noisy_sums(epsilon: float) -> dp.Measurement:
    return dp.binary_search_chain(
        lambda noise: dp.m.make_laplace(*HISTOGRAMS, noise), d_in=MOST_HOURS, d_out=epsilon
    )


def counts(truth: pd.DataFrame, epsilon: float) -> pd.DataFrame:
    """Never below 0, as many offices publish them."""
    noisy = identity(len(truth), epsilon)(truth["count"].tolist())
    return truth.assign(count=np.maximum(noisy, 0))


def work(truth: pd.DataFrame, epsilon: float) -> pd.DataFrame:
    """Half the budget goes to the counts and half to the sums. A mean is their ratio."""
    noisy = counts(truth, epsilon / 2)
    hours = noisy_sums(epsilon / 2)(truth["total_hours"].tolist())
    mean = (hours / noisy["count"].where(noisy["count"] > 0)).round(1)
    return noisy.assign(total_hours=hours, mean_hours=mean)


def write_faulty_day(truth: pd.DataFrame) -> None:
    """One run of the table of areas that spends twice its budget, for docs/gate.md to catch."""
    counts(truth, 2 * EPSILON["areas_by_age"]).to_csv(FOLDER / "today.csv", index=False)


def main() -> None:
    people = town()
    by_area = people.groupby("area", observed=False)["hours"]
    tables: dict[str, tuple[pd.DataFrame, Callable[[pd.DataFrame, float], pd.DataFrame]]] = {
        "ages": (people.groupby("age").size().reset_index(name="count"), counts),
        "areas_by_age": (
            people.groupby(["area", "age_band"], observed=False).size().reset_index(name="count"),
            counts,
        ),
        "work": (
            by_area.agg(count="size", total_hours="sum", mean_hours="mean").round(2).reset_index(),
            work,
        ),
    }
    for side in ("true", "released"):
        (FOLDER / side).mkdir(parents=True, exist_ok=True)
    for name, (truth, release) in tables.items():
        trials = (release(truth, EPSILON[name]).assign(trial=n + 1) for n in range(TRIALS))
        truth.to_csv(FOLDER / "true" / f"{name}.csv", index=False)
        pd.concat(trials).to_csv(FOLDER / "released" / f"{name}.csv", index=False)
    write_faulty_day(tables["areas_by_age"][0])
    areas = people["area"].cat.categories
    districts = [f"D{number % DISTRICTS + 1:02}" for number in range(AREAS)]
    pd.DataFrame({"area": areas, "district": districts}).to_csv(
        FOLDER / "districts.csv", index=False
    )


if __name__ == "__main__":
    main()
