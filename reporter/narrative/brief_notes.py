"""The plain brief's cautions and tips, each said once for all the tables that it is true of."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from reporter.narrative.brief_tables import TableView

Fact = tuple[str, Any]  # a case, and the value that its sentence needs

_CAUTIONS = ("weak", "unusual", "missing", "lean", "ranking")
_TIPS = (
    "add_up",
    "piles_up",
    "threshold",
    "negatives",
    "invented",
    "small_shares",
    "rests_on_few",
)


@dataclass(frozen=True)
class Note:
    """A caution in the plain brief, with the tables that it applies to."""

    case: str
    value: Any  # what the sentence needs, such as the threshold; None if it needs nothing
    tables: tuple[TableView, ...]  # empty if it is true of all, or names its own subject


def cautions_of(tables: Sequence[TableView]) -> tuple[Note, ...]:
    """What a reader would be misled without. These stand beside the headline."""
    return _notes(tables, _cautions, _CAUTIONS)


def tips_of(tables: Sequence[TableView]) -> tuple[Note, ...]:
    """What helps in working with the figures."""
    return _notes(tables, _tips, _TIPS)


def _notes(
    tables: Sequence[TableView],
    facts_of: Callable[[TableView], Iterator[Fact]],
    order: Sequence[str],
) -> tuple[Note, ...]:
    touched: dict[Fact, list[TableView]] = {}
    for table in tables:
        for fact in facts_of(table):
            touched.setdefault(fact, []).append(table)
    notes = []
    for (case, value), its_tables in touched.items():
        needs_names = len(its_tables) < len(tables) and case not in ("ranking", "small_shares")
        notes.append(Note(case, value, tuple(its_tables) if needs_names else ()))
    return tuple(sorted(notes, key=lambda note: order.index(note.case)))


def _cautions(view: TableView) -> Iterator[Fact]:
    table = view.public
    if table.weak_subgroups:
        yield "weak", table.weak_subgroups
    if table.is_unusual:
        yield "unusual", None
    if table.missing and table.rows:
        yield "missing", table.missing
    if table.lean:
        yield "lean", table.lean
    for ranking in table.rankings:
        if ranking.use != "dependable":
            yield "ranking", ranking


def _tips(view: TableView) -> Iterator[Fact]:
    table = view.public
    if view.noun == "counts" and view.advice.avoid and view.advice.avoid.case == "under":
        # A clamp at 0 or a threshold keeps the errors of small counts from cancelling.
        cancels = table.has_independent_noise and not table.clear_from and not table.missing
        yield "add_up" if cancels else "piles_up", None
    if table.threshold:
        yield "threshold", table.threshold
    if table.has_negatives and not table.derived:
        yield "negatives", None
    if table.has_invented_groups and not table.derived:
        yield "invented", None
    if table.kind == "share" and table.absolute_tolerance:
        yield "small_shares", table.absolute_tolerance
    if view.rests_on_few:
        yield "rests_on_few", None
