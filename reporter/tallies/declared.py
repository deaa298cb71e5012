"""Every tally that is taken of the answers, declared once. The SQL and the tables follow.

A tally's SQL sees one answer: `truth`, its `magnitude`, `noisy` (0 if dropped), `miss` (the
absolute error), `relative` (the error ÷ magnitude, or 0), `allowed` (the largest miss that is
within the tolerance), `released`, `key_hash` and `answer_hash` (of the key and the noisy answer).
Within a selection it also sees `missed`: whether the answer breaks that selection's limit.

Answers are grouped by `true_step` and `published_step`, the step of size that the true and the
noisy count fall in (see reporter/steps.py), and by buckets of error for the percentiles. `band`
only keeps sums exact (see sums.py), and `tables.fetch_table` adds the bands up.
"""

from dataclasses import dataclass, replace
from typing import Literal

from reporter.levels import ROUGH_TOLERANCES
from reporter.steps import DROPPED, ZERO

# How the answers' values become one: counted where true, added up as errors, as their squares, as
# true counts or as hashes, or the largest kept. No result depends on the order of the rows.
Merge = Literal["count", "error", "square", "total", "hash", "largest"]
Grouping = tuple[str, ...]

# What the scan groups a setting's answers by. Each costs time per row, so grains share them.
BY_TRIAL = ("trial", "source", "fault", "expected", "released", "band")
BY_SIZE = ("true_step", "published_step", "band")
BY_ERROR = ("released", "error_bucket")
BY_MARGIN = ("published_step", "margin_bucket")
BY_RELATIVE = ("rated", "relative_bucket")
# Here an answer stands once for each selection that takes it, and its steps are whole decades.
BY_SELECTION = ("selection", "trial", "expected", "released", *BY_SIZE)

_PUBLISHED = f"published_step <> {DROPPED}"


@dataclass(frozen=True)
class Grain:
    """A table of tallies, with a row for each setting and value of `keys`."""

    name: str
    grouping: Grouping
    keys: tuple[str, ...]
    only: str = "TRUE"
    like: tuple["Grain", ...] = ()  # whose tallies it has too


@dataclass(frozen=True)
class Tally:
    name: str
    sql: str
    merge: Merge
    grains: tuple[Grain, ...]
    only: str = "TRUE"  # a condition on its grouping, which costs the scan nothing

    def part(self, name: str, only: str, *grains: Grain) -> "Tally":
        return replace(self, name=name, only=only, grains=grains)


TRIALS = Grain("trials", BY_TRIAL, ("trial",))
TRUE_STEPS = Grain("true_steps", BY_SIZE, ("true_step",))
PUBLISHED_STEPS = Grain("published_steps", BY_SIZE, ("published_step",), _PUBLISHED)
ERRORS = Grain("errors", BY_ERROR, BY_ERROR)
MARGINS = Grain("margins", BY_MARGIN, BY_MARGIN, _PUBLISHED)
RELATIVES = Grain("relatives", BY_RELATIVE, ("relative_bucket",), "rated")
GRAINS = (TRIALS, TRUE_STEPS, PUBLISHED_STEPS, ERRORS, MARGINS, RELATIVES)

SELECTED = Grain(
    "selected",
    BY_SELECTION,
    ("selection", "trial", "true_step", "published_step"),
    like=(TRIALS, TRUE_STEPS, PUBLISHED_STEPS),
)
SELECTED_GRAINS = (
    SELECTED,
    *(
        Grain(
            f"selected_{g.name}", ("selection", *g.grouping), ("selection", *g.keys), g.only, (g,)
        )
        for g in (ERRORS, RELATIVES)
    ),
)

_STEPS = (TRUE_STEPS, PUBLISHED_STEPS)
SLACK = "(magnitude + miss) * 4e-16"  # 0.29 * 100 comes out below 29, and 1.1 - 1 above 0.1
_ROUGH = f"miss <= allowed * {ROUGH_TOLERANCES} + {SLACK}"

ANSWERS = Tally("answers", "TRUE", "count", GRAINS)
SIGNED_ERROR = Tally("signed_error", "noisy - truth", "error", (TRIALS, *_STEPS))
SQUARED_ERROR = Tally("squared_error", "miss", "square", (TRIALS,))
TALLIES = (
    ANSWERS,
    SIGNED_ERROR,
    Tally("abs_error", "miss", "error", (TRIALS, *_STEPS)),
    SQUARED_ERROR,
    Tally("largest_error", "miss", "largest", (TRIALS, ERRORS, MARGINS)),
    Tally("largest_truth", "truth", "largest", (TRIALS,)),
    Tally("true_total", "magnitude", "total", (TRIALS, *_STEPS)),
    Tally("within", f"miss <= allowed + {SLACK}", "count", _STEPS),
    Tally("roughly_within", _ROUGH, "count", (PUBLISHED_STEPS,)),
    Tally("above_zero", "noisy > 0", "count", (TRUE_STEPS,)),
    Tally("negative", "noisy < 0", "count", (PUBLISHED_STEPS,)),
    Tally("relative_error", "abs(relative)", "total", (TRUE_STEPS,)),
    Tally("signed_relative_error", "relative", "total", (TRUE_STEPS,)),
    Tally("rated_answers", "magnitude > 0", "count", (TRUE_STEPS,)),
    Tally("largest_relative", "abs(relative)", "largest", (RELATIVES,)),
    Tally("misses", "missed", "count", (SELECTED,)),
    Tally("key_hashes", "key_hash", "hash", (TRIALS,)),
    Tally("answer_hashes", "answer_hash", "hash", (TRIALS,)),
    ANSWERS.part("weight", "TRUE", TRIALS),  # what a trial's sums are divided by
    ANSWERS.part("published", "released", TRIALS),
    ANSWERS.part("unknown", "released AND NOT expected", TRIALS),
    ANSWERS.part("dropped", f"NOT {_PUBLISHED}", TRUE_STEPS),
    ANSWERS.part("empty", f"true_step = {ZERO}", PUBLISHED_STEPS),
    SQUARED_ERROR.part("published_squared_error", "released", TRIALS),
    SIGNED_ERROR.part("published_signed_error", "released", TRIALS),
)


def tallies_of(grain: Grain) -> list[Tally]:
    return [tally for tally in TALLIES if any(g in tally.grains for g in (grain, *grain.like))]


def column_of(tally: Tally) -> str:
    """Its name in the scan, which sums alike tallies once."""
    return next(one.name for one in TALLIES if (one.sql, one.merge) == (tally.sql, tally.merge))
