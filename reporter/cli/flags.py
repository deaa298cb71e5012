"""The arguments and options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from reporter.errors import InputError

Command = TypeVar("Command", bound=Callable[..., Any])  # a function that click decorates

inputs_argument = click.argument("inputs", metavar="[INPUT]...", nargs=-1)
config_flag = click.option("--config", metavar="FILE", help="A report.toml.")
previous_flag = click.option(
    "--previous", metavar="REPORT", help="The last release's report.json or PDF."
)
quiet_flag = click.option("--quiet", "-q", is_flag=True, help="Print only errors and notices.")
_TOLERANCE_FLAGS = {
    "absolute-tolerance": "A count is also close when off by at most this many records.",
    "tolerance": "A count is close when off by at most this share of the truth.  [default: 0.1]",
}

_REPEATED = ("column", "key", "by", "ignore", "suppressed", "measure", "tune")
# The flag of each input option: what stands for its value in the help, and its description.
# One that takes no value has nothing to stand for it.
_INPUT_FLAGS = {
    "truth": ("FILE", "The true counts, where INPUT holds only noisy ones."),
    "scale": ("N|sum", "Records in the dataset; 'sum' adds up disjoint true counts."),
    "epsilon": ("X", "The privacy budget ε, where no column gives it."),
    "rho": ("X", "The privacy budget ρ of zero-concentrated DP."),
    "delta": ("X", "The δ of the guarantee."),
    "declared-noise": (
        "KIND",
        "The noise to check: laplace or gaussian, or discrete-laplace or discrete-gaussian.",
    ),
    "sensitivity": (
        "X",
        "How much one person can change the answers; 1 by default, L2 for Gaussians.",
    ),
    "noise-scale": ("X", "The b or σ of the declared noise, in place of --sensitivity."),
    "post-processed": ("", "The answers were made consistent, so the noise gets no verdict."),
    "algorithm": ("NAME", "The algorithm's name, where no column gives it."),
    "dataset": ("NAME", "The dataset's name, where no column gives it."),
    "column": ("ROLE=NAME", "The column that has a role, as in noisy_answer=dp or '*_dp'."),
    "key": ("NAME", "A column that identifies a query."),
    "by": ("NAME", "A column whose values are reported apart, such as region."),
    "measure": ("COLUMN=KIND", "A column to report on, as a count, sum, mean or median."),
    "tune": ("NAME", "A column of whose values one will be chosen, such as a clamp."),
    "ignore": ("NAME", "A column to leave out."),
    "suppressed": ("TEXT", "What stands in place of a count that was held back, such as '<5'."),
    "sheet": ("NAME", "The sheet of a workbook."),
    "decimal": (".|,", "The decimal mark, where a file could be read both ways."),
    "delimiter": ("CHAR", "The character between cells, where that is unclear."),
    "encoding": ("NAME", "The text encoding, where that is unclear."),
    "spark": ("MASTER", "Reduce in Spark, as in local[*] or yarn."),
}


def input_flag(name: str) -> Callable[[Command], Command]:
    """A decorator that gives a command the flag of one input option."""
    metavar, description = _INPUT_FLAGS[name]
    if not metavar:
        return click.option(f"--{name}", is_flag=True, default=None, help=description)
    if name not in _REPEATED:
        return click.option(f"--{name}", metavar=metavar, help=description)
    return repeated_flag(name, metavar, description)


def input_flags(command: Command) -> Command:
    """Gives a command the flags of all input options."""
    for name in reversed(_INPUT_FLAGS):  # the help lists the last decorator first
        command = input_flag(name)(command)
    return command


def tolerance_flags(command: Command) -> Command:
    """Gives a command the flags that say when a count is close."""
    for name, description in _TOLERANCE_FLAGS.items():
        command = click.option(f"--{name}", type=float, metavar="X", help=description)(command)
    return command


def repeated_flag(name: str, metavar: str, description: str) -> Callable[[Command], Command]:
    """A decorator for a flag that may be repeated.

    The command gets None if it is absent, a dict if `metavar` has the form A=B, and else a list.
    """

    def gather(_context: click.Context, _flag: click.Parameter, items: tuple[str, ...]) -> object:
        if not items:
            return None
        if "=" in metavar:
            return _assignments(items, name, metavar)
        return list(items)

    text = f"{description} Repeatable."
    return click.option(f"--{name}", metavar=metavar, multiple=True, callback=gather, help=text)


def _assignments(items: tuple[str, ...], flag: str, form: str) -> dict[str, str]:
    """The values by name, from items that are written as NAME=VALUE."""
    pairs: dict[str, str] = {}
    for item in items:
        name, sign, value = item.partition("=")
        if not (name and sign):
            raise InputError(f"--{flag} {item}: write it as --{flag} {form}.")
        first = pairs.setdefault(name.strip(), value)
        if first != value:
            raise InputError(f"--{flag} gives {name} twice, as {first!r} and {value!r}. Keep one.")
    return pairs
