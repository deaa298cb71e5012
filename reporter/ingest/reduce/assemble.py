"""Puts the settings of all tables in one fixed order, as one `Tallies`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.reduce.provenance import ReadTable, describe_inputs, refuse_copies
from reporter.ingest.table import Origin
from reporter.ingest.vocabulary.roles import header_key
from reporter.ingest.wording import quoted
from reporter.tallies.tables import Columns, Integers, SettingKey, Tallies


def assemble(read: Sequence[ReadTable], hashes: Mapping[Origin, str]) -> Tallies:
    for table in read:
        refuse_copies(table.groups, hashes)
    sources, reading = describe_inputs(read, hashes)
    reductions = [reduction for table in read for reduction in table.reductions]
    partials = [partial for reduction in reductions for partial in reduction.partials]
    settings = [setting for partial in partials for setting in partial.settings]
    limits.check_settings(len(settings))
    declared = list(dict.fromkeys(map(_quantity, settings)))
    order = sorted(
        range(len(settings)),
        key=lambda at: (
            settings[at].derived,
            declared.index(_quantity(settings[at])),
            *_rank(settings[at]),
        ),
    )
    if any(settings[one] == settings[other] for one, other in pairwise(order)):
        names = " and ".join(dict.fromkeys(str(one.origin) for one in partials))
        raise InputError(
            f"{names}: one setting is given twice, in different shapes. Leave out one input, or "
            "tell them apart with an algorithm column."
        )
    places = np.argsort(order)
    bounds = pairwise(accumulate((len(partial.settings) for partial in partials), initial=0))
    renumbered = [places[start:end] for start, end in bounds]
    worst = {
        int(numbers[setting]): queries
        for partial, numbers in zip(partials, renumbered, strict=True)
        for setting, queries in partial.worst_queries.items()
    }
    mixtures = [
        replace(mixture, setting=int(numbers[mixture.setting]))
        for partial, numbers in zip(partials, renumbered, strict=True)
        for mixture in partial.mixtures
    ]
    rankings = [
        replace(ranking, setting=int(numbers[ranking.setting]))
        for partial, numbers in zip(partials, renumbered, strict=True)
        for ranking in partial.rankings
    ]
    listing = [entry.name for entry in read[0].job.asked.rankings]
    return Tallies(
        settings=tuple(settings[index] for index in order),
        tables={
            name: _merged([partial.tables[name] for partial in partials], renumbered)
            for name in partials[0].tables
        },
        uneven_trials=np.concatenate([partial.uneven_trials for partial in partials])[order],
        joined=np.concatenate([np.full(len(p.settings), p.is_joined) for p in partials])[order],
        worst_queries=dict(sorted(worst.items())),
        rankings=tuple(sorted(rankings, key=lambda one: (listing.index(one.name), one.setting))),
        sources=sources,
        reading=replace(reading, mixtures=tuple(sorted(mixtures, key=lambda one: one.setting))),
        hints=(*(hint for one in reductions for hint in one.hints), *_lookalikes(settings)),
    )


def _quantity(key: SettingKey) -> tuple[str | None, str | None]:
    return key.table, key.measure


def _rank(key: SettingKey) -> tuple[Any, ...]:
    size = key.domain_size
    return (
        key.algorithm or "",
        key.dataset or "",
        key.workload or "",
        (size, "") if isinstance(size, int) else (-1, size or ""),
        key.scale,
        (key.epsilon is None, key.epsilon or 0, key.rho is None, key.rho or 0),
        -1 if key.delta is None else key.delta,
        tuple(key.by.values()),
    )


def _merged(pieces: Sequence[Columns], renumbered: Sequence[Integers]) -> Columns:
    setting = np.concatenate(
        [numbers[piece["setting"]] for piece, numbers in zip(pieces, renumbered, strict=True)]
    )
    order = np.argsort(setting, kind="stable")
    columns = {name: np.concatenate([piece[name] for piece in pieces])[order] for name in pieces[0]}
    return columns | {"setting": setting[order]}


def _lookalikes(settings: list[SettingKey]) -> list[str]:
    hints = []
    for field in ("algorithm", "dataset", "workload"):
        first: dict[str, str] = {}
        for label in sorted({getattr(setting, field) for setting in settings} - {None}):
            twin = first.setdefault(header_key(label), label)
            if twin != label:
                hints.append(
                    f"The {field}s {quoted(twin)} and {quoted(label)} differ only in case, "
                    "spacing or punctuation, and are reported apart."
                )
                break
        if first and any(getattr(setting, field) is None for setting in settings):
            hints.append(f"Some rows have no {field}, and are reported apart from the others.")
    return hints
