"""Rebuilds what the repository keeps of reporter's own output."""

import json
import subprocess
from pathlib import Path

import reporter
from reporter.record.guide_file import guide_schema
from reporter.record.storage import json_schema

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "sample_inputs"
DATE = "2026-12-25"  # fixed, so that the files change only when the product does


def first_page(pdf: Path, picture: Path) -> None:
    subprocess.run(["pdftoppm", "-png", "-r", "90", "-singlefile", pdf, picture], check=True)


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
    written = reporter.write(release, folder, audience="review", formats="pdf,md", date=DATE)
    first_page(written.paths["pdf"], pictures / "release")
    failing = reporter.analyze(config=SAMPLES / "release" / "first_try.toml")
    folder = ROOT / "output" / "example" / "failing"
    written = reporter.write(failing, folder, audience="review", formats="pdf", date=DATE)
    first_page(written.paths["pdf"], pictures / "failing")
    folder = ROOT / "output" / "example" / "lookup"
    reporter.write(release, folder, audience="plain", formats="lookup", date=DATE)
    for name, schema in (("report", json_schema()), ("guide", guide_schema())):
        text = json.dumps(schema, indent=1, ensure_ascii=False)
        (ROOT / "docs" / f"{name}.schema.json").write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    main()
