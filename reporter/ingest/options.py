"""The options that say how to read an input: flags, `[input]` keys and Python keywords alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from reporter.errors import InputError
from reporter.ingest.vocabulary.roles import NUMBER_FIELDS, ROLES, header_key, role_of
from reporter.ingest.wording import quoted

MeasureKind = Literal["count", "sum", "mean"]


class InputOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_inf_nan="strings")

    scale: Annotated[int, Field(gt=0, le=10**18)] | Literal["sum"] | None = None
    epsilon: Annotated[float, Field(gt=0)] | None = None
    rho: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    delta: Annotated[float, Field(ge=0, lt=1)] | None = None
    algorithm: str | None = None
    dataset: str | None = None
    column: dict[str, str] = {}  # role -> header
    key: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    suppressed: tuple[str, ...] = ()  # what stands in place of a noisy answer that was held back
    sheet: str | None = None
    spark: str | None = None
    # These three settle a text file that could be read in two ways.
    decimal: Literal[".", ","] | None = None
    delimiter: str | None = None
    encoding: str | None = None
    measure: dict[str, MeasureKind] = {}  # by column
    tune: tuple[str, ...] = ()  # as `by`, but one of the values will be chosen

    @field_validator("tune")
    @classmethod
    def _no_field_of_a_setting(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if name := next(filter(_tells_settings_apart, names), None):
            raise ValueError(f"{quoted(name)} is compared in sections of its own; leave it out")
        return names


@dataclass(frozen=True)
class TableInput:
    name: str | None
    inputs: Sequence[object]
    truth: object
    options: InputOptions


def stated_roles(options: InputOptions) -> dict[str, str]:
    """--column, whose roles may be spelt like headers."""
    stated = {}
    for typed, name in options.column.items():
        role = role_of(typed)
        if role is None:
            raise InputError(f"--column: {quoted(typed)} is not a role. Use {', '.join(ROLES)}.")
        stated[role] = name
    return stated


def subgroup_names(options: InputOptions) -> list[str]:
    """--by and --tune, without what already tells settings apart."""
    names = dict.fromkeys([*options.by, *options.tune])
    return [name for name in names if not _tells_settings_apart(name)]


def _tells_settings_apart(name: str) -> bool:
    labels = ("algorithm", "dataset", "workload", "domainsize")
    return role_of(name) in NUMBER_FIELDS or header_key(name) in labels


def named_columns(options: InputOptions) -> list[tuple[str, str]]:
    """Each column that an option names, with that option."""
    named = [("--key", name) for name in options.key]
    named += [("--tune" if n in options.tune else "--by", n) for n in subgroup_names(options)]
    named += [("--ignore", name) for name in options.ignore]
    return named + [("--column", name) for name in options.column.values()]


def count_measure(options: InputOptions) -> str | None:
    """The first count among the measures, by which the others are sized."""
    return next((name for name, kind in options.measure.items() if kind == "count"), None)


def other_measures(options: InputOptions) -> dict[str, str]:
    """By the ending of their roles: the columns of "sum1" are true_sum1 and noisy_sum1."""
    others = (name for name in options.measure if name != count_measure(options))
    return {f"{options.measure[name]}{at}": name for at, name in enumerate(others)}
