"""Reads the JSON that DPBench's FileWriter writes: groups of records, one record per trial."""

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
    """List the records of a JSON document if it is DPBench's, and otherwise none."""
    groups = _as_list(document)
    first_group = next(filter(None, groups), None)
    first_record = _as_list(first_group)[0]
    if not (isinstance(first_record, dict) and "error_payload" in first_record):
        return []
    records = []
    for group in groups:
        records += _as_list(group)
    return records


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def read_dpbench(records: list[Any], context: ReaderContext) -> Table:
    """Open DPBench's records as a table of errors, one row per trial."""
    return stage(context, FORMAT, NAMES + ERRORS, _rows(records, context.origin), "record")


def _rows(records: list[Any], origin: Origin) -> Iterator[NumberedRow]:
    for number, record in enumerate(records, start=1):
        try:
            settings = _settings_of(record["init_params"]["E"]["init_params"])
            errors = [record["error_payload"].get(name) for name in ERRORS]
        except (KeyError, TypeError, AttributeError) as error:
            lack = f"lacks {error}" if isinstance(error, KeyError) else "is not laid out as usual"
            raise InputError(
                f"{origin}, record {number} {lack}. Write the file again with DPBench's FileWriter."
            ) from None
        # A run's population error (TypeII) is a record of its own, and is not used.
        has_population_error = any("TypeII" in name for name in record["error_payload"])
        if errors[0] is not None or not has_population_error:
            yield number, settings + errors


def _settings_of(experiment: Any) -> list[object]:
    """List an experiment's values for the columns in NAMES."""
    data, workload = experiment["X"]["init_params"], experiment["W"]
    algorithm = experiment["A"]
    domain_size = data.get("reduce_to_dom_shape")
    if isinstance(domain_size, list):
        domain_size = "x".join(map(str, domain_size))
    workload_name = _class_name(workload)
    queries_field = "domain_shape_int" if workload_name == "Prefix1D" else "size"
    return [
        algorithm["init_params"].get("short_name") or _class_name(algorithm),
        data["nickname"],
        workload_name,
        domain_size,
        data["sample_to_scale"],
        experiment["epsilon"],
        f"seeds {data.get('seed')} and {experiment['seed']}",
        workload.get("init_params", {}).get(queries_field),
    ]


def _class_name(component: Any) -> Any:
    return component["class"].rsplit(".", 1)[-1]
