"""Finds the setting that describes a published count, from what its row says of it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import get_args

from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.findings.series import Order, position
from reporter.errors import InputError
from reporter.ingest.vocabulary.roles import NUMBER_FIELDS, SETTING_FIELDS
from reporter.ingest.wording import argument, listed, quoted


class Matcher:
    """An index from the labels in a published row to the setting that the row belongs to."""

    def __init__(
        self, settings: Sequence[Setting], fields: Sequence[str], *, typed: bool, is_narrowed: bool
    ) -> None:
        """Index the settings of one measure of one table by the `fields` that rows carry.

        `typed` says that the file stored labels with a type, as 7 for 007, so they may match by
        value. `is_narrowed` says that `--focus` has left some settings out.
        """
        self._settings = settings
        self._fields = fields
        self._typed = typed
        self._is_narrowed = is_narrowed
        self._by_text = grouped(settings, self._texts_of)
        self._by_value = grouped(settings, lambda setting: self._values(self._texts_of(setting)))

    def find(self, row: Mapping[str, str]) -> Setting:
        """The setting of a row. It is an error if none fits, or several do."""
        texts = tuple(_standard_spelling(field, row[field]) for field in self._fields)
        found = self._by_text.get(texts) or self._by_value.get(self._values(texts))
        if not found:
            raise self._no_such_setting(texts)
        return only_setting(found)

    def _texts_of(self, setting: Setting) -> tuple[str, ...]:
        return tuple(_text(setting, field) for field in self._fields)

    def _values(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(self._value(text) for text in texts)

    def _value(self, text: str) -> str:
        """A label without what storing it may change: 7.0 is 7, and in a typed file so is 007."""
        text = re.sub(r"^(-?\d+)\.0+$", r"\1", text)
        if not self._typed:
            return text
        if text.lower() in ("true", "false"):
            return text.lower()
        return re.sub(r"^0+(?=\d+$)", "", text)

    def _no_such_setting(self, texts: Sequence[str]) -> InputError:
        """The error that names the row's fields, up to the first that leaves no setting."""
        fitting = self._settings
        conditions = []
        for field, text in zip(self._fields, texts, strict=True):
            known = _known_texts(fitting, field)
            value = self._value(text)
            fitting = [other for other in fitting if self._value(_text(other, field)) == value]
            conditions.append(f"{field} {quoted(text)}")
            if not fitting:
                break
        scope = " within --focus" if self._is_narrowed else ""
        return InputError(
            f"the report has no setting{scope} with {' and '.join(conditions)}. For {field} it has "
            f"{listed(map(quoted, known)) or 'no value'}. Build a report that covers it, or "
            "leave these rows out."
        )


def may_be_same(label: str, other: str) -> bool:
    """Whether two labels may be one value that was saved in two ways, such as 7 and 007."""
    if label.casefold() == other.casefold():
        return True
    for order in get_args(Order):
        place = position(label, order)
        if place is not None and place == position(other, order):
            return True
    return False


def only_setting(found: Sequence[Setting]) -> Setting:
    """The single setting that was found. If there are several, the error shows how to choose."""
    if len(found) == 1:
        return found[0]
    varying = []
    for field in dict.fromkeys(["table", "measure", *SETTING_FIELDS, *found[0].by]):
        if len({_text(setting, field) for setting in found}) > 1:
            varying.append(field)
    choices = [f"{field} ({listed(_known_texts(found, field), 6)})" for field in varying]
    flags = []
    for field in _fields_that_pick_first(found, varying) or varying:
        value = _known_texts(found, field)[0]
        flags.append("--focus " + argument(f"{field}={value}"))
    raise InputError(
        f"{len(found):,} settings of the report fit, which differ in {'; '.join(choices)}. "
        f"Choose one, as with {' '.join(flags)}."
    )


def _fields_that_pick_first(settings: Sequence[Setting], fields: Sequence[str]) -> list[str]:
    """As few of the fields as tell the first setting from the others."""
    needed = []
    fitting = settings
    for field in fields:
        wanted = _text(settings[0], field)
        if not wanted:
            continue
        alike = [setting for setting in fitting if _text(setting, field) == wanted]
        if len(alike) < len(fitting):
            needed.append(field)
        fitting = alike
    return needed


def _known_texts(settings: Sequence[Setting], field: str) -> list[str]:
    texts = dict.fromkeys(_text(setting, field) for setting in settings)
    return [text for text in texts if text]


def _text(setting: Setting, field: str) -> str:
    value = setting.value_of(field)
    if value is None:
        return ""
    return _standard_spelling(field, str(value))


def _standard_spelling(field: str, text: str) -> str:
    if text and field in NUMBER_FIELDS:
        return f"{float(text):.12g}"
    return text
