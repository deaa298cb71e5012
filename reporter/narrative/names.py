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
    varying = set()
    for field in KEY_FIELDS:
        if len({_value(setting, field) for setting in settings}) > 1:
            varying.add(field)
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
    """Those of `fields` that the setting has, less those in `without`, in the order of a name."""
    wanted = [part for part in NAME_PARTS if part in fields and part not in without]
    # Where tables are being told apart, even one without a name is mentioned.
    names_any_table = fields != NAME_PARTS
    return [part for part in wanted if _has(setting, part) or (part == "table" and names_any_table)]


def _has(setting: SettingId, part: NamePart) -> bool:
    if part == "by":
        return bool(setting.by)
    if part == "budget":
        return bool(setting.budget or setting.no_privacy)
    if part == "delta":
        return bool(setting.delta)
    return getattr(setting, part) is not None


def extent(count: int, total: int) -> Extent:
    """How `count` of `total` things are spoken of: some, the only one, both or all."""
    if count < total:
        return "some"
    if total == 1:
        return "only"
    return "both" if total == 2 else "all"
