"""The `levels` that templates see: reporter.levels, with the names that it had before."""

from types import SimpleNamespace

from reporter import levels

TEMPLATE_LEVELS = SimpleNamespace(
    **{name: value for name, value in vars(levels).items() if not name.startswith("_")},
    settled=levels.round_float_noise,
)
