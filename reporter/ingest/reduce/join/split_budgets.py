"""A subgroup that the release holds only at some budgets exists only at those."""

from reporter.ingest.reduce.join.match import Join
from reporter.ingest.reduce.settings import BUDGET_FIELDS


def existing_settings(join: Join, by_trial: str) -> tuple[str, tuple[str, ...]]:
    """The sums by trial of the settings that exist, and a hint if a sweep seems to have a hole."""
    job, fields = join.release.job, join.fields
    part = [name for name in fields if name not in BUDGET_FIELDS]
    if not join.truth.by or part == fields or job.asked.every_group_at_every_budget:
        return by_trial, ()
    marked = f"""
        SELECT *, max(source) OVER (PARTITION BY {", ".join(fields)}) >= 0 AS is_here,
            max(source) OVER (PARTITION BY {", ".join(part)}) >= 0 AS is_anywhere
        FROM {by_trial}"""
    # A split gives every subgroup equally many budgets, be that one or a sweep of its own.
    has_hole = job.engine.rows(
        f"""SELECT 1 FROM (
            SELECT {", ".join(part)}, count(*) AS budgets
            FROM (SELECT DISTINCT {", ".join(fields)} FROM {by_trial} WHERE source >= 0)
            GROUP BY {", ".join(part)})
        GROUP BY {", ".join(name for name in part if name not in join.truth.by)}
        HAVING min(budgets) < max(budgets) LIMIT 1"""
    )
    hint = (
        f"{join.release.tables[0].origin} has some --by groups only at some of its budgets. "
        "They are reported at those, and not as dropped at the others."
    )
    existing = f"(SELECT * FROM ({marked}) WHERE is_here OR NOT is_anywhere)"
    return existing, (hint,) if has_hole else ()
