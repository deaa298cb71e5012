"""What the averages hide, each kind once, ranked by how much it changes the answer."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from reporter.analysis.algorithms import Algorithm
from reporter.analysis.exchangeability import ENOUGH_TRIALS
from reporter.analysis.setting import Setting, private_indices
from reporter.analysis.student import two_sided_p
from reporter.ingest.reading import Reading

# Most serious first. The first two put every figure in doubt; the next three say that the
# counts are wrong in a way that an average hides.
Code = Literal[
    "no_noise",
    "near_miss_keys",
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
ALWAYS_DECISIVE = ("no_noise", "near_miss_keys", "dropped_groups", "invented_groups")
SHARE_LIMIT = 0.01
BIAS_ALPHA = 0.01
ENOUGH_ANSWERS = 20


@dataclass(frozen=True)
class Caveat:
    code: Code
    settings: int  # how many it touches
    worst: int | None  # index of its worst setting
    algorithms: tuple[str | None, ...]
    touches_focus: bool
    decisive: bool  # changes the answer for the focus, so it belongs on page one
    text: str = ""  # worded by the templates when the report is written


def find_caveats(
    settings: Sequence[Setting], algorithms: Sequence[Algorithm], reading: Reading, focus: int
) -> tuple[Caveat, ...]:
    caveats = [
        Caveat(code, len(settings), None, (), True, code in ALWAYS_DECISIVE)
        for code in CODES
        if (code == "near_miss_keys" and reading.near_miss_keys)
        or (code == "unused_columns" and reading.unused_columns)
    ]
    for code, severity in _severities(settings, algorithms):
        if not severity:
            continue
        names = tuple(dict.fromkeys(settings[index].algorithm for index in severity))
        in_family = any(settings[index].family == settings[focus].family for index in severity)
        concerns_sweep = code in ("bias", "plateau", "not_exchangeable")
        caveats.append(
            Caveat(
                code=code,
                settings=len(severity),
                worst=max(severity, key=severity.__getitem__),
                algorithms=names,
                touches_focus=focus in severity,
                decisive=code in ALWAYS_DECISIVE
                or focus in severity
                or (concerns_sweep and in_family),
            )
        )
    return tuple(sorted(caveats, key=lambda caveat: _rank(caveat, settings)))


def is_biased(setting: Setting, among: int) -> bool:
    if not setting.bias or abs(setting.bias) < setting.mean_abs_error / 2:
        return False
    if setting.bias_standard_error is None:
        return setting.joined_to_truth and setting.answers >= ENOUGH_ANSWERS
    p = two_sided_p(setting.bias, setting.bias_standard_error, setting.trials - 1)
    return p < BIAS_ALPHA / among


def drops_groups(setting: Setting) -> bool:
    return (setting.dropped_share or 0) > SHARE_LIMIT


def _lacks_noise(setting: Setting) -> bool:
    exact = setting.answers >= ENOUGH_ANSWERS and setting.max_abs_error == 0
    return exact and setting.budget is not None and setting.budget <= 1


def _severities(
    settings: Sequence[Setting], algorithms: Sequence[Algorithm]
) -> Iterator[tuple[Code, dict[int, float]]]:
    """For each code, how badly it affects each setting that it touches."""
    private = private_indices(settings)

    def where(
        touched: Callable[[Setting], bool], badness: Callable[[Setting], float | None]
    ) -> dict[int, float]:
        return {i: badness(settings[i]) or 0 for i in private if touched(settings[i])}

    yield "no_noise", where(_lacks_noise, lambda s: -(s.budget or 0))
    yield "dropped_groups", where(drops_groups, lambda s: s.dropped_share)
    yield "bias", where(lambda s: is_biased(s, len(private)), lambda s: abs(s.bias or 0) / s.scale)
    yield (
        "invented_groups",
        where(lambda s: (s.invented_share or 0) > SHARE_LIMIT, lambda s: s.invented_share),
    )
    yield "uneven_trials", where(lambda s: s.uneven_trials, lambda s: s.mean_scaled_error)
    yield "few_trials", where(lambda s: s.trials < ENOUGH_TRIALS, lambda s: -s.trials)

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
            "dropped_groups": worst.dropped_share,
            "bias": worst.relative_bias,
            "invented_groups": worst.invented_share,
        }
        if caveat.code in shares:
            share = abs(shares[caveat.code] or 0)
            return not caveat.decisive, CODES.index("dropped_groups"), -share
    return not caveat.decisive, CODES.index(caveat.code), 0
