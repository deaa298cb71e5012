"""Maps all the files of a release and of its truth, so that they join on the same keys."""

from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.schema.column_map import MappedTable, map_each, representative
from reporter.ingest.schema.columns import labels_of
from reporter.ingest.schema.headers import refuse_doubtful_header, with_borrowed_names
from reporter.ingest.schema.pairing import map_pair
from reporter.ingest.schema.positions import is_matched_by_position, with_positions
from reporter.ingest.table import Table


def map_join(
    releases: list[Table], truths: list[Table], job: Job
) -> tuple[list[MappedTable], list[MappedTable]]:
    """Return the releases and the truths with their maps, all with the keys in one order."""
    options = job.options
    if all(is_matched_by_position(table, representative(truths), options) for table in releases):
        releases, truths = with_positions(releases, truths, job)
    releases, truths = _with_settled_headers(releases, truths)

    release, truth = representative(releases), representative(truths)
    mapped_releases = map_each(releases, lambda table: map_pair(table, truth, options)[0])
    mapped_truths = map_each(truths, lambda table: map_pair(release, table, options)[1])
    _refuse_different_keys(mapped_releases + mapped_truths)
    _, truth_map = mapped_truths[0]
    order = list(truth_map.keys)
    return _with_key_order(mapped_releases, order), _with_key_order(mapped_truths, order)


def _with_settled_headers(
    releases: list[Table], truths: list[Table]
) -> tuple[list[Table], list[Table]]:
    release, truth = representative(releases), representative(truths)
    for table in releases:
        refuse_doubtful_header(table, truth)
    for table in truths:
        refuse_doubtful_header(table, release)
    releases = [with_borrowed_names(table, truth) for table in releases]
    named_release = representative(releases)
    return releases, [with_borrowed_names(table, named_release) for table in truths]


def _refuse_different_keys(mapped: list[MappedTable]) -> None:
    first, first_map = mapped[0]
    for table, mapping in mapped:
        if mapping.keys.keys() != first_map.keys.keys():
            raise InputError(
                f"{first.origin} is joined on {labels_of(first_map.keys.values())} but "
                f"{table.origin} on {labels_of(mapping.keys.values())}. Give every file the same "
                "keys, or choose them with --key."
            )


def _with_key_order(mapped: list[MappedTable], order: list[str]) -> list[MappedTable]:
    ordered = []
    for table, mapping in mapped:
        keys = {name: mapping.keys[name] for name in order}
        ordered.append((table, replace(mapping, keys=keys)))
    return ordered
