"""The language that is being written, which may differ from thread to thread."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from babel import Locale

from reporter.errors import InputError

MessageKey = tuple[str | None, str]  # a context, and the English text in the singular


@dataclass(frozen=True)
class Language:
    """A language that a report can be written in: its translations and its conventions."""

    tag: str  # as in "de" or "pt-BR"
    locale: Locale
    # The plural forms of each translated message; a single form if it has no plural.
    translations: Mapping[MessageKey, tuple[str, ...]] = field(default_factory=dict)
    plural_form: Callable[[int], int] = lambda count: int(count != 1)  # the form that a count takes
    own_file: str | None = None  # the path of the user's catalogue, if there is one

    @property
    def is_english(self) -> bool:
        """Whether it is English, of any region."""
        return self.locale.language == "en"

    def text(self, context: str | None, english: tuple[str, ...], count: int = 1) -> str:
        """The translation of a message, given as its English singular and perhaps its plural."""
        forms = self.translations.get((context, english[0]))
        if forms:
            has_plural = len(english) > 1
            return forms[self.plural_form(count)] if has_plural else forms[0]
        if self.is_english:
            return english[0] if count == 1 else english[-1]
        raise self._no_translation(context, english[0])

    def _no_translation(self, context: str | None, english: str) -> InputError:
        entry = f'msgid "{english}"'
        if context:
            entry += f' with msgctxt "{context}"'
        if self.own_file:
            return InputError(
                f"{self.own_file} has no translation of {entry}, which this brief needs. "
                "Add one, or remove its fuzzy mark."
            )
        return InputError(
            f"The language {self.tag} has no translation of {entry}, which this brief needs. Put "
            f'one in a .po file with the header "Language: {self.tag}", and give --language that.'
        )


ENGLISH = Language("en", Locale("en", "GB"))
_SPOKEN = ContextVar("language", default=ENGLISH)


def spoken() -> Language:
    """The language that is being written: English, except within `speaking`."""
    return _SPOKEN.get()


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    """Writes all sentences, numbers and dates in `language` until the block ends."""
    token = _SPOKEN.set(language)
    try:
        yield
    finally:
        _SPOKEN.reset(token)


def gettext(text: str) -> str:
    """A message in the spoken language."""
    return spoken().text(None, (text,))


def pgettext(context: str, text: str) -> str:
    """A message in the spoken language. `context` tells it from others with the same English."""
    return spoken().text(context, (text,))


def ngettext(singular: str, plural: str, count: int) -> str:
    """A message in the spoken language, in the form that `count` takes."""
    return spoken().text(None, (singular, plural), count)


def npgettext(context: str, singular: str, plural: str, count: int) -> str:
    """`ngettext` for a message that has a context."""
    return spoken().text(context, (singular, plural), count)
