"""Whatever kind of picture the logo is, it shows in its own colour and the PDF stays PDF/A."""

import base64
import io

import pytest
from PIL import Image
from pypdf import PdfReader

import reporter
from reporter.render.logo import logo_url
from tests.makers import one_setting
from tests.pdf import verapdf_faults

RED = 200, 30, 30
KINDS = [
    *(f"{mode}.png" for mode in ("RGB", "RGBA", "P", "L", "LA", "1")),
    *(f"{mode}.jpeg" for mode in ("RGB", "L", "CMYK")),
    "RGBA.png.svg",
    "CMYK.jpeg.svg",
]


def width_of(kind):
    """Each kind has a width that no other has, by which it is found in the PDF."""
    return 90 + KINDS.index(kind)


def picture(kind):
    """A red picture as a file's bytes. A kind is a colour mode, a format and perhaps "svg"."""
    mode, ending, *in_svg = kind.split(".")
    content = io.BytesIO()
    image = Image.new("RGB", (width_of(kind), 30), RED).convert(
        mode, palette=Image.Palette.ADAPTIVE
    )
    image.save(content, ending)
    if not in_svg:
        return content.getvalue()
    url = f"data:image/{ending};base64,{base64.b64encode(content.getvalue()).decode()}"
    size = 'width="90" height="30"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}><image href="{url}" {size}/></svg>'
    return svg.encode()


@pytest.fixture(scope="module")
def pdf(tmp_path_factory):
    """A brief with one kind as its logo, and all the others, as logos are encoded, below."""
    folder = tmp_path_factory.mktemp("logos")
    for kind in KINDS:
        (folder / kind).write_bytes(picture(kind))
    logo = "CMYK.jpeg"
    images = [f'<img src="{logo_url(folder / kind)}" alt="A">' for kind in KINDS if kind != logo]
    sections = folder / "templates" / "sections"
    sections.mkdir(parents=True)
    (sections / "plain_guide.html").write_text(f"<p>{''.join(images)}</p>")
    options = {"audience": "plain", "logo": folder / logo, "templates": folder / "templates"}
    return reporter.build(one_setting([1]), folder / "out", formats="pdf", **options).paths["pdf"]


@pytest.fixture(scope="module")
def shown(pdf):
    """The pictures in the PDF, by their width."""
    pictures = {}
    for page in PdfReader(pdf).pages:
        pictures |= {found.image.width: found.image for found in page.images}
    return pictures


@pytest.mark.parametrize("flavour", ["3a", "ua1"])
def test_every_kind_passes_verapdf(pdf, shown, flavour):
    assert shown.keys() == set(map(width_of, KINDS))
    assert verapdf_faults([pdf], flavour) == []


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind.startswith(("RGB", "P", "CMYK"))])
def test_the_colour_is_kept(shown, kind):
    assert shown[width_of(kind)].convert("RGB").getpixel((45, 15)) == pytest.approx(RED, abs=4)
