"""The mark of a stored number that may be negative. A report that has any other one is refused."""

from typing import Annotated

SIGNED = "may be negative"

Signed = Annotated[float, SIGNED]
OptionalSigned = Annotated[float | None, SIGNED]
