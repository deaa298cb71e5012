"""Puts the blocks' settings in one fixed order, and their tallies with them."""

from collections.abc import Sequence
from dataclasses import fields
from itertools import accumulate, pairwise
from typing import Any, TypeVar

import numpy as np

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.reading import Reading, Source
from reporter.ingest.reduction.settings import Block
from reporter.ingest.roles import normal
from reporter.ingest.tallies import ClassTallies, Integers, SettingKey, Tallies, TrialTallies
from reporter.ingest.wording import quoted

Sums = TypeVar("Sums", TrialTallies, ClassTallies)


def assemble(
    blocks: list[Block], sources: tuple[Source, ...], reading: Reading, hints: list[str]
) -> Tallies:
    settings = [setting for block in blocks for setting in block.settings]
    limits.check_settings(len(settings))
    order = sorted(range(len(settings)), key=lambda index: _rank(settings[index]))
    if any(settings[one] == settings[other] for one, other in pairwise(order)):
        raise InputError(
            f"{' and '.join(block.shown for block in blocks)}: one setting is given twice, in "
            "different shapes. Leave out one input, or tell them apart with an algorithm column."
        )
    places = np.argsort(order)
    bounds = pairwise(accumulate((len(block.settings) for block in blocks), initial=0))
    renumbered = [places[start:end] for start, end in bounds]
    worst = {
        int(numbers[setting]): queries
        for block, numbers in zip(blocks, renumbered, strict=True)
        for setting, queries in block.worst_queries.items()
    }
    return Tallies(
        settings=tuple(settings[index] for index in order),
        trials=_merged([block.trials for block in blocks], renumbered),
        classes=_merged([block.classes for block in blocks], renumbered),
        p95_abs_error=np.concatenate([block.p95_abs_error for block in blocks])[order],
        uneven_trials=np.concatenate([block.uneven_trials for block in blocks])[order],
        joined=np.concatenate([np.full(len(b.settings), b.is_joined) for b in blocks])[order],
        worst_queries=dict(sorted(worst.items())),
        sources=sources,
        reading=reading,
        hints=(*hints, *_lookalikes(settings)),
    )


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


def _merged(pieces: Sequence[Sums], renumbered: Sequence[Integers]) -> Sums:
    columns = {
        field.name: np.concatenate([getattr(piece, field.name) for piece in pieces])
        for field in fields(pieces[0])
    }
    columns["setting"] = np.concatenate(
        [numbers[piece.setting] for piece, numbers in zip(pieces, renumbered, strict=True)]
    )
    order = np.argsort(columns["setting"], kind="stable")
    return type(pieces[0])(**{name: values[order] for name, values in columns.items()})


def _lookalikes(settings: list[SettingKey]) -> list[str]:
    hints = []
    for field in ("algorithm", "dataset", "workload"):
        first: dict[str, str] = {}
        for label in sorted({getattr(setting, field) for setting in settings} - {None}):
            twin = first.setdefault(normal(label), label)
            if twin != label:
                hints.append(
                    f"The {field}s {quoted(twin)} and {quoted(label)} differ only in case, "
                    "spacing or punctuation, and are reported apart."
                )
                break
        if first and any(getattr(setting, field) is None for setting in settings):
            hints.append(f"Some rows have no {field}, and are reported apart from the others.")
    return hints
