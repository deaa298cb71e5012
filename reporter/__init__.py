"""The accuracy report for differentially private data releases.

analysis = reporter.analyze("results.csv")
analysis.table
reporter.write(analysis, "output", audience="plain")

Words that the code uses throughout (docs/method.md has the rest):

setting  One mechanism, at one privacy budget, on one table. Figures are per setting.
trial    One run of a setting, with fresh noise.
focus    The setting that a report looks at most closely.
part     One of the settings that are published together as a release.
quantity What is measured: one column of one table, such as a count or a mean.
tally    A sum over many answers, such as their number or their total error.
signal   The number of records × the budget.
dropped  Of a group: it exists, but was not published.
guide    A setting's table of how far published counts of each size can be trusted.
rating   What the guide says of one size: dependable, rough, unreliable, or too few to tell.
edition  The report for one audience: the audit, the review or the plain brief.
view     The facts that one section of a page shows, before a template words them.
case     Which of several sentences applies. Python picks the case, and a template words it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from reporter.errors import InputError, ReporterError, UnfinishedError
from reporter.version import __version__

if TYPE_CHECKING:
    from reporter.api.analyzing import Analysis, analyze
    from reporter.api.annotating import Annotated, annotate
    from reporter.api.arithmetic import scaled_error
    from reporter.api.looking_up import lookup
    from reporter.api.writing import Written, build, write

__all__ = [
    "Analysis",
    "Annotated",
    "InputError",
    "ReporterError",
    "UnfinishedError",
    "Written",
    "__version__",
    "analyze",
    "annotate",
    "build",
    "lookup",
    "scaled_error",
    "write",
]

# The module of reporter.api that defines each name. It is loaded at first use, so that importing
# the package is quick.
_MODULES = {
    "Analysis": "analyzing",
    "analyze": "analyzing",
    "Annotated": "annotating",
    "annotate": "annotating",
    "scaled_error": "arithmetic",
    "lookup": "looking_up",
    "Written": "writing",
    "build": "writing",
    "write": "writing",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'reporter' has no attribute {name!r}")
    return getattr(import_module(f"reporter.api.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
