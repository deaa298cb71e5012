"""What differs between a stored report and the same report computed afresh."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from reporter.analysis.setting import Setting
from reporter.ingest.reading import Source
from reporter.record.report import Report
from reporter.record.storage import to_json

DIGITS = 9  # as far as the two engines, and versions of their libraries, agree
_FINDINGS = (
    "focus",
    "focus_verdict",
    "analysts_table",
    "advice",
    "warnings",
    "review",
    "algorithms",
    "regret_coverage",
)
_UNCHECKED = ("text",)  # wording belongs to the templates


@dataclass(frozen=True)
class Difference:
    field: str
    recorded: object
    found: object
    setting: Setting | None = None


@dataclass(frozen=True)
class Verification:
    missing_inputs: tuple[Source, ...]  # recorded, but not among those given
    other_inputs: tuple[Source, ...]
    unhashed_inputs: tuple[Source, ...]
    missing_settings: tuple[Setting, ...]
    other_settings: tuple[Setting, ...]
    differences: tuple[Difference, ...]

    @property
    def matches(self) -> bool:
        inputs = self.missing_inputs or self.other_inputs
        return not (inputs or self.missing_settings or self.other_settings or self.differences)


def verify(recorded: Report, fresh: Report) -> Verification:
    old, new = json.loads(to_json(recorded)), json.loads(to_json(fresh))
    old_places, new_places = (
        {setting.key_without(): place for place, setting in enumerate(report.settings)}
        for report in (recorded, fresh)
    )
    differences = [
        Difference(*found, recorded.settings[place])
        for key, place in old_places.items()
        if key in new_places
        for found in _differences("", old["settings"][place], new["settings"][new_places[key]])
    ]
    rows = {source.sha256: source.rows for source in fresh.inputs if source.sha256}
    for source in recorded.inputs:
        if source.sha256 in rows and rows[source.sha256] != source.rows:
            differences.append(Difference(f"{source.name}: rows", source.rows, rows[source.sha256]))
    if len(old_places) != len(recorded.settings):
        differences.append(Difference("settings", len(recorded.settings), len(fresh.settings)))
    if old_places == new_places:  # findings point at settings by their place
        for name in _FINDINGS:
            differences += [
                Difference(*found) for found in _differences(name, old[name], new[name])
            ]
    unhashed = tuple(source for source in recorded.inputs if source.sha256 is None)
    return Verification(
        missing_inputs=_lacking(recorded.inputs, fresh.inputs),
        other_inputs=() if unhashed else _lacking(fresh.inputs, recorded.inputs),
        unhashed_inputs=unhashed,
        missing_settings=tuple(
            recorded.settings[p] for k, p in old_places.items() if k not in new_places
        ),
        other_settings=tuple(
            fresh.settings[p] for k, p in new_places.items() if k not in old_places
        ),
        differences=tuple(differences),
    )


def _lacking(sources: tuple[Source, ...], among: tuple[Source, ...]) -> tuple[Source, ...]:
    """By content, so that a renamed file is still the same input."""
    spare = Counter((source.sha256, source.is_truth) for source in among)
    lacking = []
    for source in (source for source in sources if source.sha256):
        spare[source.sha256, source.is_truth] -= 1
        if spare[source.sha256, source.is_truth] < 0:
            lacking.append(source)
    return tuple(lacking)


def _differences(field: str, old: Any, new: Any) -> Iterator[tuple[str, object, object]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in (key for key in old if key not in _UNCHECKED):
            yield from _differences(f"{field}.{key}".lstrip("."), old[key], new.get(key))
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield f"number of {field}", len(old), len(new)
        else:
            for place, (one, other) in enumerate(zip(old, new, strict=True)):
                yield from _differences(f"{field}[{place}]", one, other)
    elif isinstance(old, float) and isinstance(new, float):
        if not math.isclose(old, new, rel_tol=10**-DIGITS):
            yield field, old, new
    elif old != new:
        yield field, old, new
