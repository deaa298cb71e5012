"""Declares every sum that is taken over the answers. The SQL and the tables follow from this.

Five words are used throughout ingest and analysis:

tally      One number that is kept about many answers: how many they are, the sum of their
           absolute errors, their largest error. It is a column in a table of sums.
grain      One such table, and what a row of it stands for: a setting and a trial, or a setting
           and a step of size. Analysis reads the tables by the names of their grains.
grouping   The columns of one GROUP BY in the engine. It is at least as fine as the grains that are
           made from it, so that several grains can share it.
selection  The answers that a criterion is about, such as those with a true count of 100 or more.
           They are tallied once more, apart from the rest.
band       A range of absolute errors, whose top is 512 times its bottom. Errors are summed band by
           band as integers, so that the order of the rows cannot change a sum. The bands are
           added up before analysis sees a table (see ingest/reduce/sums/exact.py).

A tally's SQL sees these columns of a single answer (see ingest/reduce/sums/per_answer.py):

truth        the true answer
magnitude    its absolute value
true_scope   the size of its group: the true count, or else the magnitude
noisy        the noisy answer, or 0 if it was dropped
released     whether there is a noisy answer
abs_error    the distance between `noisy` and `truth`
relative     the signed error ÷ `magnitude`, or 0 where the truth is 0
allowed      the largest `abs_error` that is within the tolerance
key_hash     a hash of the query's key
answer_hash  a hash of the key and the noisy answer
missed       only within a selection: whether the answer breaks that selection's limit

A grouping can also use these:

trial, source, fault        the answer's trial, its file's number, and the check that its row fails
expected                    whether the truth has its key
is_zero                     whether it was published as exactly 0
rated                       whether the truth is not 0, so that there is a relative error
true_step, published_step   the steps of size of the true and the noisy count (see steps.py)
size_bucket, magnitude_bucket   bins of the true size, finer than steps, and of the magnitude
error_bucket, margin_bucket, relative_bucket   bins of error, from which percentiles are read
"""

from dataclasses import dataclass, replace
from typing import Literal

from reporter.levels import ROUGH_TOLERANCES
from reporter.steps import DROPPED, ZERO

# How the values of many answers become one tally. No result depends on the order of the rows.
Merge = Literal[
    "count",  # the number of answers for which the value is true
    "error",  # the sum of a value that is no larger than the answer's absolute error
    "square",  # the sum of the squares of such a value
    "total",  # the sum of any value of up to 1e18
    "hash",  # the sum of hashes, which is equal for equal sets of answers
    "largest",
]
Grouping = tuple[str, ...]

# What the engine groups a setting's answers by. Each costs time per row, so grains share them.
BY_TRIAL = ("trial", "source", "fault", "expected", "released", "band")
BY_SIZE = ("true_step", "published_step", "is_zero", "band")
BY_ERROR = ("released", "error_bucket")
BY_MARGIN = ("true_step", "published_step", "is_zero", "margin_bucket")
BY_FINE_SIZE = ("trial", "released", "size_bucket", "magnitude_bucket", "band")
BY_RELATIVE = ("rated", "relative_bucket")
# Here an answer stands once for each selection that takes it, and its published step says only
# whether it was dropped.
BY_SELECTION = ("selection", "trial", "expected", "released", *BY_SIZE)

SIZE_BUCKETS_PER_LOG = 16  # each is 6.5% wide
MARGIN_BUCKETS_PER_LOG = 16  # likewise
FOLDS = 8  # Trials are dealt in turn into so many folds. A grain may keep "fold" for "trial".

_PUBLISHED = f"published_step <> {DROPPED}"


@dataclass(frozen=True)
class Grain:
    """A table of tallies, with a row for each setting and each value of `keys`."""

    name: str
    grouping: Grouping  # the engine's sums from which it is made
    keys: tuple[str, ...]  # the columns of the grouping that it keeps; the others are merged away
    condition: str = "TRUE"  # SQL on the grouping's columns: which answers it covers
    tallies_from: tuple["Grain", ...] = ()  # other grains, whose tallies it has too


@dataclass(frozen=True)
class Tally:
    """A count, a sum or a maximum over answers, which is a column in the tables of its grains."""

    name: str
    sql: str  # its value for a single answer
    merge: Merge
    grains: tuple[Grain, ...]
    condition: str = "TRUE"  # SQL on the grouping's columns, and so at no cost for each answer

    def part(self, name: str, condition: str, grain: Grain) -> "Tally":
        """The same tally under another name, of only the answers that meet `condition`."""
        return replace(self, name=name, condition=condition, grains=(grain,))


def _per_selection(grain: Grain) -> Grain:
    """The same table, with its rows once for each selection."""
    return Grain(
        f"selected_{grain.name}",
        ("selection", *grain.grouping),
        ("selection", *grain.keys),
        grain.condition,
        tallies_from=(grain,),
    )


