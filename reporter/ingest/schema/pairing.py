"""Finds the keys on which a release is joined to its truth."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from reporter.errors import InputError
from reporter.ingest.options import InputOptions
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.schema.columns import find, is_nameless, labels_of, row_numbers
from reporter.ingest.schema.noise import stated_columns
from reporter.ingest.schema.patterns import VARIABLE
from reporter.ingest.schema.sides import map_side, refuse_unlikely_count
from reporter.ingest.schema.tuples import SPLIT_OVER, split_tuple
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.roles import (
    could_be_added_up,
    could_be_key,
    header_key,
    name_as_key,
)
from reporter.ingest.wording import quoted


class _Key(NamedTuple):
    """A key of the join, as its column on each side."""

    in_release: Column
    in_truth: Column


@dataclass
class _Pairing:
    """A release and its truth while their keys are being found. Each step adds to it."""

    release: Table
    truth: Table
    release_map: ColumnMap
    truth_map: ColumnMap
    keys: dict[str, _Key]  # those found so far, by the truth's name for them
    release_only: list[Column]  # its possible keys that have no namesake in the truth
    truth_only: dict[Column, str]  # and the truth's, each with its name as a key


def map_pair(release: Table, truth: Table, options: InputOptions) -> tuple[ColumnMap, ColumnMap]:
    """Return the release's map and the truth's, with the keys under the truth's names for them."""
    release_map = map_side(release, options, truth.all_columns)
    truth_map = map_side(truth, options, release.all_columns)
    refuse_unlikely_count(release, release_map, truth, truth_map)
    refuse_unlikely_count(truth, truth_map, release, release_map)
    truth_map = replace(truth_map, summed_over=_finer_keys(truth_map, release))

    pairing = _pair_by_name(release, truth, release_map, truth_map)
    has_tuples = _pair_by_tuple(pairing)
    if not pairing.keys and not has_tuples:
        _pair_by_order(pairing)
    if not pairing.keys:
        _pair_by_index(pairing)
    if options.key:
        _keep_chosen_keys(pairing, options)
    if not pairing.keys:
        _check_join_without_keys(pairing, options)

    release_keys = {name: key.in_release for name, key in pairing.keys.items()}
    truth_keys = {name: key.in_truth for name, key in pairing.keys.items()}
    return _with_keys(pairing.release_map, release_keys), _with_keys(truth_map, truth_keys)


def _finer_keys(truth_map: ColumnMap, release: Table) -> tuple[Column, ...]:
    """The truth's ignored keys that the release lacks, over which its counts are added up."""
    finer = []
    for column in truth_map.ignored:
        if could_be_added_up(column.name) and not find(release.all_columns, column.label):
            finer.append(column)
    return tuple(finer)


def _pair_by_name(
    release: Table, truth: Table, release_map: ColumnMap, truth_map: ColumnMap
) -> _Pairing:
    """Begin with the columns that have the same name on both sides."""
    in_release = _possible_keys(release, release_map, truth_map)
    in_truth = _possible_keys(truth, truth_map, release_map)
    keys = {}
    for name, column in in_truth.items():
        if name in in_release:
            keys[name] = _Key(in_release[name], column)
    return _Pairing(
        release,
        truth,
        release_map,
        truth_map,
        keys,
        release_only=[column for name, column in in_release.items() if name not in keys],
        truth_only={column: name for name, column in in_truth.items() if name not in keys},
    )


def _possible_keys(table: Table, mapping: ColumnMap, other_map: ColumnMap) -> dict[str, Column]:
    """The stated keys and the unused columns that could be keys, by their names as keys."""
    has_names = not is_nameless(table)
    possible = dict(mapping.keys)
    for position, column in enumerate(mapping.unassigned):
        if not could_be_key(column.name):
            continue
        if has_names and header_key(column.name):
            possible[header_key(column.name)] = column
        else:
            possible[f"column{position}"] = column
    # --column query=NAME, said of the other side, makes this side's NAME the same key.
    query = other_map.keys.get("query")
    if query and "query" not in mapping.keys and header_key(query.name) in possible:
        possible["query"] = possible.pop(header_key(query.name))
    return possible


