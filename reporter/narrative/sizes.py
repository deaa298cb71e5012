"""Who bears the error."""

from dataclasses import dataclass

from reporter.analysis.figures.setting import Setting
from reporter.analysis.figures.setting_tallies import SizeClass
from reporter.analysis.findings.sizes import SizeBurden
from reporter.language.numbers import amount


@dataclass(frozen=True)
class SizesView:
    burden: SizeBurden
    charted: tuple[SizeClass, ...]  # none if there are too few
    has_zeros: bool
    dropping_matters: bool  # to the mean error as it is printed


def sizes_view(focus: Setting, burden: SizeBurden | None) -> SizesView | None:
    if burden is None:
        return None
    classes = focus.size_classes or ()
    above_zero = tuple(one for one in classes if one.low)
    released = focus.mean_abs_error_released
    return SizesView(
        burden,
        charted=above_zero if burden.spread in ("even", "uneven") else (),
        has_zeros=len(above_zero) < len(classes),
        dropping_matters=released is not None and amount(released) != amount(focus.abs_error),
    )
