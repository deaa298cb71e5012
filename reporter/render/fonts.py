"""The fonts that a report's characters need, found once and used in pages and charts alike."""

import io
import logging
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

import matplotlib
from matplotlib import font_manager
from matplotlib.ft2font import FaceFlags, FT2Font

from reporter.errors import InputError

HOUSE_FAMILY = "Source Sans Pro"
REGULAR, BOLD = 400, 600
REPLACEMENT = "\N{REPLACEMENT CHARACTER}"

_HOUSE_FILES = Path(str(resources.files("font_source_sans_pro"))) / "files"
_WIDE_COVERAGE = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")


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
    for face in faces:
        missing -= _covered(face.path, missing)
    candidates = _fallbacks()
    while missing and (path := next(candidates, None)):
        covered = _covered(path, missing)
        if covered or path == _WIDE_COVERAGE:  # which has the stand-in
            faces.append(Face(f"Report Fallback {len(faces)}", REGULAR, path))
            missing -= covered
    return Fonts(tuple(faces), frozenset(missing))


def web_font(face: Face, text: str) -> bytes:
    """The part of a font that `text` uses, as WOFF."""
    from fontTools import subset  # only for HTML, and while the PDF is being laid out

    logging.getLogger("fontTools").addHandler(logging.NullHandler())
    options = subset.Options(font_number=0, flavor="woff", hinting=False, notdef_outline=True)
    with subset.load_font(face.path, options, dontLoadGlyphNames=True) as font:
        subsetter = subset.Subsetter(options)
        subsetter.populate(text="".join(set(text)))
        subsetter.subset(font)
        packed = io.BytesIO()
        subset.save_font(font, packed, options)
    return packed.getvalue()


def _checked(path: Path) -> Path:
    if not _covered(path, set("0123456789")):
        raise InputError(f"font: {path} is not a font file with digits in it. Give a .ttf or .otf.")
    return path


def _fallbacks() -> Iterator[Path]:
    """Upright sans-serif faces first, in an order that is the same on every run."""
    yield _WIDE_COVERAGE
    paths = map(Path, font_manager.findSystemFonts())
    yield from sorted(paths, key=lambda p: ("Regular" not in p.name, "Sans" not in p.name, p))


def _covered(path: Path, characters: set[str]) -> set[str]:
    try:
        font = FT2Font(str(path))
    except (OSError, RuntimeError):
        return set()
    if FaceFlags.SCALABLE not in font.face_flags or FaceFlags.COLOR in font.face_flags:
        return set()
    return {character for character in characters if font.get_char_index(ord(character))}
