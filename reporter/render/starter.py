"""The commented configuration that `reporter init` writes."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from reporter.config.options import Config
from reporter.ingest.vocabulary.roles import SETTING_FIELDS
from reporter.narrative.names import varying_fields
from reporter.record.report import Report
from reporter.render.templates import Templates

_LONGEST_TOP_LIST = 10
_EXAMPLE_TARGET = 0.001
_VARIABLES_WITHOUT_REPORT: dict[str, object] = {
    "focus": None,
    "selection": {},
    "tables": [],
    "proposal": None,
    "has_counts": True,
    "is_single_trial": False,
    "target": _EXAMPLE_TARGET,
}


@dataclass(frozen=True)
class Proposal:
    """The totals, shares and ranking that the configuration suggests for a table, from its keys."""

    table: str | None
    wholes: tuple[str, ...]  # the keys of the totals: all but the last
    within: str  # the last key, whose values have shares of those totals
    top: int  # how many of the largest counts to rank


def starter_config(config: Config, report: Report | None, folder: Path) -> str:
    """The text of the configuration, fitted to the input's report if there is an input.

    `folder` is where the file will lie, since its paths are relative to it.
    """
    given = config.input.model_dump(exclude_defaults=True)
    if config.input.truth:
        given["truth"] = Path(os.path.relpath(config.input.truth, folder)).as_posix()
    variables = _report_variables(report) if report else _VARIABLES_WITHOUT_REPORT
    return Templates({"given": given, "toml": _toml, **variables}).fill("report.toml")


def _report_variables(report: Report) -> dict[str, object]:
    focus = report.settings[report.focus]
    tables = [setting.table for setting in report.settings if setting.table]
    return {
        "focus": focus,
        "selection": _selection(report),
        "tables": list(dict.fromkeys(tables)),
        "proposal": _proposal(report),
        "has_counts": report.counts_focus is not None,
        "is_single_trial": focus.trials == 1,
        "target": report.advice.target if report.advice else _EXAMPLE_TARGET,
    }


def _selection(report: Report) -> dict[str, object]:
    """What tells the focus's release from the others, and so takes in all of its parts."""
    focus = report.settings[report.focus]
    release = [report.settings[index] for index in report.release]
    telling_fields = varying_fields(report.settings) - varying_fields(release)
    selection: dict[str, object] = {}
    for field in SETTING_FIELDS:
        if field in telling_fields and focus.value_of(field) is not None:
            selection[field] = focus.value_of(field)
    for column in focus.tuned:
        selection[column] = focus.by[column]
    return selection


def _proposal(report: Report) -> Proposal | None:
    """A proposal for the table of counts that has the most keys, if any has keys."""
    counts = [
        setting
        for setting in report.settings
        if setting.kind == "count" and setting.queries and setting.guide
    ]
    if not counts:
        return None
    table = max((setting.table for setting in counts), key=lambda name: len(_keys(report, name)))
    keys = _keys(report, table)
    if not keys:
        return None
    fewest_queries = min(setting.queries or 0 for setting in counts if setting.table == table)
    return Proposal(table, tuple(keys[:-1]), keys[-1], min(_LONGEST_TOP_LIST, fewest_queries))


def _keys(report: Report, table: str | None) -> list[str]:
    """The key columns of a table, as the truth names them if that is a separate file."""
    layouts = [layout for layout in report.reading.layouts if layout.table == table]
    if not layouts:
        return []
    return [column.name for column in layouts[-1].columns if column.role in ("key", "query")]


def _toml(value: object) -> str:
    """A value as TOML on one line. Its strings, integers and lists are written as JSON's are."""
    if isinstance(value, dict):
        pairs = [f"{_toml(key)} = {_toml(item)}" for key, item in value.items()]
        return "{ " + ", ".join(pairs) + " }"
    if isinstance(value, float):
        return repr(value)  # JSON has no inf
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
