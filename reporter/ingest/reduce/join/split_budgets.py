"""Leaves out a subgroup at the budgets at which it was not released, if it was at others.

A release may split its budget, and give each subgroup a different epsilon. The join holds every
budget against every subgroup, which would make up settings in which all was dropped.
"""

from reporter.ingest.reduce.join.joined_rows import Join
from reporter.ingest.reduce.settings import BUDGET_FIELDS


def existing_settings(join: Join, by_trial: str) -> tuple[str, tuple[str, ...]]:
    """The sums by trial of the settings that exist, and a hint if a sweep seems to have a hole."""
    subgroup_fields = [name for name in join.fields if name not in BUDGET_FIELDS]
    has_budget = subgroup_fields != join.fields
    if not join.truth.by or not has_budget or join.release.job.asked.every_group_at_every_budget:
        return by_trial, ()

    marked = f"""
        SELECT *, max(source) OVER (PARTITION BY {", ".join(join.fields)}) >= 0 AS is_here,
            max(source) OVER (PARTITION BY {", ".join(subgroup_fields)}) >= 0 AS is_anywhere
        FROM {by_trial}"""
    existing = f"(SELECT * FROM ({marked}) WHERE is_here OR NOT is_anywhere)"
    if not _has_hole(join, by_trial, subgroup_fields):
        return existing, ()
    hint = (
        f"{join.release.tables[0].origin} has some --by groups only at some of its budgets. "
        "They are reported at those, and not as dropped at the others."
    )
    return existing, (hint,)


def _has_hole(join: Join, by_trial: str, subgroup_fields: list[str]) -> bool:
    """Whether some subgroups have fewer budgets than others. A split gives all equally many."""
    whole_fields = [name for name in subgroup_fields if name not in join.truth.by]
    uneven = join.release.job.engine.rows(
        f"""SELECT 1 FROM (
            SELECT {", ".join(subgroup_fields)}, count(*) AS budgets
            FROM (SELECT DISTINCT {", ".join(join.fields)} FROM {by_trial} WHERE source >= 0)
            GROUP BY {", ".join(subgroup_fields)})
        GROUP BY {", ".join(whole_fields)}
        HAVING min(budgets) < max(budgets) LIMIT 1"""
    )
    return bool(uneven)
