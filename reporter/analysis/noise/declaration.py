"""Which noise the options claim for each setting, and whether that claim fits its budget."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from reporter.analysis.noise.distribution import NoiseDistribution
from reporter.errors import InputError
from reporter.ingest.options import NoiseFamily, NoiseOptions
from reporter.tallies.tables import SettingKey

PRINTED_SLACK = 0.99  # A scale that a library printed may have been rounded down.


@dataclass(frozen=True)
class NoiseClaims:
    """The user's declarations of which noise was added, gathered from the whole configuration."""

    of_input: NoiseOptions  # for a table that is not in `by_table`
    by_table: Mapping[str | None, NoiseOptions]
    by_measure: Mapping[str | None, NoiseOptions]  # by the measure's column


@dataclass(frozen=True)
class Declaration:
    """The noise that one setting is said to have."""

    family: NoiseFamily
    scale: float  # b or σ, as stated or as the sensitivity and the budget give it
    post_processed: bool


def declarations_of(keys: Sequence[SettingKey], claims: NoiseClaims) -> list[Declaration | None]:
    """The declaration of each setting, if it has one. Raises if one does not fit its budget."""
    budgets: dict[tuple[str | None, str | None], set[tuple[float | None, ...]]] = {}
    kinds: dict[str | None, dict[str | None, str]] = {}  # by table, then by measure
    for key in filter(_has_noise, keys):
        budgets.setdefault((key.table, key.measure), set()).add((key.epsilon, key.rho))
        kinds.setdefault(key.table, {})[key.measure] = key.kind

    declarations: list[Declaration | None] = []
    for key in keys:
        if not _has_noise(key):
            declarations.append(None)
            continue
        stated = _stated_for(key, claims, list(kinds[key.table].values()))
        if stated.noise_scale and len(budgets[key.table, key.measure]) > 1:
            raise _misfit(
                key,
                "--noise-scale is one size of noise, but the input has several budgets. "
                "Give --sensitivity instead, or a table for each budget.",
            )
        declarations.append(_declaration(key, stated))
    return declarations


def _has_noise(key: SettingKey) -> bool:
    return not key.derived and key.epsilon != math.inf


def _stated_for(key: SettingKey, claims: NoiseClaims, kinds: Sequence[str]) -> NoiseOptions:
    """The options that hold for a setting. `kinds` are those of all its table's measures."""
    of_table = claims.by_table.get(key.table, claims.of_input)
    of_measure = claims.by_measure.get(key.measure_column, NoiseOptions())
    # A count's sensitivity says nothing about a sum beside it.
    takes_size_of_table = key.kind == "count" or len(kinds) == 1
    size = of_measure
    if takes_size_of_table and not of_measure.states_size:
        size = of_table
    if not (takes_size_of_table or of_measure.declared_noise or of_measure.states_size):
        if of_table.declared_noise and "count" not in kinds and not _any_measure_states(claims):
            raise _misfit(
                key,
                "--declared-noise holds for counts, and this table has only other measures. "
                "Give each its sensitivity or noise_scale under [[measures]].",
            )
        return NoiseOptions()
    return NoiseOptions(
        declared_noise=of_measure.declared_noise or of_table.declared_noise,
        sensitivity=size.sensitivity,
        noise_scale=size.noise_scale,
        post_processed=of_measure.post_processed or of_table.post_processed,
    )


def _any_measure_states(claims: NoiseClaims) -> bool:
    return any(stated.declared_noise or stated.states_size for stated in claims.by_measure.values())


def _declaration(key: SettingKey, stated: NoiseOptions) -> Declaration | None:
    family = stated.declared_noise
    if family is None:
        if stated.states_size:
            flag = "--sensitivity" if stated.sensitivity else "--noise-scale"
            families = ", ".join(get_args(NoiseFamily))
            raise _misfit(key, f"{flag} needs --declared-noise. Give one of: {families}.")
        return None

    unit_scale = _scale_at_sensitivity_one(key, family)
    scale = stated.noise_scale
    if scale is None:
        if unit_scale is None:
            raise _misfit(key, _why_scale_is_needed(key, family))
        scale = (stated.sensitivity or 1) * unit_scale
    elif key.kind == "count" and unit_scale and scale < PRINTED_SLACK * unit_scale:
        raise _misfit(
            key,
            f"--noise-scale {scale:g} is too small for {_budget(key)}, at which a count needs "
            f"{unit_scale:.3g} or more. Correct the scale or the budget.",
        )
    return Declaration(family, scale, stated.post_processed)


def _scale_at_sensitivity_one(key: SettingKey, family: NoiseFamily) -> float | None:
    """The scale that the budget calls for; None if it calls for no one scale."""
    if not NoiseDistribution(family, 1).is_gaussian:
        if key.rho:
            raise _misfit(
                key,
                f"--declared-noise {family} goes with a budget ε, but this has {_budget(key)}. "
                "Declare gaussian or discrete-gaussian, or state the budget as ε.",
            )
        return 1 / key.epsilon if key.epsilon else None
    if key.epsilon and not key.delta:
        raise _misfit(
            key,
            f"--declared-noise {family} cannot give {_budget(key)} without a δ. Give --delta and "
            "--noise-scale, state the budget as ρ, or declare laplace or discrete-laplace.",
        )
    return 1 / math.sqrt(2 * key.rho) if key.rho else None


def _why_scale_is_needed(key: SettingKey, family: NoiseFamily) -> str:
    if key.epsilon:
        return (
            f"--declared-noise {family} with ε and δ needs --noise-scale, since libraries work "
            "out σ in different ways. Give the σ that yours used."
        )
    return (
        f"--declared-noise {family} needs a budget, and the input has none. "
        "Give --epsilon or --rho, or else --noise-scale."
    )


def _budget(key: SettingKey) -> str:
    return f"ε = {key.epsilon:g}" if key.epsilon else f"ρ = {key.rho:g}"


def _misfit(key: SettingKey, message: str) -> InputError:
    """An error that names the table and the measure, where there are any."""
    named = (("table", key.table), ("measure", key.measure))
    place = ", ".join(f"{kind} {name!r}" for kind, name in named if name)
    return InputError(f"{place}: {message}" if place else message)
