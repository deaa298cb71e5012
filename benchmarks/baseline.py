"""The script that a capable user would write instead: pandas, matplotlib, Jinja and WeasyPrint.

Usage: python -m benchmarks.baseline ANSWERS FOLDER
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from jinja2 import Template
from weasyprint import HTML

SETTING = ["algorithm", "dataset", "scale", "epsilon"]
PAGE = """<!doctype html>
<meta charset="utf-8">
<title>Scaled error</title>
<style>
  body { font: 10pt sans-serif }
  img { width: 49% }
  table { border-collapse: collapse }
  th, td { padding: 2px 8px; text-align: right }
</style>
<h1>Scaled error</h1>
{% for chart in charts %}<img src="{{ chart }}">{% endfor %}
{{ table }}
"""


def summarize(answers: pd.DataFrame) -> pd.DataFrame:
    answers["error"] = (answers["noisy_answer"] - answers["true_answer"]).abs()
    trial_means = answers.groupby([*SETTING, "trial"])["error"].mean()
    table = trial_means.groupby(SETTING).agg(mean_abs_error="mean", standard_error="sem")
    table["p95_abs_error"] = answers.groupby(SETTING)["error"].quantile(0.95)
    table = table.reset_index()
    table["mean_scaled_error"] = table["mean_abs_error"] / table["scale"]
    return table


def draw_charts(table: pd.DataFrame, folder: Path) -> list[str]:
    names = []
    for (dataset, epsilon), panel in table.groupby(["dataset", "epsilon"]):
        figure, axes = plt.subplots()
        for algorithm, line in panel.groupby("algorithm"):
            spread = line["standard_error"] / line["scale"]
            axes.errorbar(line["scale"], line["mean_scaled_error"], spread, label=algorithm)
        axes.set(xscale="log", yscale="log", xlabel="Scale", ylabel="Mean scaled error")
        axes.set_title(f"{dataset}, ε = {epsilon}")
        axes.legend()
        figure.tight_layout()
        names.append(f"{dataset}-{epsilon}.svg")
        figure.savefig(folder / names[-1])
        plt.close(figure)
    return names


def main(source: Path, folder: Path) -> None:
    answers = pd.read_parquet(source) if source.suffix == ".parquet" else pd.read_csv(source)
    table = summarize(answers)
    page = Template(PAGE).render(
        charts=draw_charts(table, folder),
        table=table.to_html(index=False, float_format="{:.3g}".format),
    )
    (folder / "report.html").write_text(page, encoding="utf-8")
    HTML(folder / "report.html").write_pdf(folder / "report.pdf")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
