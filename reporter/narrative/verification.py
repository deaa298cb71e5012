"""`reporter verify`: what differs, and the outcome."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.setting import Setting
from reporter.ingest.reading import Source
from reporter.narrative.rows import Cut, cut
from reporter.record.verify import Difference, Verification

Outcome = Literal["verified", "figures_verified", "figures_differ", "inputs_differ"]

MOST_LISTED = 20


@dataclass(frozen=True)
class VerificationView:
    outcome: Outcome
    missing_inputs: tuple[Source, ...]
    other_inputs: tuple[Source, ...]
    unhashed_inputs: tuple[Source, ...]
    missing_settings: tuple[Setting, ...]
    other_settings: tuple[Setting, ...]
    differences: Cut[Difference]


def verification_view(result: Verification) -> VerificationView:
    outcome: Outcome = "inputs_differ"
    if result.matches:
        outcome = "figures_verified" if result.unhashed_inputs else "verified"
    elif result.differences or result.missing_settings or result.other_settings:
        outcome = "figures_differ"
    return VerificationView(
        outcome,
        result.missing_inputs[:MOST_LISTED],
        result.other_inputs[:MOST_LISTED],
        result.unhashed_inputs[:MOST_LISTED],
        result.missing_settings[:MOST_LISTED],
        result.other_settings[:MOST_LISTED],
        cut(result.differences, MOST_LISTED),
    )
