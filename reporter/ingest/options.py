"""The options that say how to read an input: flags, `[input]` keys and Python keywords alike."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field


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
    sheet: str | None = None
    spark: str | None = None
    # These three settle a text file that could be read in two ways.
    decimal: Literal[".", ","] | None = None
    delimiter: str | None = None
    encoding: str | None = None
