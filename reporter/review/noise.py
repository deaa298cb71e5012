"""The check that the review makes by itself wherever noise is declared."""

from collections.abc import Sequence

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.noise_faults import checked_noise
from reporter.analysis.noise.check import TOO_LITTLE_BELOW
from reporter.review.criteria import NOISE_RATIO, Criterion
from reporter.review.judgement import Judgement
from reporter.review.verdict import Ruling

NAME = "Enough noise"


def noise_rulings(
    settings: Sequence[Setting], unprotected: Sequence[str], *, only_failures: bool = False
) -> list[Ruling]:
    """The ruling on the declared noise, if any is settled. An unclear verdict has no say."""
    judgements = []
    for index, check in checked_noise(settings, unprotected).items():
        if check.is_too_exact:  # its ratio is no measure of its noise
            judgements.append(Judgement(index, None, "fail", "too_little_noise", None))
        elif check.verdict == "too_little":
            judgements.append(Judgement(index, None, "fail", "observed", check.ratio))
        elif check.verdict in ("matches", "too_much") and not only_failures:
            judgements.append(Judgement(index, None, "pass", "observed", check.ratio))
    if not judgements:
        return []
    rule = Criterion(name=NAME, metric=NOISE_RATIO, min=TOO_LITTLE_BELOW)
    return [Ruling(NAME, rule, tuple(judgements))]
