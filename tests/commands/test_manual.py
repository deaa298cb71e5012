"""The manual works as it is written: its jobs run, and its links lead somewhere."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.makers import ROOT, SAMPLES

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", SAMPLES / "README.md", *sorted(DOCS.glob("*.md"))]


def follow(page, folder):
    """What the page's commands print, when they are run in order."""
    (folder / SAMPLES.name).symlink_to(SAMPLES)
    script = "".join(re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["sh", "-ec", script],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def stored(folder):
    return json.loads((folder / "report.json").read_bytes())


@pytest.mark.slow
def test_a_review_goes_from_a_failure_to_a_pass(tmp_path):
    printed = follow("review.md", tmp_path)
    assert re.findall(r"^Verdict: (\w+)", printed, re.M) == ["fail", "fail", "pass", "pass"]
    quoted = re.search(r"```text\n(Remedy.*?)```", (DOCS / "review.md").read_text("utf-8"), re.S)
    assert " ".join(quoted[1].split()) in printed


@pytest.mark.slow
def test_an_audit_fails_the_claim_and_matches_the_budget_that_was_spent(tmp_path):
    assert follow("audit.md", tmp_path).count("Exit code 1") == 1
    claimed = stored(tmp_path / "output/vendor")["settings"][0]["noise"]
    assert claimed["verdict"] == "too_little"
    assert claimed["implied_budget"] == pytest.approx(0.1, rel=0.1)
    spent = stored(tmp_path / "output/vendor-corrected")["settings"][0]["noise"]
    assert spent["verdict"] == "matches"


@pytest.mark.slow
def test_guidance_is_written_in_every_form(tmp_path):
    follow("publish.md", tmp_path)
    made = ("plain/lookup.html", "plain/guide.json", "brief-es/report.docx", "annotated.csv")
    assert all((tmp_path / "output" / name).is_file() for name in made)


@pytest.mark.slow
def test_a_comparison_gives_advice_and_figures(tmp_path):
    follow("compare.md", tmp_path)
    assert stored(tmp_path / "output/planned")["advice"]["epsilon_needed"] > 0.1
    assert list((tmp_path / "output/paper/figures").glob("chart-*.svg"))


@pytest.mark.slow
def test_the_gate_stops_the_faulty_day(tmp_path):
    printed = follow("gate.md", tmp_path)
    assert re.findall(r"^Verdict: (\w+)", printed, re.M) == ["pass", "fail", "fail"]
    assert printed.count("Exit code 1") == 2


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = []
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []
