"""A query for answers inside the engine, whatever they were made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reporter.tallies.tables import Quantity


@dataclass(frozen=True)
class AnswerRelation:
    """An SQL query with a row for each answer, in the columns that the sums expect.

    Counts, other measures, totals and shares all take this form. Besides `fields` and `keys`,
    the columns are:

    trial
    true_answer, noisy_answer   the noisy one is null if it was dropped
    true_size, noisy_size       the group's counts; only if the quantity is `sized_by_count`
    records                     the setting's scale
    expected                    whether the truth has the key
    source                      the number of the file; -1 for a group that only the truth has
    fault                       the number of the first check that the row fails; 0 for none
    """

    sql: str
    fields: Sequence[str]  # the columns that tell settings apart
    keys: Mapping[str, str]  # the columns that name a query: from SQL's name to the input's
    quantity: Quantity
    # For totals and shares: the rows as readers would rank them, where either answer may be null.
    ranked_sql: str | None = None
