"""The JSON that DPBench's FileWriter writes: groups of records, one record per trial."""

from collections.abc import Iterator
from typing import Any

from reporter.errors import InputError
from reporter.ingest.sources.context import ReaderContext
from reporter.ingest.sources.staging import NumberedRow, stage
from reporter.ingest.table import Origin, Table

FORMAT = "DPBench JSON"
NAMES = ("algorithm", "dataset", "workload", "domain_size", "scale", "epsilon", "trial", "queries")
ERRORS = ("TypeI.L1", "TypeI.L2", "TypeI.Linf")


def dpbench_records(document: object) -> list[Any]:
    """Empty unless the document is DPBench's."""
    groups = document if isinstance(document, list) else [document]
    first = next((group for group in groups if group), None)
    first = first[0] if isinstance(first, list) else first
    if not (isinstance(first, dict) and "error_payload" in first):
        return []
    return [
        record for group in groups for record in (group if isinstance(group, list) else [group])
    ]


def read_dpbench(records: list[Any], context: ReaderContext) -> Table:
    return stage(context, FORMAT, NAMES + ERRORS, _rows(records, context.origin), "record")


def _rows(records: list[Any], origin: Origin) -> Iterator[NumberedRow]:
    for number, record in enumerate(records, start=1):
        try:
            run = _run(record["init_params"]["E"]["init_params"])
            errors = [record["error_payload"].get(name) for name in ERRORS]
        except (KeyError, TypeError, AttributeError) as error:
            lack = f"lacks {error}" if isinstance(error, KeyError) else "is not laid out as usual"
            raise InputError(
                f"{origin}, record {number} {lack}. Write the file again with DPBench's FileWriter."
            ) from None
        # A run's population error (TypeII) is a record of its own, and is not used.
        if errors[0] is not None or not any("TypeII" in name for name in record["error_payload"]):
            yield number, run + errors


def _run(experiment: Any) -> list[object]:
    data, workload = experiment["X"]["init_params"], experiment["W"]
    algorithm = experiment["A"]
    shape = data.get("reduce_to_dom_shape")
    kind = workload["class"].rsplit(".", 1)[-1]
    stated = workload.get("init_params", {})
    return [
        algorithm["init_params"].get("short_name") or algorithm["class"].rsplit(".", 1)[-1],
        data["nickname"],
        kind,
        "x".join(map(str, shape)) if isinstance(shape, list) else shape,
        data["sample_to_scale"],
        experiment["epsilon"],
        f"seeds {data.get('seed')} and {experiment['seed']}",
        stated.get("domain_shape_int") if kind == "Prefix1D" else stated.get("size"),
    ]
