"""The scale of each setting: added up for --scale sum, and held against the true counts."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable

from reporter.errors import InputError
from reporter.ingest.options import subgroup_names
from reporter.ingest.reduce.rows.locate import place_of
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.reduce.settings import BUDGET_FIELDS, Values
from reporter.ingest.reduce.sums.fetch import FetchedTallies
from reporter.tallies.declared import TRIALS


def check_within_scale(truth: NormalizedScan, value: str, setting: Values, largest: float) -> None:
    scale = setting["scale"]
    if scale is not None and largest > scale:
        is_summed = truth.job.options.scale == "sum"
        left_out = [*truth.by, *["scale"] * is_summed]
        values = {name: setting[name] for name in truth.fields if name not in left_out}
        raise InputError(
            f"{place_of(truth, values | {value: largest})}: the true answer "
            f"{largest:.15g} is above the scale of {scale:.0f}. The scale is the number of records "
            "in the dataset, which no count can exceed: correct it, or --scale."
        )


def summed_scales(truth: NormalizedScan, counts: FetchedTallies) -> list[int]:
    options = truth.job.options
    names = enumerate(subgroup_names(options))
    dividing = [f"by{at}" for at, name in names if name not in options.tune]

    def without(values: Values, *left_out: str) -> Hashable:
        return tuple(value for name, value in values.items() if name not in left_out)

    parts = [tuple(values[name] for name in dividing) for values in counts.settings]
    wholes = [without(values, *dividing) for values in counts.settings]
    per_trial: dict[Hashable, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    own: dict[int, float] = {}
    trials = counts.tables[TRIALS.name]
    columns = (trials[name].tolist() for name in ("setting", "trial", "true_total"))
    for setting, trial, total in zip(*columns, strict=True):
        per_trial[wholes[setting]][trial].append(total)
        own[setting] = total
    totals = {whole: sorted(map(math.fsum, each.values())) for whole, each in per_trial.items()}

    # A truth covers all parts, though a budget may hold only some of them.
    releases: dict[Hashable, list[int]] = defaultdict(list)
    for index, values in enumerate(counts.settings if truth.joined_to else ()):
        budget = [name for name in BUDGET_FIELDS if name not in truth.fields]
        releases[without(values, *dividing, *budget)].append(index)
    for members in releases.values():
        sizes = {parts[index]: own[index] for index in members}
        held = Counter(wholes[index] for index in members).values()
        if min(held) < len(sizes):
            # Parts of one size that never all share a budget count the same records again.
            are_levels = len(set(sizes.values())) == 1 and max(held) < len(sizes)
            total = own[members[0]] if are_levels else math.fsum(sizes.values())
            totals |= {wholes[index]: [total] for index in members}
    pairs = zip(counts.settings, wholes, strict=True)
    return [_scale(truth, values["scale"], totals[whole]) for values, whole in pairs]


def _scale(truth: NormalizedScan, stated: float | None, totals: list[float]) -> int:
    low, high, scale = totals[0], totals[-1], round(totals[0])
    if not math.isclose(low, high, rel_tol=1e-12, abs_tol=1e-6):
        problem = f"{low:.15g} in one trial and {high:.15g} in another"
    elif scale < 1 or not math.isclose(low, scale, rel_tol=1e-12, abs_tol=1e-6):
        problem = f"{low:.15g}, which is no number of records"
    elif stated not in (None, scale):
        problem = f"{scale}, but the scale column says {stated:.0f}"
    else:
        return scale
    raise InputError(
        f"{truth.tables[0].origin}: for --scale sum the true counts add up to {problem}. "
        "Give the number of records with --scale N or in a column."
    )
