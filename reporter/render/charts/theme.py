"""The type and colours of all charts, and the matplotlib settings that apply them."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib import font_manager

from reporter.render.fonts import BOLD, HOUSE_FAMILY, Fonts

FONT_SIZE = 9
INK = "#17212b"
MUTED = "#4d5966"  # text of less weight
RULE = "#aab2ba"  # axes and other thin lines
BAND_COLOURS = ("#dcebf5", "#eff5fa", "#fefaeb", "#fdebd6", "#f8dbd3")  # best level first
DASHES = (0, (3, 2))  # the line style of a level to compare with

_MATPLOTLIB_LOCK = threading.Lock()  # its settings and its list of fonts are global
_SETTINGS: dict[Any, Any] = {
    "font.size": FONT_SIZE,
    "text.color": INK,
    "text.parse_math": False,
    "svg.hashsalt": "reporter",
    "figure.facecolor": "white",
    "axes.edgecolor": RULE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "lines.markeredgewidth": 0.8,
}


@contextmanager
def themed(fonts: Fonts, *, keep_svg_text: bool = False) -> Iterator[None]:
    """Gives matplotlib our look, whatever the user's matplotlibrc says, and theirs back afterwards.

    Letters in an SVG become outlines, unless `keep_svg_text` is set.
    """
    with (
        _MATPLOTLIB_LOCK,
        _fonts_installed(fonts),
        matplotlib.rc_context(_settings(fonts, keep_svg_text)),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the report names them itself
        yield


def _settings(fonts: Fonts, keep_svg_text: bool) -> dict[Any, Any]:
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    text_settings: dict[Any, Any] = {
        "font.family": fonts.families,
        "svg.fonttype": "none" if keep_svg_text else "path",
    }
    return defaults | _SETTINGS | text_settings


@contextmanager
def _fonts_installed(fonts: Fonts) -> Iterator[None]:
    """Puts the report's fonts first in matplotlib's list for a while."""
    installed = font_manager.fontManager.ttflist
    installed_before = list(installed)
    # A family without a bold face lends its regular one, or matplotlib complains on the terminal.
    paths = {(face.family, BOLD): face.path for face in fonts.faces}
    paths |= {(face.family, face.weight): face.path for face in fonts.faces}
    installed[:0] = [
        font_manager.FontEntry(str(path), name=family, weight=weight, size="scalable")
        for (family, weight), path in paths.items()
    ]
    # This also drops remembered look-ups, in which the same family may have been another file.
    font_manager.fontManager.addfont(paths[HOUSE_FAMILY, BOLD])
    try:
        yield
    finally:
        installed[:] = installed_before
