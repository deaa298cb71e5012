"""Rebuilds what the repository keeps of reporter's own output."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import reporter
from reporter.record.guide_file import guide_schema
from reporter.record.storage import json_schema

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "sample_inputs"
DATE = "2026-12-25"  # fixed, so that the files change only when the product does


def first_page(pdf: Path, picture: Path) -> None:
    subprocess.run(["pdftoppm", "-png", "-r", "90", "-singlefile", pdf, picture], check=True)


def job_pictures(pictures: Path) -> None:
    """Draws the first pages that the manual shows, of reports that are not kept themselves."""
    town = SAMPLES / "release"
    with tempfile.TemporaryDirectory() as scratch:

        def draw(name: str, analysis: reporter.Analysis, **options: Any) -> Path:
            folder = Path(scratch, name)
            written = reporter.write(analysis, folder, formats="pdf", date=DATE, **options)
            first_page(written.paths["pdf"], pictures / name)
            return written.paths["pdf"]

        release = reporter.analyze(config=town / "report.toml")
        approved = draw("release", release, audience="review")
        draw("brief", release, audience="plain")
        today = reporter.analyze(config=town / "daily.toml")
        draw("gate", today, audience="review", previous=approved)
        vendor = reporter.analyze(
            town / "released" / "areas_by_age.csv",
            truth=town / "true" / "areas_by_age.csv",
            scale="sum",
            epsilon=0.05,
            declared_noise="discrete-laplace",
        )
        draw("vendor", vendor)


def main() -> None:
    analysis = reporter.analyze(SAMPLES / "adult_evaluation.csv.gz", config=SAMPLES / "report.toml")
    pictures = ROOT / "docs" / "pictures"
    pictures.mkdir(exist_ok=True)
    for edition in ("audit", "review", "plain"):
        folder = ROOT / "output" / "example" / edition
        reporter.write(analysis, folder, audience=edition, date=DATE)
    first_page(ROOT / "output" / "example" / "plain" / "report.pdf", pictures / "plain")
    folder = ROOT / "output" / "example" / "benchmark"
    written = reporter.build(SAMPLES / "adult_evaluation.csv.gz", folder, formats="pdf", date=DATE)
    first_page(written.paths["pdf"], pictures / "benchmark")
    release = reporter.analyze(config=SAMPLES / "release" / "report.toml")
    folder = ROOT / "output" / "example" / "release"
    reporter.write(release, folder, audience="review", formats="pdf,md", date=DATE)
    failing = reporter.analyze(config=SAMPLES / "release" / "first_try.toml")
    folder = ROOT / "output" / "example" / "failing"
    written = reporter.write(failing, folder, audience="review", formats="pdf", date=DATE)
    first_page(written.paths["pdf"], pictures / "failing")
    folder = ROOT / "output" / "example" / "lookup"
    reporter.write(release, folder, audience="plain", formats="lookup", date=DATE)
    job_pictures(pictures)
    for name, schema in (("report", json_schema()), ("guide", guide_schema())):
        text = json.dumps(schema, indent=1, ensure_ascii=False)
        (ROOT / "docs" / f"{name}.schema.json").write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    main()
