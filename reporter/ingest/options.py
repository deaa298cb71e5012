"""The options that say how to read an input: flags, `[input]` keys and Python keywords alike."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from reporter.errors import InputError
from reporter.ingest.vocabulary.roles import NUMBER_FIELDS, ROLES, header_key, role_of
from reporter.ingest.wording import quoted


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
    """--by, without what already tells settings apart."""
    return [
        name
        for name in dict.fromkeys(options.by)
        if role_of(name) not in NUMBER_FIELDS
        and header_key(name) not in ("algorithm", "dataset", "workload", "domainsize")
    ]


def named_columns(options: InputOptions) -> list[tuple[str, str]]:
    """Each column that an option names, with that option."""
    lists = {"--key": options.key, "--by": subgroup_names(options), "--ignore": options.ignore}
    named = [(option, name) for option, names in lists.items() for name in names]
    return named + [("--column", name) for name in options.column.values()]
