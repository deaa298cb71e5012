"""What the averages hide, each kind once, ranked by how much it changes the answer."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from reporter.analysis.figures.setting import Setting, private_indices
from reporter.analysis.findings.algorithms import AlgorithmFindings
from reporter.analysis.findings.exchangeability import ENOUGH_TRIALS
from reporter.analysis.findings.lean import is_biased, is_one_release, lean_of
from reporter.analysis.findings.noise_faults import lacks_noise, repeats_trials
from reporter.analysis.findings.series import dated_series
from reporter.tallies.reading import Reading

# Most serious first. The first six put every figure in doubt; the next three say that the
# counts are wrong in a way that an average hides.
Code = Literal[
    "no_noise",
    "repeated_trials",
    "near_miss_keys",
    "mixed_settings",
    "outliers",
    "unusual_part",
    "dropped_groups",
    "bias",
    "invented_groups",
    "plateau",
    "not_exchangeable",
    "worse_than_baseline",
    "uneven_trials",
    "few_trials",
    "unused_columns",
]
CODES: tuple[Code, ...] = get_args(Code)
ABOUT_OTHER_SETTINGS = ("plateau", "not_exchangeable", "worse_than_baseline")
_OF_ANY_PART = ("no_noise", "repeated_trials", "mixed_settings", "outliers", "unusual_part")
SHARE_LIMIT = 0.01


@dataclass(frozen=True)
class Caveat:
    code: Code
    settings: int  # how many it touches
    worst: int | None  # index of its worst setting
    algorithms: tuple[str | None, ...]
    touches_focus: bool
    decisive: bool  # it bears on what is being released, so it belongs on page one
    text: str = ""  # worded by the templates when the report is written


def find_caveats(
    settings: Sequence[Setting],
    algorithms: Sequence[AlgorithmFindings],
    reading: Reading,
    focus: int,
    release: Sequence[int],
    unprotected: Sequence[str],
) -> tuple[Caveat, ...]:
    caveats = []
    if reading.near_miss_keys:
        caveats.append(Caveat("near_miss_keys", len(settings), None, (), True, decisive=True))
    if reading.unused_columns:
        caveats.append(Caveat("unused_columns", len(settings), None, (), True, decisive=False))
    mixed: tuple[Code, dict[int, float]] = (
        "mixed_settings",
        {one.setting: settings[one.setting].error for one in reading.mixtures},
    )
    for code, severity in (mixed, *_severities(settings, algorithms, unprotected)):
        if not severity:
            continue
        decisive = focus in severity and code not in ABOUT_OTHER_SETTINGS
        if code == "invented_groups":
            decisive = decisive and _invents_usable_counts(settings[focus])
        elif code in _OF_ANY_PART:
            decisive = any(index in severity for index in release)
        # A broken part of this release is quoted before a worse one of another.
        quoted = [index for index in release if index in severity and focus not in severity]
        caveats.append(
            Caveat(
                code=code,
                settings=len(severity),
                worst=max(quoted if decisive and quoted else severity, key=severity.__getitem__),
                algorithms=tuple(dict.fromkeys(settings[index].algorithm for index in severity)),
                touches_focus=focus in severity,
                decisive=decisive,
            )
        )
    return tuple(sorted(caveats, key=lambda caveat: _rank(caveat, settings)))


def drops_groups(setting: Setting) -> bool:
    return unplanned_drops(setting) > SHARE_LIMIT


def unplanned_drops(setting: Setting) -> float:
    return (setting.dropped_large_share if setting.threshold else setting.dropped_share) or 0


def _invents_usable_counts(setting: Setting) -> bool:
    """Unbiased noise lifts half of all empty groups above 0, which misleads nobody by itself."""
    if setting.guide is None or setting.has_unknown_keys:
        return True
    usable = (row for row in setting.guide if row.use != "unreliable" and row.high > 1)
    return any(row.empty_share > SHARE_LIMIT for row in usable)


def _severities(
    settings: Sequence[Setting], algorithms: Sequence[AlgorithmFindings], unprotected: Sequence[str]
) -> Iterator[tuple[Code, dict[int, float]]]:
    """For each code, how badly it affects each setting that it touches."""
    private = private_indices(settings)

    def where(
        touched: Callable[[Setting], bool], badness: Callable[[Setting], float | None]
    ) -> dict[int, float]:
        return {i: badness(settings[i]) or 0 for i in private if touched(settings[i])}

    def scaled_bias(setting: Setting) -> float | None:
        lean = lean_of(setting, len(private))
        if lean and setting.kind != "count":
            return abs(lean.relative_bias or 0)
        return abs(lean.bias) / setting.scale if lean else None

    def has_few_trials(setting: Setting) -> bool:
        return setting.trials < ENOUGH_TRIALS and not is_one_release(setting)

    yield "no_noise", where(lambda s: lacks_noise(s, unprotected), lambda s: -(s.budget or 0))
    yield "repeated_trials", where(repeats_trials, lambda s: s.trials)
    yield "outliers", where(lambda s: bool(s.outliers), lambda s: s.max_abs_error)
    dated = dated_series(settings)
    yield "unusual_part", {i: settings[i].relative_error or 0 for one in dated for i in one.unusual}
    yield "dropped_groups", where(drops_groups, unplanned_drops)
    yield "bias", where(lambda s: is_biased(s, len(private)), scaled_bias)
    yield (
        "invented_groups",
        where(lambda s: (s.invented_share or 0) > SHARE_LIMIT, lambda s: s.invented_share),
    )
    yield "uneven_trials", where(lambda s: s.uneven_trials, lambda s: s.error)
    yield "few_trials", where(has_few_trials, lambda s: -s.trials)

    tails = sorted((t for one in algorithms for t in one.plateaus), key=lambda t: t.last_error)
    yield "plateau", {index: tail.last_error for tail in tails for index in reversed(tail.settings)}
    broken: dict[int, float] = {}
    for one in (one for one in algorithms if one.exchangeability == "breaks"):
        for pair in reversed(one.exchange_test.breaking_pairs):
            broken |= dict.fromkeys((pair.larger, pair.smaller), abs(math.log(pair.ratio)))
        if not one.exchange_test.breaking_pairs:  # only the mean over its pairs broke it
            own = (index for index in private if settings[index].algorithm == one.algorithm)
            broken |= dict.fromkeys(own, abs(math.log(one.exchange_test.ratio or 1)))
    yield "not_exchangeable", broken
    losses = [loss for one in algorithms for loss in one.baseline_losses]
    losses.sort(key=lambda loss: loss.worst_ratio or math.inf)
    lost = {index: 0.0 for loss in losses for index in loss.settings}
    yield "worse_than_baseline", lost | {x.worst: x.worst_ratio or math.inf for x in losses}


def _rank(caveat: Caveat, settings: Sequence[Setting]) -> tuple[bool, int, float]:
    """Decisive first, then by kind; dropping, bias and invention by the share that they touch."""
    if caveat.worst is not None:
        worst = settings[caveat.worst]
        shares = {
            "dropped_groups": unplanned_drops(worst),
            "bias": worst.relative_bias_released or worst.relative_bias,
            "invented_groups": worst.invented_share,
        }
        if caveat.code in shares:
            share = abs(shares[caveat.code] or 0)
            return not caveat.decisive, CODES.index("dropped_groups"), -share
    return not caveat.decisive, CODES.index(caveat.code), 0
