"""Whatever kind of picture the logo is, it shows in its own colour and the PDF stays PDF/A."""

import base64
import io

import pytest
from PIL import Image
from pypdf import PdfReader

import reporter
from tests.makers import one_setting
from tests.pdf import verapdf_faults

RED = 200, 30, 30
KINDS = [
    *(f"{mode}.png" for mode in ("RGB", "RGBA", "P", "L", "LA", "1")),
    *(f"{mode}.jpeg" for mode in ("RGB", "L", "CMYK")),
    "RGBA.png.svg",
    "CMYK.jpeg.svg",
]


def picture(kind):
    mode, ending, *in_svg = kind.split(".")
    content = io.BytesIO()
    image = Image.new("RGB", (90, 30), RED).convert(mode, palette=Image.Palette.ADAPTIVE)
    image.save(content, ending)
    if not in_svg:
        return content.getvalue()
    url = f"data:image/{ending};base64,{base64.b64encode(content.getvalue()).decode()}"
    size = 'width="90" height="30"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}><image href="{url}" {size}/></svg>'
    return svg.encode()


@pytest.fixture(scope="module")
def pdfs(tmp_path_factory):
    folder, analysis = tmp_path_factory.mktemp("logos"), reporter.analyze(one_setting([1]))

    def build(kind):
        (folder / kind).write_bytes(picture(kind))
        options = {"audience": "plain", "formats": "pdf", "logo": folder / kind}
        return reporter.write(analysis, folder / f"with {kind}", **options).paths["pdf"]

    return {kind: build(kind) for kind in KINDS}


@pytest.mark.parametrize("flavour", ["3a", "ua1"])
def test_every_kind_passes_verapdf(pdfs, flavour):
    assert verapdf_faults(list(pdfs.values()), flavour) == []


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind[0] in "RPC"])
def test_the_colour_is_kept(pdfs, kind):
    shown = PdfReader(pdfs[kind]).pages[0].images[0].image
    assert shown.convert("RGB").getpixel((45, 15)) == pytest.approx(RED, abs=4)
