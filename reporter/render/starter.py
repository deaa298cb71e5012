"""The commented configuration that `reporter init` writes."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from reporter.analysis.figures.setting import Setting
from reporter.config.options import Config
from reporter.ingest.vocabulary.roles import SETTING_FIELDS
from reporter.narrative.names import varying_fields
from reporter.record.report import Report
from reporter.render.templates import Templates

TOP = 10


@dataclass(frozen=True)
class Proposal:
    """Totals, shares and a ranking that fit a table's keys."""

    table: str | None
    wholes: tuple[str, ...]  # all keys but the last
    within: str
    top: int


def starter_config(config: Config, report: Report | None, folder: Path) -> str:
    """`folder` is where the file will lie, since its paths are relative to it."""
    given = config.input.model_dump(exclude_defaults=True)
    if config.input.truth:
        given["truth"] = Path(os.path.relpath(config.input.truth, folder)).as_posix()
    focus = report and report.settings[report.focus]
    context: dict[str, object] = {
        "given": given,
        "focus": focus,
        "selection": _selection(report) if report else {},
        "tables": list(dict.fromkeys(s.table for s in report.settings if s.table))
        if report
        else [],
        "proposal": _proposal(report) if report else None,
        "has_counts": not report or report.counts_focus is not None,
        "is_single_trial": bool(focus and focus.trials == 1),
        "toml": _toml,
    }
    target = report.advice.target if report and report.advice else 0.001
    return Templates(context).fill("report.toml", target=target)


def _selection(report: Report) -> dict[str, object]:
    """What tells the focus's release from the others, and so takes in all of its parts."""
    focus, release = report.settings[report.focus], [report.settings[i] for i in report.release]
    fields = varying_fields(report.settings) - varying_fields(release)
    chosen = {field: focus.value_of(field) for field in SETTING_FIELDS if field in fields}
    selection: dict[str, object] = {f: value for f, value in chosen.items() if value is not None}
    return selection | {column: focus.by[column] for column in focus.tuned}


def _proposal(report: Report) -> Proposal | None:
    """For the table with the most keys."""
    counts = [one for one in report.settings if one.kind == "count" and one.queries and one.guide]
    best = max(counts, key=lambda setting: len(_keys(report, setting)), default=None)
    if best is None or not (keys := _keys(report, best)):
        return None
    fewest = min(one.queries or 0 for one in counts if one.table == best.table)
    return Proposal(best.table, tuple(keys[:-1]), keys[-1], min(TOP, fewest))


def _keys(report: Report, setting: Setting) -> list[str]:
    """As the truth names them, if there is one."""
    own = [layout for layout in report.reading.layouts if layout.table == setting.table]
    return [use.name for use in own[-1].columns if use.role in ("key", "query")] if own else []


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + " }"
    if isinstance(value, float):
        return repr(value)  # JSON has no inf
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
