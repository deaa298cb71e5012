"""A user's logo as a data URL, so that the report stays one file."""

import base64
import io
from pathlib import Path
from xml.etree import ElementTree

from reporter.errors import InputError

LARGEST_LOGO = 400_000  # bytes; keeps the HTML under 2 MB


def data_url(media_type: str, content: bytes) -> str:
    """An address that holds the content itself."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def logo_url(path: Path) -> str:
    """The image at `path` as a data URL. It must be a small and undamaged SVG, PNG or JPEG."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"logo: {path}: {error.strerror}. Check the path.") from error
    if len(content) > LARGEST_LOGO:
        raise InputError(f"logo: {path} is over {LARGEST_LOGO // 1000} kB. Use a smaller image.")
    media_type = _svg_type(content) or _bitmap_type(content)
    if media_type is None:
        raise InputError(f"logo: {path} is not a whole SVG, PNG or JPEG image. Export it as one.")
    return data_url(media_type, content)


def _svg_type(content: bytes) -> str | None:
    try:
        root = ElementTree.fromstring(content)
    except ElementTree.ParseError:
        return None
    return "image/svg+xml" if root.tag.endswith("svg") else None


def _bitmap_type(content: bytes) -> str | None:
    from PIL import Image  # only for a bitmap logo: it is slow to import

    try:
        with Image.open(io.BytesIO(content), formats=["PNG", "JPEG"]) as image:
            image.load()
            return "image/png" if image.format == "PNG" else "image/jpeg"
    except (OSError, SyntaxError, Image.DecompressionBombError):
        return None
