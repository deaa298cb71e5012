"""Which fields name a setting."""

from collections.abc import Collection, Sequence
from typing import Literal, get_args

from reporter.analysis.figures.identity import KEY_FIELDS, PART_FIELDS, SettingId

NamePart = Literal[
    "table",
    "measure",
    "algorithm",
    "dataset",
    "workload",
    "domain_size",
    "by",
    "scale",
    "budget",
    "delta",
]
NAME_PARTS: tuple[NamePart, ...] = get_args(NamePart)
Extent = Literal["only", "both", "all", "some"]


def varying_fields(settings: Sequence[SettingId]) -> set[str]:
    """The fields needed to tell these settings apart, with "budget" and "by" as one each."""
    varying = {field for field in KEY_FIELDS if len({_value(s, field) for s in settings}) > 1}
    if varying & {"epsilon", "rho"}:
        varying.add("budget")
    if any(setting.by != settings[0].by for setting in settings):
        varying.add("by")
    return varying


def _value(setting: SettingId, field: str) -> object:
    return getattr(setting, field) if field in PART_FIELDS else setting.value_of(field)


def name_parts(
    setting: SettingId, fields: Collection[str], without: Collection[str]
) -> list[NamePart]:
    """Those of `fields` that the setting has."""
    known = {
        "table": setting.table is not None or (fields != NAME_PARTS and "table" in fields),
        "by": setting.by,
        "budget": setting.budget or setting.no_privacy,
        "delta": setting.delta,
    }
    return [
        part
        for part in NAME_PARTS
        if part in fields and part not in without
        if (known[part] if part in known else getattr(setting, part) is not None)
    ]


def extent(count: int, total: int) -> Extent:
    if count < total:
        return "some"
    return "only" if total == 1 else "both" if total == 2 else "all"
