"""The fonts that a report's characters need, found once and used in pages and charts alike."""

import io
import logging
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import font_source_sans_pro
from fontTools.ttLib import TTFont

from reporter.errors import InputError

HOUSE_FAMILY = "Source Sans Pro"
REGULAR, BOLD = 400, 600
REPLACEMENT = "\N{REPLACEMENT CHARACTER}"

_UNDRAWN_CATEGORIES = ("Cc", "Cf", "Zl", "Zp")  # control characters and line breaks
_HOUSE_FILES = Path(font_source_sans_pro.__file__).with_name("files")

# Without a handler, Python prints what fontTools thinks of each font.
logging.getLogger("fontTools").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Face:
    """A font file, and the family and weight under which the pages use it."""

    family: str  # our own name for it, so that no text from a font file reaches the CSS
    weight: int
    path: Path

    @property
    def asset(self) -> str:
        """The name by which a page refers to the file."""
        return f"{self.family.replace(' ', '-')}-{self.weight}"


@dataclass(frozen=True)
class Fonts:
    """The faces that a report is set in, in the order in which they are tried for a character."""

    faces: tuple[Face, ...]
    missing: frozenset[str]  # the characters that no face has

    @property
    def families(self) -> list[str]:
        """The families of the faces, in order and each only once."""
        return list(dict.fromkeys(face.family for face in self.faces))

    def drawable(self, text: str) -> str:
        """The text with a stand-in for each missing character, which would make a PDF/A invalid."""
        return text.translate(dict.fromkeys(map(ord, self.missing), REPLACEMENT))


def choose_fonts(text: str, users_font: Path | None, users_bold_font: Path | None) -> Fonts:
    """The user's fonts, the house font, and as many of the system's as `text` needs besides."""
    faces = []
    for weight, path in ((REGULAR, users_font), (BOLD, users_bold_font)):
        if path:
            _check_font(path)
            faces.append(Face("Report Own", weight, path))
    faces.append(Face(HOUSE_FAMILY, REGULAR, _HOUSE_FILES / "SourceSansPro-Regular.ttf"))
    faces.append(Face(HOUSE_FAMILY, BOLD, _HOUSE_FILES / "SourceSansPro-Semibold.ttf"))

    missing = {char for char in set(text) if unicodedata.category(char) not in _UNDRAWN_CATEGORIES}
    for face in faces:
        if face.weight == REGULAR:
            missing -= _covered(face.path, missing)
    if missing:
        return _with_fallbacks(faces, missing)
    return Fonts(tuple(faces), frozenset())


def _with_fallbacks(faces: list[Face], missing: set[str]) -> Fonts:
    """Adds each fallback font that has a missing character, until none is missing."""
    for index, path in enumerate(_fallback_paths()):
        covered = _covered(path, missing)
        has_stand_in = index == 0
        if covered or has_stand_in:
            faces = [*faces, Face(f"Report Fallback {len(faces)}", REGULAR, path)]
            missing = missing - covered
        if not missing:
            break
    return Fonts(tuple(faces), frozenset(missing))


def web_font(face: Face, text: str) -> bytes:
    """A face as WOFF, cut down to the characters of `text`.

    The house font is left whole: it is small, and cutting it would cost a second.
    """
    packed = io.BytesIO()
    with TTFont(face.path, fontNumber=0, recalcTimestamp=False, recalcBBoxes=False) as font:
        if face.family != HOUSE_FAMILY:
            from fontTools import subset

            subsetter = subset.Subsetter(subset.Options(hinting=False, notdef_outline=True))
            subsetter.populate(text="".join(set(text)))
            subsetter.subset(font)
        font.flavor = "woff"
        font.save(packed)
    return packed.getvalue()


def _check_font(path: Path) -> None:
    if not _covered(path, set("0123456789")):
        raise InputError(f"font: {path} is not a font file with digits in it. Give a .ttf or .otf.")


def _fallback_paths() -> Iterator[Path]:
    """matplotlib's font, then the system's, upright sans-serif first and in a fixed order."""
    from matplotlib import font_manager, get_data_path  # rarely needed before the charts are drawn

    yield Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    paths = map(Path, font_manager.findSystemFonts())
    yield from sorted(
        paths, key=lambda path: ("Regular" not in path.name, "Sans" not in path.name, path)
    )


def _covered(path: Path, characters: set[str]) -> set[str]:
    """Those of the characters that a font can draw in outline. A broken file has none."""
    try:
        with TTFont(path, fontNumber=0, lazy=True) as font:
            has_outlines = ("glyf" in font or "CFF " in font) and "COLR" not in font
            glyphs = font.getBestCmap() if has_outlines else None
    except Exception:  # fontTools raises many kinds on files that are not fonts
        return set()
    return {character for character in characters if ord(character) in (glyphs or ())}
