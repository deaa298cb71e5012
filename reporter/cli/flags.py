"""The arguments and options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from reporter.errors import InputError

INPUT_HELP = "Results: files, folders or globs, or - for standard input."
Inputs = Annotated[list[str], typer.Argument(metavar="INPUT", help=INPUT_HELP, show_default=False)]
ConfigFile = Annotated[str | None, typer.Option("--config", metavar="FILE", help="A report.toml.")]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Print only errors and warnings.")]

_REPEATED = ("column", "key", "by", "ignore")
_INPUT_FLAGS = {
    "truth": ("FILE", "The true counts, where INPUT holds only noisy ones."),
    "scale": ("N|sum", "Records in the dataset; 'sum' adds up disjoint true counts."),
    "epsilon": ("X", "The privacy budget ε, where no column gives it."),
    "rho": ("X", "The privacy budget ρ of zero-concentrated DP."),
    "delta": ("X", "The δ of the guarantee."),
    "algorithm": ("NAME", "The algorithm's name, where no column gives it."),
    "dataset": ("NAME", "The dataset's name, where no column gives it."),
    "column": ("ROLE=NAME", "The column that has a role, as in noisy_answer=released."),
    "key": ("NAME", "A column that identifies a query."),
    "by": ("NAME", "A column whose values are reported apart, such as region."),
    "ignore": ("NAME", "A column to leave out."),
    "sheet": ("NAME", "The sheet of a workbook."),
    "decimal": (".|,", "The decimal mark, where a file could be read both ways."),
    "delimiter": ("CHAR", "The character between cells, where that is unclear."),
    "encoding": ("NAME", "The text encoding, where that is unclear."),
    "spark": ("MASTER", "Reduce in Spark, as in local[*] or yarn."),
}


def input_flag(name: str) -> Any:
    metavar, description = _INPUT_FLAGS[name]
    repeated = name in _REPEATED
    option = typer.Option(
        f"--{name}", metavar=metavar, help=description + " Repeatable." * repeated
    )
    return Annotated[list[str] | None if repeated else str | None, option]


def with_input_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the input flags to a command, which gets them as its `reading` parameter."""

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        reading = {name: given.pop(name) or None for name in _INPUT_FLAGS}
        reading["column"] = assignments(reading["column"], "--column", "trial=run")
        command(reading=reading, **given)

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "reading"]
    keyword = inspect.Parameter.KEYWORD_ONLY
    added = [
        inspect.Parameter(n, keyword, default=None, annotation=input_flag(n)) for n in _INPUT_FLAGS
    ]
    wrapper.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    wrapper.__annotations__ = {p.name: p.annotation for p in (*own, *added)}
    return wrapper


def assignments(items: list[str] | None, flag: str, example: str) -> dict[str, str] | None:
    pairs: dict[str, str] = {}
    for item in items or ():
        name, sign, value = item.partition("=")
        if not (name and sign):
            raise InputError(f"{flag} {item}: write it as in {flag} {example}.")
        if pairs.setdefault(name.strip(), value) != value:
            raise InputError(
                f"{flag} gives {name} twice, as {pairs[name.strip()]!r} and {value!r}. Keep one."
            )
    return pairs or None
