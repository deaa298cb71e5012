"""The commented configuration that `reporter init` writes."""

import json
import os
from pathlib import Path

from reporter.analysis.identity import KEY_FIELDS
from reporter.config.options import Config
from reporter.narrative.names import varying_fields
from reporter.record.report import Report
from reporter.render.templates import Templates


def starter_config(config: Config, report: Report | None, folder: Path) -> str:
    """`folder` is where the file will lie, since its paths are relative to it."""
    given = config.input.model_dump(exclude_defaults=True)
    if config.input.truth:
        given["truth"] = Path(os.path.relpath(config.input.truth, folder)).as_posix()
    focus = report and report.settings[report.focus]
    selection: dict[str, object] = {}
    if report and focus:
        varying = varying_fields(report.settings)
        chosen = {field: focus.value_of(field) for field in KEY_FIELDS if field in varying}
        selection = {field: value for field, value in chosen.items() if value is not None}
        selection |= focus.by
    context: dict[str, object] = {
        "given": given,
        "focus": focus,
        "selection": selection,
        "toml": _toml,
    }
    context["is_single_trial"] = bool(focus and focus.trials == 1)
    return Templates(context).fill(
        "report.toml", target=report.advice.target if report and report.advice else 0.001
    )


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + " }"
    if isinstance(value, float):
        return repr(value)  # JSON has no inf
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
