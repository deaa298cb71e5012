"""Words the refusal of a repeated row, with the options under which both rows would be read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reporter.errors import InputError
from reporter.ingest.reduce.rows.locate import RowLocation, also_at
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.schema.columns import find
from reporter.ingest.schema.places import places_of
from reporter.ingest.table import Column
from reporter.ingest.vocabulary.roles import could_be_added_up, is_outcome
from reporter.ingest.wording import argument, each_with, listed, quoted, spelt_out, suggesting


@dataclass(frozen=True)
class _Remedy:
    """The advice, and any flags to add, in the error message for a row that stands twice."""

    advice: str
    arguments: Sequence[str] = ()  # to add to the command, where there is just one way


def repeat_error(
    scan: NormalizedScan, first: RowLocation, second: RowLocation, values: Mapping[str, object]
) -> InputError:
    """The error for two rows that share `values`: their setting, their trial and their key."""
    problem = f"{_what(first.mapping, values)} stands twice {_where(first.mapping)}"
    message = f"{second.place}: {problem}{also_at(first, second)}."
    differences = _differences(scan, first, second)
    if not differences:
        return InputError(
            f"{message} Remove one, or add a column of trials and name it with --column trial=NAME."
        )
    remedy = _remedy(scan, first, differences)
    return suggesting(
        f"{message} The rows differ in {listed(map(quoted, differences))}. {remedy.advice}",
        remedy.arguments,
    )


def _what(mapping: ColumnMap, values: Mapping[str, object]) -> str:
    if mapping.keys:
        key = [values[f"key{index}"] for index in range(len(mapping.keys))]
        return f"the query {listed(quoted('' if part is None else part) for part in key)}"
    if mapping.has_answers:
        return "a count"
    return f"trial {quoted(values['trial'])}"


def _where(mapping: ColumnMap) -> str:
    if mapping.shape == "truth":
        return "among the true counts"
    if mapping.has_answers:
        return "in one trial"
    return "in one setting"


def _differences(scan: NormalizedScan, first: RowLocation, second: RowLocation) -> list[str]:
    """The unused columns in which two rows differ, or else their folder or their file."""
    second_cells = {column.label: cell for column, cell in second.unused.items()}
    names = []
    for column, cell in first.unused.items():
        if second_cells.get(column.label, cell) != cell and not is_outcome(column.name):
            names.append(column.label)
    if names:
        return names

    places = dict(zip(scan.tables, places_of(list(scan.mappings.items())), strict=True))
    for place, value in places[first.table].items():
        if value != places[second.table][place] and place not in first.mapping.ignored:
            return [place.name]
    return []


def _remedy(scan: NormalizedScan, row: RowLocation, differences: list[str]) -> _Remedy:
    other_side: list[Column] = []
    for group in scan.joined_to:
        other_side += group.mapping.available
    on_both_sides = [name for name in differences if find(other_side, name)]
    if on_both_sides:
        keys = each_with("--key", on_both_sides)
        return _Remedy(f"Give {spelt_out(keys)} as well.", keys)
    if row.mapping.shape == "truth":
        return _remedy_for_truth(row, differences, other_side)
    return _remedy_for_results(scan, row, differences)


def _remedy_for_truth(
    row: RowLocation, differences: list[str], release_columns: list[Column]
) -> _Remedy:
    """Either there are several truths, or the truth has more keys than the release."""
    finer_keys = [column.label for column in row.unused if could_be_added_up(column.name)]
    if set(differences).isdisjoint(finer_keys):
        return _Remedy("Give one truth, or put its name in a column of both sides.")
    ignore = each_with("--ignore", (name for name in finer_keys if not find(release_columns, name)))
    return _Remedy(
        f"If the release counts them together, {spelt_out(ignore)} adds the truth up.", ignore
    )


def _remedy_for_results(scan: NormalizedScan, row: RowLocation, differences: list[str]) -> _Remedy:
    """The rows are of different settings, or perhaps of different trials or queries."""
    by = each_with("--by", differences)
    ways = [f"{spelt_out(by)} if they are different settings"]
    if len(differences) == 1 and "trial" not in row.mapping.roles:
        ways.append(f"--column trial={argument(differences[0])} if they are different trials")
    are_columns = all(find(list(row.unused), name) for name in differences)
    if are_columns and row.mapping.has_answers and not scan.joined_to:
        ways.append(f"{spelt_out(each_with('--key', differences))} if they are different queries")
    advice = f"Give {', or '.join(ways)}."
    if len(ways) == 1:
        return _Remedy(advice, by)
    return _Remedy(advice)