def _pair_by_tuple(pairing: _Pairing) -> bool:
    """Match a key printed as ('EU', '0-17') to the keys and subgroups that only the truth has.

    Returns whether the release has such a key.
    """
    release_map = pairing.release_map
    subgroups = {}
    for name, column in pairing.truth_map.by.items():
        if name not in release_map.by:
            subgroups[column] = name
    targets = [c for c in pairing.truth.all_columns if c in pairing.truth_only or c in subgroups]
    items = split_tuple(pairing.release, pairing.release_only, pairing.truth, targets)
    if not items:
        return False

    by = dict(release_map.by)
    for target, item in items.items():
        if target in subgroups:
            by[subgroups[target]] = item
        else:
            pairing.keys[pairing.truth_only[target]] = _Key(item, target)
    reason = SPLIT_OVER + ", ".join(target.label for target in targets)
    release_map = replace(release_map, by=by)
    pairing.release_map = release_map.with_inference("key", items[targets[0]].label, reason)
    return True


def _pair_by_order(pairing: _Pairing) -> None:
    """Match the columns in their order, if each side has just one or the release has no names."""
    if len(pairing.release_only) != len(pairing.truth_only):
        return
    if len(pairing.truth_only) != 1 and not is_nameless(pairing.release):
        return
    for in_release, in_truth in zip(pairing.release_only, pairing.truth_only, strict=True):
        pairing.keys[pairing.truth_only[in_truth]] = _Key(in_release, in_truth)
        pairing.release_map = pairing.release_map.with_inference(
            "key", in_release.label, f"matched to {in_truth.label}"
        )


def _pair_by_index(pairing: _Pairing) -> None:
    """Match on the index that pandas saved, if the truth has nothing else that could be a key."""
    release, truth = pairing.release, pairing.truth
    if not pairing.truth_only and is_keyed_by_index(release, truth):
        pairing.keys["index"] = _Key(row_numbers(release)[-1], row_numbers(truth)[-1])


def _keep_chosen_keys(pairing: _Pairing, options: InputOptions) -> None:
    """Keep the keys that --key names, and those that --column implies."""
    chosen = {name_as_key(name) for name in options.key}
    if "query" in stated_columns(options):
        chosen.add("query")
    has_patterns = pairing.release_map.paired or pairing.truth_map.paired
    if has_patterns and VARIABLE.name in pairing.keys:
        chosen.add(VARIABLE.name)
    subgroups = {header_key(name) for name in pairing.release_map.by}
    missing = chosen - pairing.keys.keys() - subgroups
    if missing:
        raise InputError(
            f"The key {quoted(min(missing))} must be a column of both {pairing.release.origin} and "
            f"{pairing.truth.origin}. Rename it in one, or leave out --key."
        )
    pairing.keys = {name: key for name, key in pairing.keys.items() if name in chosen}


def _check_join_without_keys(pairing: _Pairing, options: InputOptions) -> None:
    """Refuse a pair that has no keys, unless its rows can be matched without any."""
    release, truth = pairing.release, pairing.truth
    shared_subgroups = pairing.release_map.by.keys() & pairing.truth_map.by.keys()
    if (pairing.truth_only or pairing.release_only) and not shared_subgroups:
        raise InputError(
            f"{release.origin} ({labels_of(release.all_columns)}) and {truth.origin} "
            f"({labels_of(truth.all_columns)}) share no key column. Give the keys the same names "
            "in both."
        )
    has_only_measures = len(pairing.truth_map.available) == len(options.measure)
    if has_only_measures and len(options.measure) > 1 and len(truth.sample) > 1:
        raise InputError(
            f"{truth.origin} has several measures and no keys, but only a lone column is matched "
            "by position. Add a key column to it and to the release."
        )


def _with_keys(mapping: ColumnMap, keys: dict[str, Column]) -> ColumnMap:
    if mapping.roles.get("query") not in keys.values():
        mapping = mapping.without_roles("query")
    return replace(mapping, keys=keys)


def is_keyed_by_index(release: Table, truth: Table) -> bool:
    """Tell whether the index that pandas saved holds keys, as it does after `value_counts`."""
    if not (row_numbers(release) and row_numbers(truth)) or is_nameless(release):
        return False
    return not (_index_counts_rows(release) and _index_counts_rows(truth))


def _index_counts_rows(table: Table) -> bool:
    index = row_numbers(table)[-1]
    numbers = [int(cell) for cell in table.sample_of(index)]
    is_consecutive = all(later == earlier + 1 for earlier, later in pairwise(numbers))
    return is_consecutive and min(numbers, default=0) <= 1
