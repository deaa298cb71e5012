"""What differs between a stored report and the same report computed afresh."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from reporter.analysis.figures.setting import Setting
from reporter.compat import first_format
from reporter.record.report import Report
from reporter.record.storage import to_json
from reporter.tallies.reading import Source
from reporter.version import __version__

DIGITS = 9  # as far as the two engines, and versions of their libraries, agree
# These say where a report came from. Everything else in it is compared.
_PROVENANCE = ("format", "date", "inputs", "reading", "options", "look", "versions", "previous")


@dataclass(frozen=True)
class Difference:
    field: str
    recorded: object
    found: object
    setting: Setting | None = None


@dataclass(frozen=True)
class Proofs:
    """What a PDF shows and carries besides its report.json."""

    pages: Literal["same", "differ", "other_libraries", "other_release", "own_look", "no_pdf"]
    wrong_attachments: tuple[str, ...]
    page: int | None = None  # the first whose text differs

    @property
    def matches(self) -> bool:
        return self.pages != "differ" and not self.wrong_attachments


@dataclass(frozen=True)
class Verification:
    missing_inputs: tuple[Source, ...]  # recorded, but not among those given
    other_inputs: tuple[Source, ...]
    unhashed_inputs: tuple[Source, ...]
    missing_settings: tuple[Setting, ...]
    other_settings: tuple[Setting, ...]
    differences: tuple[Difference, ...]
    corrected: tuple[str, ...]  # fields that an earlier release defined or worded otherwise
    compares_wording: bool  # of the warnings
    reworded: tuple[str, ...]  # where it does not: today's words for those that differ
    proofs: Proofs | None = None

    @property
    def figures_match(self) -> bool:
        return not (self.missing_settings or self.other_settings or self.differences)

    @property
    def inputs_match(self) -> bool:
        return not (self.missing_inputs or self.other_inputs)

    @property
    def matches(self) -> bool:
        return self.figures_match and self.inputs_match and (not self.proofs or self.proofs.matches)


def verify(stored: dict[str, Any], recorded: Report, fresh: Report) -> Verification:
    """`stored` is the JSON that `recorded` was read from: only what it holds is compared."""
    old_places, new_places = _places(recorded), _places(fresh)
    today = json.loads(to_json(fresh))
    is_earlier = recorded.versions.get("reporter") != __version__
    if not is_earlier:  # a field that was taken out must not escape the comparison
        stored = json.loads(to_json(recorded))
    old, expected = stored, today
    if first_format.has_first_figures(recorded):
        expected = json.loads(to_json(first_format.as_first_computed(fresh, recorded)))
    if recorded.format == 1:
        old, expected = (first_format.without_corrected(one, recorded) for one in (old, expected))
    has_own_words = any(name.startswith("words/") for name in recorded.look.templates)
    own_words = ("text",) if has_own_words else ()
    skipped = ("text",) if is_earlier else own_words
    differences = list(_compared(old, expected, recorded, fresh, skipped))
    said = {warning.text for warning in recorded.warnings}
    since = _compared(stored, today, recorded, fresh, own_words) if is_earlier else ()
    corrected = {_name(one): None for one in since if not _is_added(one)}
    faulty = {_name(one) for one in differences}

    rows = {source.sha256: source.rows for source in fresh.inputs if source.sha256}
    for source in recorded.inputs:
        if source.sha256 in rows and rows[source.sha256] != source.rows:
            differences.append(Difference(f"{source.name}: rows", source.rows, rows[source.sha256]))
    if len(old_places) != len(recorded.settings):
        differences.append(Difference("settings", len(recorded.settings), len(fresh.settings)))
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
        corrected=tuple(name for name in corrected if name not in faulty),
        compares_wording=not skipped,
        reworded=tuple(one.text for one in fresh.warnings if skipped and one.text not in said),
    )


def _places(report: Report) -> dict[object, int]:
    return {setting.key_without(): place for place, setting in enumerate(report.settings)}


def _compared(
    old: dict[str, Any],
    new: dict[str, Any],
    recorded: Report,
    fresh: Report,
    skipped: tuple[str, ...],
) -> Iterator[Difference]:
    old_places, new_places = _places(recorded), _places(fresh)
    for key, place in old_places.items():
        if key in new_places:
            pair = old["settings"][place], new["settings"][new_places[key]]
            for found in _differences("", *pair, skipped):
                yield Difference(*found, recorded.settings[place])
    if old_places == new_places:  # findings point at settings by their place
        findings = {name: old[name] for name in old if name not in (*_PROVENANCE, "settings")}
        for found in _differences("", findings, new, skipped):
            yield Difference(*found)


def _name(difference: Difference) -> str:
    return re.split(r"[.\[]", difference.field.removeprefix("number of "))[0]


def _is_added(difference: Difference) -> bool:
    name = _name(difference)
    return name in first_format.LATER_FIGURES and not difference.recorded


def _lacking(sources: tuple[Source, ...], among: tuple[Source, ...]) -> tuple[Source, ...]:
    """By content, so that a renamed file is still the same input."""
    spare = Counter((source.sha256, source.is_truth) for source in among)
    lacking = []
    for source in (source for source in sources if source.sha256):
        spare[source.sha256, source.is_truth] -= 1
        if spare[source.sha256, source.is_truth] < 0:
            lacking.append(source)
    return tuple(lacking)


def _differences(
    field: str, old: Any, new: Any, skipped: tuple[str, ...]
) -> Iterator[tuple[str, object, object]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in (key for key in old if key not in skipped):
            yield from _differences(f"{field}.{key}".lstrip("."), old[key], new.get(key), skipped)
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield f"number of {field}", len(old), len(new)
        else:
            for place, (one, other) in enumerate(zip(old, new, strict=True)):
                yield from _differences(f"{field}[{place}]", one, other, skipped)
    elif isinstance(new, float) and isinstance(old, int | float):
        if not math.isclose(old, new, rel_tol=10**-DIGITS):
            yield field, old, new
    elif old != new:
        yield field, old, new
