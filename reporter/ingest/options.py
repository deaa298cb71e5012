"""The options that say how to read an input: flags, `[input]` keys and Python keywords alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from reporter.errors import InputError
from reporter.ingest.vocabulary.roles import NUMBER_FIELDS, ROLES, header_key, role_of
from reporter.ingest.wording import quoted

MeasureKind = Literal["count", "sum", "mean", "median"]  # "median" stands for any quantile
NoiseFamily = Literal["laplace", "discrete-laplace", "gaussian", "discrete-gaussian"]
NoiseSize = Annotated[float, Field(ge=1e-9, le=1e18, allow_inf_nan=False)]
NOISE_SIZES = ("sensitivity", "noise_scale")  # two ways to say one thing


class NoiseOptions(BaseModel):
    """What the user declares about the noise of a table, or of one of its measures."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    declared_noise: NoiseFamily | None = None
    sensitivity: NoiseSize | None = None  # L1 for Laplace noise and L2 for Gaussian; 1 if None
    noise_scale: NoiseSize | None = None  # b or σ, in place of the sensitivity
    post_processed: bool = False  # made consistent after the noise, which can narrow the errors

    @property
    def states_size(self) -> bool:
        """Whether it says how large the noise is, in either way."""
        return self.sensitivity is not None or self.noise_scale is not None

    @model_validator(mode="after")
    def _one_size(self) -> Self:
        if self.sensitivity and self.noise_scale:
            raise ValueError(
                "sensitivity and noise_scale both say how large the noise is; keep one"
            )
        return self


class InputOptions(NoiseOptions):
    """What the user states about a table of results, in place of what would be inferred."""

    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_inf_nan="strings")

    # Values for every row. A scale of "sum" is the total of a trial's true counts.
    scale: Annotated[int, Field(gt=0, le=10**18)] | Literal["sum"] | None = None
    epsilon: Annotated[float, Field(gt=0)] | None = None
    rho: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    delta: Annotated[float, Field(ge=0, lt=1)] | None = None
    algorithm: str | None = None
    dataset: str | None = None

    column: dict[str, str] = {}  # the name of a column, by the role that it is given
    key: tuple[str, ...] = ()  # columns that identify a query
    by: tuple[str, ...] = ()  # columns whose values are each reported as a setting
    ignore: tuple[str, ...] = ()  # columns that are set aside
    suppressed: tuple[str, ...] = ()  # what stands in place of a noisy answer that was held back
    sheet: str | None = None  # of a workbook
    spark: str | None = None  # the URL of a Spark master

    # These three settle a text file that could be read in two ways.
    decimal: Literal[".", ","] | None = None
    delimiter: str | None = None
    encoding: str | None = None

    measure: dict[str, MeasureKind] = {}  # what each column of answers holds, by its name
    tune: tuple[str, ...] = ()  # as `by`, but one of the values will be chosen

    @field_validator("tune")
    @classmethod
    def _no_field_of_a_setting(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        for name in names:
            if _tells_settings_apart(name):
                raise ValueError(f"{quoted(name)} is compared in sections of its own; leave it out")
        return names


@dataclass(frozen=True)
class TableInput:
    """The files or frames of a table of results as the user gave them, with their options."""

    name: str | None  # None unless the configuration names its tables
    inputs: Sequence[object]  # paths, folders, globs, URLs or frames
    truth: object  # the same for the true counts, singly or in a list; None if there are none
    options: InputOptions


def stated_roles(options: InputOptions) -> dict[str, str]:
    """Return the column names of --column by role. A role may be typed as any of its headers."""
    stated = {}
    for typed, name in options.column.items():
        role = role_of(typed)
        if role is None:
            raise InputError(f"--column: {quoted(typed)} is not a role. Use {', '.join(ROLES)}.")
        stated[role] = name
    return stated


def subgroup_names(options: InputOptions) -> list[str]:
    """List the columns of --by and --tune, without those that tell settings apart anyway."""
    names = dict.fromkeys([*options.by, *options.tune])
    return [name for name in names if not _tells_settings_apart(name)]


def _tells_settings_apart(name: str) -> bool:
    labels = ("algorithm", "dataset", "workload", "domainsize")
    return role_of(name) in NUMBER_FIELDS or header_key(name) in labels


def named_columns(options: InputOptions) -> list[tuple[str, str]]:
    """List every column that an option names, as pairs of the option and the name."""
    named = [("--key", name) for name in options.key]
    for name in subgroup_names(options):
        option = "--tune" if name in options.tune else "--by"
        named.append((option, name))
    named += [("--ignore", name) for name in options.ignore]
    named += [("--column", name) for name in options.column.values()]
    return named


def count_measure(options: InputOptions) -> str | None:
    """Return the first column of counts among the measures, by which the others are sized."""
    for name, kind in options.measure.items():
        if kind == "count":
            return name
    return None


def other_measures(options: InputOptions) -> dict[str, str]:
    """Return the columns of all measures but the first count, by the ending of their roles.

    The roles that end in "sum1" are true_sum1 and noisy_sum1. A median has the roles of a mean,
    since it is read by the same rules.
    """
    count = count_measure(options)
    others = [name for name in options.measure if name != count]
    by_ending = {}
    for index, name in enumerate(others):
        kind = options.measure[name]
        stem = "mean" if kind == "median" else kind
        by_ending[f"{stem}{index}"] = name
    return by_ending
