"""Finds the setting that describes a published count, from what its row says of it."""

import re
from collections.abc import Iterable, Mapping, Sequence

from reporter.analysis.figures.setting import Setting, grouped
from reporter.errors import InputError
from reporter.ingest.vocabulary.roles import NUMBER_FIELDS, SETTING_FIELDS
from reporter.ingest.wording import argument, listed, quoted


class Matcher:
    """`settings` are those of one measure of one table."""

    def __init__(
        self, settings: Sequence[Setting], fields: Sequence[str], *, typed: bool, is_narrowed: bool
    ) -> None:
        """Where a file stored labels with a type, as 7 for 007, they may match by value."""
        self._settings, self._fields, self._typed = settings, fields, typed
        self._among = " within --focus" if is_narrowed else ""
        self._exact = grouped(settings, lambda s: tuple(_text(s, name) for name in fields))
        self._loose = grouped(settings, lambda s: self._by_value(_text(s, n) for n in fields))

    def find(self, row: Mapping[str, str]) -> Setting:
        texts = tuple(_spelt(name, row[name]) for name in self._fields)
        found = self._exact.get(texts) or self._loose.get(self._by_value(texts))
        if not found:
            raise self._unknown(texts)
        return only_setting(found)

    def _by_value(self, texts: Iterable[str]) -> tuple[str, ...]:
        plain = (re.sub(r"^(-?\d+)\.0+$", r"\1", text) for text in texts)
        if not self._typed:
            return tuple(plain)
        return tuple(
            text.lower() if text.lower() in ("true", "false") else re.sub(r"^0+(?=\d+$)", "", text)
            for text in plain
        )

    def _unknown(self, texts: Sequence[str]) -> InputError:
        left, said = self._settings, []
        for name, text in zip(self._fields, texts, strict=True):
            known = list(dict.fromkeys(filter(None, (_text(one, name) for one in left))))
            left = [s for s in left if self._by_value([_text(s, name)]) == self._by_value([text])]
            said.append(f"{name} {quoted(text)}")
            if not left:
                break
        return InputError(
            f"the report has no setting{self._among} with {' and '.join(said)}. For {name} it has "
            f"{listed(map(quoted, known)) or 'no value'}. Build a report that covers it, or "
            "leave these rows out."
        )


def only_setting(found: Sequence[Setting]) -> Setting:
    first = found[0]
    if len(found) == 1:
        return first
    names = dict.fromkeys(["table", "measure", *SETTING_FIELDS, *first.by])
    values = {n: list(dict.fromkeys(filter(None, (_text(s, n) for s in found)))) for n in names}
    varying = [name for name in names if len({_text(one, name) for one in found}) > 1]
    # The example chooses the first, by as few of the fields that it has as will do.
    example, left = [], list(found)
    for name in (name for name in varying if _text(first, name)):
        alike = [one for one in left if _text(one, name) == _text(first, name)]
        example += [name] if len(alike) < len(left) else []
        left = alike
    choices = "; ".join(f"{name} ({listed(values[name], 6)})" for name in varying)
    flags = " ".join(
        f"--focus {argument(f'{name}={values[name][0]}')}" for name in example or varying
    )
    raise InputError(
        f"{len(found):,} settings of the report fit, which differ in {choices}. "
        f"Choose one, as with {flags}."
    )


def _text(setting: Setting, field: str) -> str:
    value = setting.value_of(field)
    return "" if value is None else _spelt(field, str(value))


def _spelt(field: str, text: str) -> str:
    return f"{float(text):.12g}" if text and field in NUMBER_FIELDS else text
