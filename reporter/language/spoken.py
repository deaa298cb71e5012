"""The language that is being written, which may differ from thread to thread."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from babel import Locale

MessageKey = tuple[str | None, str]  # a context, and the English text in the singular
PluralRule = Callable[[int], int]  # gives the place of the form that a count takes


@dataclass(frozen=True)
class Language:
    """A language that a report can be written in: its translations and its conventions."""

    tag: str  # as in "de" or "pt-BR"
    locale: Locale
    # The plural forms of each translated message; a single form if it has no plural.
    translations: Mapping[MessageKey, tuple[str, ...]] = field(default_factory=dict)
    plural_form: PluralRule = lambda count: int(count != 1)
    own_file: str | None = None  # the path of the user's catalogue, if there is one
    # The messages of a user's catalogue go by its own rule, which may not be that of ours.
    plural_rules: Mapping[MessageKey, PluralRule] = field(default_factory=dict)

    @property
    def is_english(self) -> bool:
        """Whether it is English, of any region."""
        return self.locale.language == "en"

    def text(self, context: str | None, english: tuple[str, ...], count: int = 1) -> str:
        """A message, given as its English singular and perhaps its plural, translated if it is."""
        forms = self.translations.get((context, english[0]))
        if forms:
            rule = self.plural_rules.get((context, english[0]), self.plural_form)
            return forms[rule(count)] if len(english) > 1 else forms[0]
        untranslated = _UNTRANSLATED.get()
        if not self.is_english and untranslated is not None and english[0] not in untranslated:
            untranslated.append(english[0])
        return english[0] if count == 1 else english[-1]


ENGLISH = Language("en", Locale("en", "GB"))
_SPOKEN = ContextVar("language", default=ENGLISH)
_UNTRANSLATED: ContextVar[list[str] | None] = ContextVar("untranslated", default=None)


def spoken() -> Language:
    """The language that is being written: English, except within `speaking`."""
    return _SPOKEN.get()


@contextmanager
def speaking(language: Language) -> Iterator[list[str]]:
    """Writes all sentences, numbers and dates in `language` until the block ends.

    It gives a list that fills with the messages which came out in English, for want of another.
    """
    untranslated: list[str] = []
    token = _SPOKEN.set(language)
    list_token = _UNTRANSLATED.set(untranslated)
    try:
        yield untranslated
    finally:
        _UNTRANSLATED.reset(list_token)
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
