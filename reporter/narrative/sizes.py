"""The section on who bears the error: small groups or large ones."""

from dataclasses import dataclass

from reporter.analysis.figures.setting import Setting
from reporter.analysis.figures.setting_tallies import SizeClass
from reporter.analysis.findings.sizes import SizeBurden
from reporter.language.numbers import amount


@dataclass(frozen=True)
class SizesView:
    """How the focus's error falls on each class of true size."""

    burden: SizeBurden
    charted: tuple[SizeClass, ...]  # none if there are too few
    has_zeros: bool  # some groups are truly empty
    dropping_matters: bool  # missing groups change the mean error as it is printed


def sizes_view(focus: Setting, burden: SizeBurden | None) -> SizesView | None:
    """Decides what is charted and said of the size classes. None without a finding on them."""
    if burden is None:
        return None
    classes = focus.size_classes or ()
    above_zero = tuple(size_class for size_class in classes if size_class.low)
    released = focus.mean_abs_error_released
    return SizesView(
        burden,
        charted=above_zero if burden.spread in ("even", "uneven") else (),
        has_zeros=len(above_zero) < len(classes),
        dropping_matters=released is not None and amount(released) != amount(focus.abs_error),
    )
