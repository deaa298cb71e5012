"""What differs between a stored report and the same report computed afresh."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from reporter.analysis.figures.setting import Setting
from reporter.compat import first_format, second_format
from reporter.compat.unmatched_values import as_judged_then
from reporter.record.report import Report
from reporter.record.storage import to_json
from reporter.tallies.reading import Source
from reporter.version import __version__

Json = dict[str, Any]

DIGITS = 9  # as far as the two engines, and versions of their libraries, agree
# These say where a report came from. Everything else in it is compared.
_PROVENANCE = ("format", "date", "inputs", "reading", "options", "look", "versions", "previous")


@dataclass(frozen=True)
class Difference:
    """A value that differs between a stored report and the one computed afresh from its inputs."""

    field: str  # its path, as in "guide[2].margin"
    recorded: object
    found: object
    setting: Setting | None = None  # that it belongs to; None for a finding


@dataclass(frozen=True)
class Proofs:
    """The result of checking a stored PDF's pages and attachments against its report.json."""

    # Apart from "same" and "differ", each value is a reason why the pages were not compared.
    pages: Literal["same", "differ", "other_libraries", "other_release", "own_look", "no_pdf"]
    wrong_attachments: tuple[str, ...]
    page: int | None = None  # the first whose text differs

    @property
    def matches(self) -> bool:
        """Whether nothing that was compared differs."""
        return self.pages != "differ" and not self.wrong_attachments


@dataclass(frozen=True)
class Verification:
    """The result of `reporter verify`: all that differs between a report and its inputs."""

    missing_inputs: tuple[Source, ...]  # recorded, but not among those given
    other_inputs: tuple[Source, ...]  # given, but not recorded
    unhashed_inputs: tuple[Source, ...]  # frames and cluster files, which cannot be compared
    missing_settings: tuple[Setting, ...]
    other_settings: tuple[Setting, ...]
    differences: tuple[Difference, ...]
    corrected: tuple[str, ...]  # fields that an earlier release defined or worded otherwise
    compares_wording: bool  # of the warnings
    reworded: tuple[str, ...]  # where it does not: today's words for those that differ
    proofs: Proofs | None = None

    @property
    def figures_match(self) -> bool:
        """Whether the settings, their figures and the findings are all the same."""
        return not (self.missing_settings or self.other_settings or self.differences)

    @property
    def inputs_match(self) -> bool:
        """Whether the files given are those that the report records."""
        return not (self.missing_inputs or self.other_inputs)

    @property
    def matches(self) -> bool:
        """Whether the report is verified."""
        return self.figures_match and self.inputs_match and (not self.proofs or self.proofs.matches)


def verify(stored: dict[str, Any], recorded: Report, fresh: Report) -> Verification:
    """Compares a stored report with one computed afresh.

    `stored` is the JSON that `recorded` was read from. Of an earlier release's report, only the
    fields that it holds are compared.
    """
    today = _as_json(fresh)
    is_earlier = recorded.versions.get("reporter") != __version__
    if not is_earlier:  # a field that was taken out must not escape the comparison
        stored = _as_json(recorded)
    has_own_words = any(name.startswith("words/") for name in recorded.look.templates)
    compares_wording = not (is_earlier or has_own_words)

    claimed, expected = _comparable(stored, today, recorded, fresh)
    differences = list(_compare(claimed, expected, recorded, fresh, compares_wording))
    corrected: list[str] = []
    if is_earlier:
        changes = _compare(stored, today, recorded, fresh, compares_wording=not has_own_words)
        corrected = _corrected_fields(changes, differences)
    differences += _count_differences(recorded, fresh)

    reworded = []
    if not compares_wording:
        recorded_texts = {warning.text for warning in recorded.warnings}
        reworded = [
            warning.text for warning in fresh.warnings if warning.text not in recorded_texts
        ]
    unhashed = tuple(source for source in recorded.inputs if source.sha256 is None)
    return Verification(
        missing_inputs=_inputs_lacking(recorded.inputs, fresh.inputs),
        other_inputs=() if unhashed else _inputs_lacking(fresh.inputs, recorded.inputs),
        unhashed_inputs=unhashed,
        missing_settings=_settings_lacking(recorded, fresh),
        other_settings=_settings_lacking(fresh, recorded),
        differences=tuple(differences),
        corrected=tuple(corrected),
        compares_wording=compares_wording,
        reworded=tuple(reworded),
    )


def _as_json(report: Report) -> Json:
    fields: Json = json.loads(to_json(report))
    return fields


