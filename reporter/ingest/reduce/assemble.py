"""Puts the results of all tables together as one `Tallies`, with the settings in a fixed order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.reduce.checks.copies import refuse_copies
from reporter.ingest.reduce.provenance import describe_inputs
from reporter.ingest.reduce.results import PartialTallies, ReducedTable
from reporter.ingest.table import Origin
from reporter.ingest.vocabulary.roles import header_key
from reporter.ingest.wording import quoted
from reporter.tallies.reading import Mixture
from reporter.tallies.request import TallyRequest
from reporter.tallies.tables import (
    Columns,
    Integers,
    SettingKey,
    SubgroupSteps,
    Tallies,
    TopOverlap,
    WorstQueries,
)

# Each result, with the number that each of its settings has among those of all results.
_Renumbered = list[tuple[PartialTallies, Integers]]


def assemble(tables: Sequence[ReducedTable], hashes: Mapping[Origin, str]) -> Tallies:
    """The tallies of the whole input. `hashes` has the SHA-256 of each file that has one."""
    for table in tables:
        refuse_copies(table.groups, hashes)
    sources, reading = describe_inputs(tables, hashes)

    partials: list[PartialTallies] = []
    hints: list[str] = []
    for table in tables:
        for reduction in table.reductions:
            partials += reduction.partials
            hints += reduction.hints
    settings: list[SettingKey] = []
    joined: list[bool] = []
    for partial in partials:
        settings += partial.settings
        joined += [partial.is_joined] * len(partial.settings)
    limits.check_settings(len(settings))

    order = _setting_order(settings)
    ordered_settings = tuple(settings[index] for index in order)
    _refuse_repeated_settings(ordered_settings, partials)
    renumbered = _renumber(partials, order)
    return Tallies(
        settings=ordered_settings,
        tables={name: _merged_table(name, renumbered) for name in partials[0].tables},
        uneven_trials=np.concatenate([partial.uneven_trials for partial in partials])[order],
        joined=np.array(joined)[order],
        worst_queries=_merged_worst_queries(renumbered),
        subgroups=_merged_subgroups(renumbered),
        rankings=_merged_rankings(renumbered, tables[0].job.asked),
        sources=sources,
        reading=replace(reading, mixtures=_merged_mixtures(renumbered)),
        hints=(*hints, *_label_hints(settings)),
    )


def _setting_order(settings: Sequence[SettingKey]) -> list[int]:
    """The settings' indices: published before derived, by quantity as given, then by parameters."""
    quantities = list(dict.fromkeys((setting.table, setting.measure) for setting in settings))

    def sort_key(index: int) -> tuple[Any, ...]:
        setting = settings[index]
        quantity = quantities.index((setting.table, setting.measure))
        return setting.derived, quantity, *_sortable_parameters(setting)

    return sorted(range(len(settings)), key=sort_key)


def _sortable_parameters(setting: SettingKey) -> tuple[Any, ...]:
    """The parameters without None, and with numbers apart from text."""
    size = setting.domain_size
    return (
        setting.algorithm or "",
        setting.dataset or "",
        setting.workload or "",
        (size, "") if isinstance(size, int) else (-1, size or ""),
        setting.scale,
        (setting.epsilon is None, setting.epsilon or 0),
        (setting.rho is None, setting.rho or 0),
        -1 if setting.delta is None else setting.delta,
        tuple(setting.by.values()),
    )


def _refuse_repeated_settings(
    ordered_settings: Sequence[SettingKey], partials: Sequence[PartialTallies]
) -> None:
    if any(setting == following for setting, following in pairwise(ordered_settings)):
        names = " and ".join(dict.fromkeys(str(partial.origin) for partial in partials))
        raise InputError(
            f"{names}: one setting is given twice, in different shapes. Leave out one input, or "
            "tell them apart with an algorithm column."
        )


def _renumber(partials: Sequence[PartialTallies], order: list[int]) -> _Renumbered:
    numbers = np.argsort(order)
    renumbered = []
    start = 0
    for partial in partials:
        end = start + len(partial.settings)
        renumbered.append((partial, numbers[start:end]))
        start = end
    return renumbered


def _merged_table(name: str, renumbered: _Renumbered) -> Columns:
    """The table of one grain for all settings, sorted by their new numbers."""
    pieces = []
    for partial, numbers in renumbered:
        table = partial.tables[name]
        pieces.append(table | {"setting": numbers[table["setting"]]})

    if len(pieces) == 1 and (np.diff(pieces[0]["setting"]) >= 0).all():
        return pieces[0]  # as is usual, and a copy would double the memory
    order = np.argsort(np.concatenate([piece["setting"] for piece in pieces]), kind="stable")
    merged = {}
    for column in pieces[0]:
        merged[column] = np.concatenate([piece[column] for piece in pieces])[order]
    return merged


def _merged_worst_queries(renumbered: _Renumbered) -> WorstQueries:
    worst = {}
    for partial, numbers in renumbered:
        for setting, queries in partial.worst_queries.items():
            worst[int(numbers[setting])] = queries
    return dict(sorted(worst.items()))


def _merged_subgroups(renumbered: _Renumbered) -> SubgroupSteps:
    subgroups = {}
    for partial, numbers in renumbered:
        for setting, steps in partial.subgroups.items():
            subgroups[int(numbers[setting])] = steps
    return subgroups


def _merged_rankings(renumbered: _Renumbered, request: TallyRequest) -> tuple[TopOverlap, ...]:
    overlaps = []
    for partial, numbers in renumbered:
        for overlap in partial.rankings:
            overlaps.append(replace(overlap, setting=int(numbers[overlap.setting])))
    names = [ranking.name for ranking in request.rankings]
    return tuple(sorted(overlaps, key=lambda overlap: (names.index(overlap.name), overlap.setting)))


def _merged_mixtures(renumbered: _Renumbered) -> tuple[Mixture, ...]:
    mixtures = []
    for partial, numbers in renumbered:
        for mixture in partial.mixtures:
            mixtures.append(replace(mixture, setting=int(numbers[mixture.setting])))
    return tuple(sorted(mixtures, key=lambda mixture: mixture.setting))


def _label_hints(settings: Sequence[SettingKey]) -> Iterator[str]:
    """Hints on settings that are reported apart for what may be a slip in their labels."""
    for field in ("algorithm", "dataset", "workload"):
        labels = {getattr(setting, field) for setting in settings}
        given = sorted(labels - {None})
        lookalikes = _first_lookalikes(given)
        if lookalikes:
            first, second = lookalikes
            yield (
                f"The {field}s {quoted(first)} and {quoted(second)} differ only in case, "
                "spacing or punctuation, and are reported apart."
            )
        if given and None in labels:
            yield f"Some rows have no {field}, and are reported apart from the others."


def _first_lookalikes(labels: Sequence[str]) -> tuple[str, str] | None:
    seen: dict[str, str] = {}
    for label in labels:
        first = seen.setdefault(header_key(label), label)
        if first != label:
            return first, label
    return None
