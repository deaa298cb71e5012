"""Measures the labels of a chart, and shortens or drops those that do not fit."""

import math
from collections.abc import Sequence

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from reporter.language.grammar import shortened
from reporter.render.charts.log_range import Tick
from reporter.render.charts.theme import FONT_SIZE

_SPACE_AROUND_TICK = 1.5  # points
_CHARACTERS_BEFORE_DIFFERENCE = 10
_LONGEST_EXCERPT = 23  # characters


def text_width(text: str) -> float:
    """The width of a label in points, if it is set in bold."""
    font = FontProperties(size=FONT_SIZE, weight="semibold")
    width, _, _ = text_to_path.get_text_width_height_descent(text, font, ismath=False)
    return float(width)


def fitted(text: str, width: float) -> str:
    """The text, cut in the middle until it is at most `width` points wide."""
    length = len(text)
    while length > 3:
        actual_width = text_width(shortened(text, length))
        if actual_width <= width:
            break
        length = min(length - 1, int(length * width / actual_width) + 1)
    return shortened(text, length)


def fitted_apart(names: Sequence[str], width: float) -> list[str]:
    """Fitted names that still differ: where two would not, what they share is cut instead."""
    labels = [fitted(name, width) for name in names]
    repeated_labels = {label for label in labels if labels.count(label) > 1}
    for repeated in repeated_labels:
        indexes = [index for index, label in enumerate(labels) if label == repeated]
        shared_length = _length_of_shared_start([names[index] for index in indexes])
        start = max(shared_length - _CHARACTERS_BEFORE_DIFFERENCE, 0)
        for index in indexes:
            labels[index] = _excerpt(names[index], start)
    return labels


def _length_of_shared_start(names: Sequence[str]) -> int:
    length = 0
    for letters in zip(*names, strict=False):
        if len(set(letters)) > 1:
            break
        length += 1
    return length


def _excerpt(name: str, start: int) -> str:
    """A few words of a name from `start` on, with an ellipsis wherever it is cut."""
    excerpt = name[start:]
    if len(excerpt) > _LONGEST_EXCERPT:
        excerpt = f"{excerpt[: _LONGEST_EXCERPT - 1]}…"
    if start > 0:
        excerpt = f"…{excerpt}"
    return excerpt


def uncrowded(ticks: Sequence[Tick], points_per_unit: float) -> list[Tick]:
    """The ticks of a horizontal axis whose labels do not touch the label before."""
    kept: list[Tick] = []
    free_from = -math.inf
    for place, text in ticks:
        centre = place * points_per_unit
        half_width = text_width(text) / 2 + _SPACE_AROUND_TICK
        if centre - half_width >= free_from:
            kept.append((place, text))
            free_from = centre + half_width
    return kept


def spread_out(wanted: Sequence[float], gap: float, bottom: float, top: float) -> list[float]:
    """Rising places, moved as little as will put them `gap` apart between `bottom` and `top`."""
    places = list(wanted)
    lowest_free = bottom
    for index in range(len(places)):
        places[index] = max(places[index], lowest_free)
        lowest_free = places[index] + gap
    highest_free = top
    for index in reversed(range(len(places))):
        places[index] = min(places[index], highest_free)
        highest_free = places[index] - gap
    return places