def _comparable(stored: Json, today: Json, recorded: Report, fresh: Report) -> tuple[Json, Json]:
    """What the report claims and what it should, by the rules of the release that computed it."""
    earlier = fresh
    if first_format.has_first_figures(recorded):
        earlier = first_format.as_first_computed(fresh, recorded)
    elif second_format.lacks_third_figures(recorded):
        earlier = second_format.as_second_computed(fresh)
    earlier = as_judged_then(earlier, recorded)
    claimed = stored
    expected = today if earlier is fresh else _as_json(earlier)
    if second_format.lacks_third_figures(recorded):
        claimed = second_format.without_corrected(claimed)
        expected = second_format.without_corrected(expected)
    if recorded.format == 1:
        claimed = first_format.without_corrected(claimed, recorded)
        expected = first_format.without_corrected(expected, recorded)
    return claimed, expected


def _indices(report: Report) -> dict[object, int]:
    """Each setting's index, by a key that is the same in any report."""
    return {setting.key_without(): index for index, setting in enumerate(report.settings)}


def _compare(
    old: Json, new: Json, recorded: Report, fresh: Report, compares_wording: bool
) -> Iterator[Difference]:
    """`old` is JSON with the settings of `recorded`, and `new` with those of `fresh`."""
    skipped = () if compares_wording else ("text",)
    old_indices, new_indices = _indices(recorded), _indices(fresh)
    for key, index in old_indices.items():
        if key in new_indices:
            old_setting, new_setting = old["settings"][index], new["settings"][new_indices[key]]
            for difference in _differences("", old_setting, new_setting, skipped):
                yield replace(difference, setting=recorded.settings[index])
    if old_indices == new_indices:  # findings point at settings by their index
        findings = {name: old[name] for name in old if name not in (*_PROVENANCE, "settings")}
        yield from _differences("", findings, new, skipped)


def _differences(field: str, old: Any, new: Any, skipped: tuple[str, ...]) -> Iterator[Difference]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            if key not in skipped:
                path = f"{field}.{key}".lstrip(".")
                yield from _differences(path, old[key], new.get(key), skipped)
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield Difference(f"number of {field}", len(old), len(new))
        else:
            for index, (old_item, new_item) in enumerate(zip(old, new, strict=True)):
                yield from _differences(f"{field}[{index}]", old_item, new_item, skipped)
    elif isinstance(new, float) and isinstance(old, int | float):
        if not math.isclose(old, new, rel_tol=10**-DIGITS):
            yield Difference(field, old, new)
    elif old != new:
        yield Difference(field, old, new)


def _corrected_fields(changes: Iterable[Difference], faults: Iterable[Difference]) -> list[str]:
    """The fields that differ from today's only because an earlier release computed them."""
    faulty = {_top_field(fault) for fault in faults}
    corrected = []
    for change in changes:
        name = _top_field(change)
        is_added_since = name in first_format.LATER_FIGURES and not change.recorded
        if not is_added_since and name not in faulty and name not in corrected:
            corrected.append(name)
    return corrected


def _top_field(difference: Difference) -> str:
    """The name that its path begins with."""
    return re.split(r"[.\[]", difference.field.removeprefix("number of "))[0]


def _count_differences(recorded: Report, fresh: Report) -> Iterator[Difference]:
    """A wrong number of rows for an input, and a setting that stands twice."""
    rows = {source.sha256: source.rows for source in fresh.inputs if source.sha256}
    for source in recorded.inputs:
        if source.sha256 in rows and rows[source.sha256] != source.rows:
            yield Difference(f"{source.name}: rows", source.rows, rows[source.sha256])
    if len(_indices(recorded)) != len(recorded.settings):
        yield Difference("settings", len(recorded.settings), len(fresh.settings))


def _settings_lacking(report: Report, other: Report) -> tuple[Setting, ...]:
    """The settings of `report` that `other` does not have."""
    known = _indices(other)
    return tuple(
        report.settings[index] for key, index in _indices(report).items() if key not in known
    )


def _inputs_lacking(sources: tuple[Source, ...], among: tuple[Source, ...]) -> tuple[Source, ...]:
    """It goes by content, so that a renamed file is still the same input."""
    spare = Counter((source.sha256, source.is_truth) for source in among)
    lacking = []
    for source in sources:
        if source.sha256:
            spare[source.sha256, source.is_truth] -= 1
            if spare[source.sha256, source.is_truth] < 0:
                lacking.append(source)
    return tuple(lacking)
