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

_HOUSE_FILES = Path(font_source_sans_pro.__file__).with_name("files")

# Without a handler, Python prints what fontTools thinks of each font.
logging.getLogger("fontTools").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Face:
    family: str  # our own name for it, so that no text from a font file reaches the CSS
    weight: int
    path: Path

    @property
    def asset(self) -> str:
        return f"{self.family.replace(' ', '-')}-{self.weight}"


@dataclass(frozen=True)
class Fonts:
    faces: tuple[Face, ...]
    missing: frozenset[str]

    @property
    def families(self) -> list[str]:
        return list(dict.fromkeys(face.family for face in self.faces))

    def drawable(self, text: str) -> str:
        """A missing glyph would make the PDF invalid as an archive, so it gets a stand-in."""
        return text.translate(dict.fromkeys(map(ord, self.missing), REPLACEMENT))


def choose_fonts(text: str, own: Path | None, own_bold: Path | None) -> Fonts:
    chosen = [(REGULAR, own), (BOLD, own_bold)]
    faces = [Face("Report Own", weight, _checked(path)) for weight, path in chosen if path]
    faces += [
        Face(HOUSE_FAMILY, REGULAR, _HOUSE_FILES / "SourceSansPro-Regular.ttf"),
        Face(HOUSE_FAMILY, BOLD, _HOUSE_FILES / "SourceSansPro-Semibold.ttf"),
    ]
    missing = {c for c in set(text) if unicodedata.category(c) not in ("Cc", "Cf", "Zl", "Zp")}
    for face in (face for face in faces if face.weight == REGULAR):
        missing -= _covered(face.path, missing)
    for place, path in enumerate(_fallbacks() if missing else ()):
        covered = _covered(path, missing)
        if covered or place == 0:  # the first has the stand-in
            faces.append(Face(f"Report Fallback {len(faces)}", REGULAR, path))
            missing -= covered
        if not missing:
            break
    return Fonts(tuple(faces), frozenset(missing))


def web_font(face: Face, text: str) -> bytes:
    """A font as WOFF. Ours is small, and cutting it would cost a second; others may be huge."""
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


def _checked(path: Path) -> Path:
    if not _covered(path, set("0123456789")):
        raise InputError(f"font: {path} is not a font file with digits in it. Give a .ttf or .otf.")
    return path


def _fallbacks() -> Iterator[Path]:
    """Upright sans-serif faces first, in an order that is the same on every run."""
    from matplotlib import font_manager, get_data_path  # rarely needed before the charts are drawn

    yield Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    paths = map(Path, font_manager.findSystemFonts())
    yield from sorted(paths, key=lambda p: ("Regular" not in p.name, "Sans" not in p.name, p))


def _covered(path: Path, characters: set[str]) -> set[str]:
    try:
        with TTFont(path, fontNumber=0, lazy=True) as font:
            has_outlines = ("glyf" in font or "CFF " in font) and "COLR" not in font
            glyphs = font.getBestCmap() if has_outlines else None
    except Exception:  # fontTools raises many kinds on files that are not fonts
        return set()
    return {character for character in characters if ord(character) in (glyphs or ())}
