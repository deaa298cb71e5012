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
    outcome: Outcome
    missing_inputs: tuple[Source, ...]
    other_inputs: tuple[Source, ...]
    unhashed_inputs: tuple[Source, ...]
    missing_settings: tuple[Setting, ...]
    other_settings: tuple[Setting, ...]
    differences: Cut[Difference]
    compared: tuple[Part, ...]
    not_compared: tuple[Part, ...]


def verification_view(result: Verification, *, has_previous: bool) -> VerificationView:
    outcome: Outcome = "pdf_differs" if result.inputs_match else "inputs_differ"
    if result.matches:
        outcome = "figures_verified" if result.unhashed_inputs else "verified"
    elif not result.figures_match:
        outcome = "figures_differ"
    proofs = result.proofs
    was_compared: dict[Part, bool] = {
        "hashes": not result.unhashed_inputs,
        "figures": True,
        "wording": result.compares_wording,
    }
    if proofs:
        was_compared |= {"attachments": True, "pages": proofs.pages == "same" or bool(proofs.page)}
    was_compared |= {"previous": False} if has_previous else {}
    was_compared["files"] = False
    return VerificationView(
        outcome,
        result.missing_inputs[:MOST_LISTED],
        result.other_inputs[:MOST_LISTED],
        result.unhashed_inputs[:MOST_LISTED],
        result.missing_settings[:MOST_LISTED],
        result.other_settings[:MOST_LISTED],
        cut(result.differences, MOST_LISTED),
        tuple(part for part, compared in was_compared.items() if compared),
        tuple(part for part, compared in was_compared.items() if not compared),
    )
