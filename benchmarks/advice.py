"""How far "what it would take" misses: leave one signal out of a sweep and predict it.

python -m benchmarks.advice RESULTS
"""

import math
import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import geometric_mean, median, quantiles

import reporter
from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.findings.advice import advise


def misses(settings: Sequence[Setting]) -> Iterator[float | None]:
    """For each inner signal: predicted ÷ real signal or its inverse; None if no answer.

    The target is the error measured at the hidden signal, and the focus is the signal below it.
    """
    for family in grouped(settings, lambda setting: setting.family).values():
        by_signal = grouped(sorted(family, key=lambda s: s.signal), lambda s: s.signal)
        signals = list(by_signal)
        for below, hidden in pairwise(signals[:-1]):
            target = geometric_mean(setting.mean_scaled_error for setting in by_signal[hidden])
            rest = [setting for setting in family if setting.signal != hidden]
            focus = by_signal[below][0]
            factor = advise(rest, rest.index(focus), target, exchangeable=True).by_scale.factor
            yield math.exp(abs(math.log(factor * below / hidden))) if factor else None


def main(path: str) -> None:
    results = list(misses(reporter.analyze(path).evaluation.settings))
    answered = [miss for miss in results if miss]
    print(f"{len(results)} signals left out, {len(answered)} answered")
    print(
        f"median miss {median(answered):.3f}×; 9 in 10 within {quantiles(answered, n=10)[-1]:.2f}×"
    )
    print(f"median, counting no answer as a miss: {median(m or math.inf for m in results):.3f}×")


if __name__ == "__main__":
    main(sys.argv[1])
