"""Opens an HTML file in the system's Chromium, cut off from the network."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tests.tools import TOOLS, require

AXE = TOOLS / "node_modules" / "axe-core" / "axe.min.js"
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
NO_NETWORK_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-first-run",
]


@contextmanager
def open_in_chromium(html_path: Path, width: int = 1280) -> Iterator[tuple[Page, list[str]]]:
    """The loaded page, and every URL that it asks for besides itself and data: URLs."""
    chromium = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, CHROMIUM_NAMES)), None
    )
    require(chromium is not None, "Chromium (on PATH, or set CHROMIUM)")
    url = Path(html_path).resolve().as_uri()
    requests = []

    def record(request):
        if not request.url.startswith("data:") and request.url != url:
            requests.append(request.url)

    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=NO_NETWORK_FLAGS) as browser,
    ):
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
        page.on("request", record)
        page.goto(url)
        page.evaluate("document.fonts.ready")
        yield page, requests


def sideways_scroll(page: Page) -> int:
    """How many pixels wider than its window the page is."""
    return page.evaluate(
        "document.documentElement.scrollWidth - document.documentElement.clientWidth"
    )


def axe_violations(page: Page) -> list[str]:
    """The accessibility rules that the page breaks, each with the first elements at fault."""
    require(AXE.exists(), "axe-core (`make tools`)")
    # Unlike a script tag, this also works under a Content-Security-Policy.
    page.evaluate(AXE.read_text(encoding="utf-8"))
    violations = page.evaluate("axe.run({resultTypes: ['violations']}).then(r => r.violations)")
    return [
        f"{violation['id']}: {violation['help']}: "
        + "; ".join(node["html"][:120] for node in violation["nodes"][:3])
        for violation in violations
    ]
