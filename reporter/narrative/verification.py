"""`reporter verify`: what differs, and the outcome."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.narrative.rows import Cut, cut
from reporter.record.verify import Difference, Verification
from reporter.tallies.reading import Source

Outcome = Literal["verified", "figures_verified", "figures_differ", "inputs_differ", "pdf_differs"]

Part = Literal["hashes", "figures", "wording", "attachments", "pages", "previous", "files"]

MOST_LISTED = 20


@dataclass(frozen=True)
class VerificationView:
    """How a stored report compares with one made again from its inputs."""

    outcome: Outcome
    missing_inputs: tuple[Source, ...]  # in the stored report, but not given now
    other_inputs: tuple[Source, ...]  # given now, but not in the stored report
    unhashed_inputs: tuple[Source, ...]  # whose bytes could not be compared
    missing_settings: tuple[Setting, ...]  # in the stored report only
    other_settings: tuple[Setting, ...]  # in the new report only
    differences: Cut[Difference]
    compared: tuple[Part, ...]  # the aspects of the report that were checked
    not_compared: tuple[Part, ...]


def verification_view(result: Verification, *, has_previous: bool) -> VerificationView:
    """Names the outcome of a verification, and cuts its lists to what is printed."""
    was_compared = _what_was_compared(result, has_previous=has_previous)
    return VerificationView(
        outcome=_outcome(result),
        missing_inputs=result.missing_inputs[:MOST_LISTED],
        other_inputs=result.other_inputs[:MOST_LISTED],
        unhashed_inputs=result.unhashed_inputs[:MOST_LISTED],
        missing_settings=result.missing_settings[:MOST_LISTED],
        other_settings=result.other_settings[:MOST_LISTED],
        differences=cut(result.differences, MOST_LISTED),
        compared=tuple(part for part, compared in was_compared.items() if compared),
        not_compared=tuple(part for part, compared in was_compared.items() if not compared),
    )


def _outcome(result: Verification) -> Outcome:
    if result.matches:
        return "figures_verified" if result.unhashed_inputs else "verified"
    if not result.figures_match:
        return "figures_differ"
    if not result.inputs_match:
        return "inputs_differ"
    return "pdf_differs"


def _what_was_compared(result: Verification, *, has_previous: bool) -> dict[Part, bool]:
    """For each aspect that the stored report has, whether it was compared."""
    was_compared: dict[Part, bool] = {
        "hashes": not result.unhashed_inputs,
        "figures": True,
        "wording": result.compares_wording,
    }
    if result.proofs:
        was_compared["attachments"] = True
        was_compared["pages"] = result.proofs.pages == "same" or bool(result.proofs.page)
    if has_previous:
        was_compared["previous"] = False
    was_compared["files"] = False
    return was_compared
