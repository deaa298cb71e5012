"""Leaves a table's margins, such as age = Total, out of the totals and shares made from it."""

from collections.abc import Mapping
from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.reduce.rows import cells
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.reduce.sums.margins import is_margin_sql, margins_among
from reporter.ingest.vocabulary.roles import header_key, name_as_key
from reporter.ingest.wording import listed, quoted
from reporter.tallies.reading import MARGINS_LEFT_OUT, Inference
from reporter.tallies.request import Share, Total


def margins_to_leave_out(truth: NormalizedScan) -> tuple[dict[str, str], tuple[Inference, ...]]:
    """The label of the margins in each key that has some, and a note if there are any."""
    if truth.job.asked.as_before_0_3:
        return {}, ()
    labels = margins_among(truth, list(truth.keys))
    if not labels:
        return {}, ()
    columns = listed(truth.key_names[key] for key in labels)
    note = Inference(
        MARGINS_LEFT_OUT, f"the totals in {columns} (not added up)", "their true counts"
    )
    return labels, (note,)


def without_margins(
    job: Job, source: AnswerRelation, derivation: Total | Share, labels: Mapping[str, str]
) -> AnswerRelation:
    """The source without the margins of the keys that are added up, and with all others."""
    staying = {name_as_key(name) for name in derivation.keys}
    tests = {}  # by key: whether a row is a margin in it
    added_up = []
    for key, name in source.keys.items():
        if key not in labels:
            continue
        tests[key] = f"coalesce({is_margin_sql(job.engine, cells.as_text(key))}, FALSE)"
        if name_as_key(name) not in staying:
            _refuse_margin_as_part(derivation, name, labels[key])
            added_up.append(key)
    if not added_up:
        return source

    inner_cells = f"SELECT 1 FROM ({source.sql}) WHERE NOT ({' OR '.join(tests.values())})"
    if not job.engine.rows(f"{inner_cells} LIMIT 1"):
        names = listed(quoted(source.keys[key]) for key in tests)
        raise InputError(
            f"{quoted(derivation.name)} cannot be worked out: every row is a total over one of "
            f"{names}. Give each breakdown a file and a [[tables]] entry, and name one as table."
        )
    is_margin = " OR ".join(tests[key] for key in added_up)
    return replace(source, sql=f"SELECT * FROM ({source.sql}) WHERE NOT ({is_margin})")


def _refuse_margin_as_part(derivation: Total | Share, key_name: str, label: str) -> None:
    if not isinstance(derivation, Share) or isinstance(derivation.of, str):
        return
    for name, value in derivation.of.items():
        if header_key(name) == header_key(key_name) and value in (label, (label,)):
            raise InputError(
                f"shares {quoted(derivation.name)}, of: the rows with {quoted(label)} add up the "
                f"others, and are left out. Remove {quoted(name)} there, to take all its values."
            )
