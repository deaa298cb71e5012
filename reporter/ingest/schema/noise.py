"""The role `noise`: what was added to a true answer, in place of the noisy answer itself.

Only --column gives this role. By its name alone, such a column may as well hold the noise's scale.
"""

from reporter.errors import InputError
from reporter.ingest.options import InputOptions, other_measures, stated_roles
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.table import Table
from reporter.ingest.vocabulary.roles import NOISE, header_key
from reporter.ingest.wording import argument, quoted


def stated_columns(options: InputOptions) -> dict[str, str]:
    """Return the column names of --column by role, the noise included."""
    noise, others = {}, {}
    for typed, name in options.column.items():
        if header_key(typed) == NOISE:
            noise[NOISE] = name
        else:
            others[typed] = name
    return stated_roles(options.model_copy(update={"column": others})) | noise


def check_noise_options(table: Table, options: InputOptions, *, is_joined: bool) -> None:
    """Refuse noise together with a separate truth, or with measures other than the count."""
    if NOISE not in stated_columns(options):
        return
    if is_joined:
        raise InputError(
            f"{table.origin}: noise is read only beside its true answer. Put both in one table, "
            "and leave out --truth."
        )
    if other_measures(options):
        raise InputError(
            f"{table.origin}: noise is read only for counts. Leave out --measure, or save the "
            "noisy values in place of the noise."
        )


def check_noise(table: Table, mapping: ColumnMap) -> None:
    """Refuse noise that has no true answer beside it, or that is not the only noisy value."""
    if "true_answer" not in mapping.roles:
        raise InputError(
            f"{table.origin} has noise, and no true answer to add it to. Name that with "
            "--column true_answer=NAME."
        )
    if noisy := mapping.roles.get("noisy_answer") or next(iter(mapping.wide), None):
        raise InputError(
            f"{table.origin} has noisy answers in {quoted(noisy.label)} already. Leave out "
            f"--column {NOISE}, or give --ignore {argument(noisy.label)}."
        )