TRIALS = Grain("trials", BY_TRIAL, ("trial",))
TRUE_STEPS = Grain("true_steps", BY_SIZE, ("true_step",))
PUBLISHED_STEPS = Grain("published_steps", BY_SIZE, ("published_step",), _PUBLISHED)
ERRORS = Grain("errors", BY_ERROR, BY_ERROR)
MARGINS = Grain("margins", BY_MARGIN, ("published_step", "margin_bucket"), _PUBLISHED)
RELATIVES = Grain("relatives", BY_RELATIVE, ("relative_bucket",), "rated")
# These three tell what another budget would give: how the errors are spread, which sizes they fall
# on, and whether they come back from trial to trial.
SPREADS = Grain("spreads", BY_MARGIN, ("true_step", "margin_bucket"), _PUBLISHED)
SIZES = Grain("sizes", BY_FINE_SIZE, ("size_bucket", "magnitude_bucket"))
STRIPES = Grain("stripes", BY_FINE_SIZE, ("fold", "size_bucket"), "released")
# These two leave out the answers that were published as 0, which the guide shows apart.
_NONZERO = f"{_PUBLISHED} AND NOT is_zero"
NONZERO_STEPS = Grain("nonzero_steps", BY_SIZE, PUBLISHED_STEPS.keys, _NONZERO, (PUBLISHED_STEPS,))
NONZERO_MARGINS = Grain("nonzero_margins", BY_MARGIN, MARGINS.keys, _NONZERO, (MARGINS,))
GRAINS = (
    TRIALS,
    TRUE_STEPS,
    PUBLISHED_STEPS,
    ERRORS,
    MARGINS,
    RELATIVES,
    SPREADS,
    SIZES,
    STRIPES,
    NONZERO_STEPS,
    NONZERO_MARGINS,
)

SELECTED = Grain(
    "selected",
    BY_SELECTION,
    ("selection", "trial", "true_step", "published_step"),
    tallies_from=(TRIALS, TRUE_STEPS, PUBLISHED_STEPS),
)
SELECTED_GRAINS = (SELECTED, _per_selection(ERRORS), _per_selection(RELATIVES))

# Added to a limit, since in floats 0.29 * 100 comes out below 29, and 1.1 - 1 above 0.1.
SLACK = "(magnitude + abs_error) * 4e-16"
IS_WITHIN = f"abs_error <= allowed + {SLACK}"
IS_ROUGHLY_WITHIN = f"abs_error <= allowed * {ROUGH_TOLERANCES} + {SLACK}"
_STEPS = (TRUE_STEPS, PUBLISHED_STEPS)

ANSWERS = Tally("answers", "TRUE", "count", GRAINS)
SIGNED_ERROR = Tally("signed_error", "noisy - truth", "error", (TRIALS, *_STEPS, STRIPES))
ABS_ERROR = Tally("abs_error", "abs_error", "error", (TRIALS, *_STEPS))
SQUARED_ERROR = Tally("squared_error", "abs_error", "square", (TRIALS,))
TALLIES = (
    ANSWERS,
    SIGNED_ERROR,
    ABS_ERROR,
    SQUARED_ERROR,
    Tally("largest_error", "abs_error", "largest", (TRIALS, ERRORS, MARGINS, SPREADS)),
    Tally("largest_truth", "truth", "largest", (TRIALS,)),
    Tally("true_total", "magnitude", "total", (TRIALS, *_STEPS)),
    Tally("within", IS_WITHIN, "count", _STEPS),
    Tally("roughly_within", IS_ROUGHLY_WITHIN, "count", (PUBLISHED_STEPS,)),
    Tally("above_zero", "noisy > 0", "count", (TRUE_STEPS,)),
    Tally("negative", "noisy < 0", "count", (PUBLISHED_STEPS,)),
    Tally("relative_error", "abs(relative)", "total", (TRUE_STEPS,)),
    Tally("signed_relative_error", "relative", "total", (TRUE_STEPS,)),
    Tally("rated_answers", "magnitude > 0", "count", (TRUE_STEPS,)),
    Tally("largest_relative", "abs(relative)", "largest", (RELATIVES,)),
    Tally(
        "multiples_of_five", "floor(noisy * 2e-1) * 5 = noisy", "count", (TRUE_STEPS,), _PUBLISHED
    ),
    Tally("largest_size", "true_scope", "largest", (SIZES,)),
    Tally("negated_smallest_size", "-true_scope", "largest", (SIZES,)),
    Tally("largest_magnitude", "magnitude", "largest", (SIZES,)),
    Tally("negated_smallest_magnitude", "-magnitude", "largest", (SIZES,)),
    Tally("misses", "missed", "count", (SELECTED,)),
    Tally("key_hashes", "key_hash", "hash", (TRIALS,)),
    Tally("answer_hashes", "answer_hash", "hash", (TRIALS,)),
    ANSWERS.part("weight", "TRUE", TRIALS),  # what a trial's sums are divided by
    ANSWERS.part("published", "released", TRIALS),
    ANSWERS.part("unknown", "released AND NOT expected", TRIALS),
    ANSWERS.part("dropped", f"NOT {_PUBLISHED}", TRUE_STEPS),
    ANSWERS.part("zeros", "is_zero", TRUE_STEPS),
    ANSWERS.part("empty", f"true_step = {ZERO}", PUBLISHED_STEPS),
    ANSWERS.part("released_answers", "released", SIZES),
    ABS_ERROR.part("released_abs_error", _PUBLISHED, TRUE_STEPS),
    SIGNED_ERROR.part("released_signed_error", _PUBLISHED, TRUE_STEPS),
    SQUARED_ERROR.part("published_squared_error", "released", TRIALS),
    SIGNED_ERROR.part("published_signed_error", "released", TRIALS),
)


def tallies_of(grain: Grain) -> list[Tally]:
    """The tallies that are columns of the grain's table."""
    grains = {grain, *grain.tallies_from}
    return [tally for tally in TALLIES if grains.intersection(tally.grains)]


def column_of(tally: Tally) -> str:
    """The tally's column in the engine's sums.

    Tallies that differ only in their condition are summed once, under the name of the first.
    """
    alike = [other for other in TALLIES if (other.sql, other.merge) == (tally.sql, tally.merge)]
    return alike[0].name
