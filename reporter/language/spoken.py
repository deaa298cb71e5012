"""The language that is being written. Each thread has its own."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from babel import Locale

from reporter.errors import InputError

Key = tuple[str | None, str]  # a context, and the English text in the singular


@dataclass(frozen=True)
class Language:
    tag: str
    locale: Locale
    translations: Mapping[Key, tuple[str, ...]] = field(default_factory=dict)
    plural_form: Callable[[int], int] = lambda count: int(count != 1)
    own_file: str | None = None  # the user's catalogue

    @property
    def is_english(self) -> bool:
        return self.locale.language == "en"

    def text(self, context: str | None, english: tuple[str, ...], count: int = 1) -> str:
        if forms := self.translations.get((context, english[0])):
            return forms[self.plural_form(count) if english[1:] else 0]
        if self.is_english:
            return english[0] if count == 1 else english[-1]
        entry = f'msgid "{english[0]}"' + (f' with msgctxt "{context}"' if context else "")
        if self.own_file:
            raise InputError(
                f"{self.own_file} has no translation of {entry}, which this brief needs. "
                "Add one, or remove its fuzzy mark."
            )
        raise InputError(
            f"The language {self.tag} has no translation of {entry}, which this brief needs. Put "
            f'one in a .po file with the header "Language: {self.tag}", and give --language that.'
        )


ENGLISH = Language("en", Locale("en", "GB"))
_SPOKEN = ContextVar("language", default=ENGLISH)


def spoken() -> Language:
    return _SPOKEN.get()


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    token = _SPOKEN.set(language)
    try:
        yield
    finally:
        _SPOKEN.reset(token)


def gettext(text: str) -> str:
    return spoken().text(None, (text,))


def pgettext(context: str, text: str) -> str:
    return spoken().text(context, (text,))


def ngettext(singular: str, plural: str, count: int) -> str:
    return spoken().text(None, (singular, plural), count)


def npgettext(context: str, singular: str, plural: str, count: int) -> str:
    return spoken().text(context, (singular, plural), count)
