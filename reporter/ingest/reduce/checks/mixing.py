"""Finds trials that were taken for one setting, and fall into clearly different groups."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist, fmean

from reporter.ingest.engines.engine import same
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.reduce.sums.merge import TRIAL_RANK
from reporter.ingest.schema.places import PLACES, places_of
from reporter.ingest.vocabulary.roles import names_replicates
from reporter.tallies.reading import Mixture
from reporter.tallies.tables import Columns

CHANCE = 0.001  # of a false warning, over all settings and columns
LEAST_RATIO = 1.25
FAR_APART = 5  # where there are too few trials for a test


@dataclass(frozen=True)
class Trial:
    error: float
    marks: Mapping[str, object]  # by the name of an unused column, or "folder" or "file"


def place_marks(scan: NormalizedScan) -> list[dict[str, str]]:
    """For each source, its folder and its file, unless an option or a column has that name."""
    mapped = list(scan.mappings.items())
    taken = {c.name for table, mapping in mapped for c in (*table.all_columns, *mapping.ignored)}
    return [{p.name: v for p, v in own.items() if p.name not in taken} for own in places_of(mapped)]


def column_marks(scan: NormalizedScan, source: int, cells: Sequence[object]) -> dict[str, object]:
    carried = scan.mappings[scan.tables[source]].carried
    return {column.label: cell for column, cell in zip(carried, cells, strict=False)}


def find_mixtures(settings: Mapping[int, Sequence[Trial]]) -> tuple[Mixture, ...]:
    splits = [(at, *split) for at, trials in settings.items() for split in _splits(trials)]
    if not splits:
        return ()
    least = NormalDist().inv_cdf(1 - CHANCE / len(splits))
    far: dict[str, list[bool]] = defaultdict(list)
    for _, name, groups in splits:
        far[name].append(_are_far_apart(groups))
    # Among many settings of few trials, some are far apart by chance, but not most.
    mostly_far = {name for name, each in far.items() if 2 * sum(each) > len(each)}
    found: dict[int, dict[str, None]] = defaultdict(dict)
    for setting, name, groups in splits:
        differ = fmean(groups[-1]) > LEAST_RATIO * fmean(groups[0]) and _z_score(groups) > least
        if differ or (name in mostly_far and _are_far_apart(groups)):
            found[setting][name] = None
    return tuple(Mixture(setting, tuple(names)) for setting, names in found.items())


def _splits(trials: Sequence[Trial]) -> Iterator[tuple[str, list[list[float]]]]:
    """The errors grouped by each mark that has few values, from the lowest group to the highest."""
    for name in dict.fromkeys(name for trial in trials for name in trial.marks):
        marks = [trial.marks.get(name) for trial in trials]
        if 2 * len(set(marks)) > len(trials):
            if all(name != place.name for place in PLACES):
                continue
            marks = [re.sub(r"\d+", "", str(mark)) for mark in marks]  # laplace1, laplace2, ...
        groups = defaultdict(list)
        for mark, trial in zip(marks, trials, strict=True):
            groups[mark].append(trial.error)
        if len(groups) > 1 and not names_replicates(name):
            yield name, sorted(groups.values(), key=fmean)


def _are_far_apart(groups: list[list[float]]) -> bool:
    """Every two neighbours are looked at, since the ends of many groups are far apart anyway."""
    return any(min(high) > FAR_APART * max(low) > 0 for low, high in pairwise(groups))


def _z_score(groups: list[list[float]]) -> float:
    """An analysis of variance, with Paulson's normal approximation to F.

    On square roots, which even out the spread of errors without failing at 0.
    """
    roots = [[math.sqrt(error) for error in group] for group in groups]
    means, count = list(map(fmean, roots)), sum(map(len, roots))
    if count == len(roots):
        return 0
    overall = fmean(root for group in roots for root in group)
    between = sum(len(g) * (mean - overall) ** 2 for g, mean in zip(roots, means, strict=True))
    within = sum((root - mean) ** 2 for g, mean in zip(roots, means, strict=True) for root in g)
    above, below = len(roots) - 1, count - len(roots)
    inverse = (within / below / (between / above)) ** (1 / 3)  # of the cube root of F
    a, b = 2 / (9 * above), 2 / (9 * below)
    return float((1 - b - (1 - a) * inverse) / math.sqrt(b + a * inverse**2))


def marked_trials(
    scan: NormalizedScan, by_trial: str, trials: str, tallies: Columns
) -> dict[int, list[Trial]]:
    """Each setting's trials, with those marks that hold for the whole of a trial."""
    places = place_marks(scan)
    if not scan.has_trials or not (scan.labels or any(own != places[0] for own in places)):
        return {}
    names = [*scan.fields, "trial"]
    marks = ["source", *scan.labels]
    rows = f"({scan.sql()})" if scan.labels else by_trial
    ranges = ", ".join(f"{end}(r.{mark})" for end in ("min", "max") for mark in marks)
    found = scan.job.engine.rows(
        f"""SELECT setting, nth, {ranges}
        FROM (SELECT *, {TRIAL_RANK} AS nth FROM {trials}) t
        JOIN {rows} r ON {same("t", "r", names)}
        WHERE source >= 0 GROUP BY setting, nth ORDER BY setting, nth"""
    )
    keys = zip(tallies["setting"].tolist(), tallies["trial"].tolist(), strict=True)
    errors = dict(zip(keys, (tallies["abs_error"] / tallies["weight"]).tolist(), strict=True))
    settings = defaultdict(list)
    for setting, nth, *ends in found:
        low, high = (
            places[source] | column_marks(scan, source, cells)
            for source, *cells in (ends[: len(marks)], ends[len(marks) :])
        )
        fixed = {name: mark for name, mark in low.items() if high.get(name) == mark}
        settings[setting].append(Trial(errors[setting, nth], fixed))
    return settings
