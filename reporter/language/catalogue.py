"""Finds a language by its tag or its .po file, and checks the translations."""

import io
import re
from gettext import c2py
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.pofile import PoFileError, read_po

from reporter.compat.messages import RELEASED_CATALOGUES, with_old_and_new_messages
from reporter.errors import InputError
from reporter.language.spoken import ENGLISH, Language, MessageKey, PluralRule

CATALOGUES = Path(__file__).with_name("catalogues")
BLANK_CATALOGUE = CATALOGUES / "brief.pot"
_PLACEHOLDER = re.compile(r"%\(\w+\)s|%%?")
# Poedit leaves these blank, which older versions of Babel refuse.
_BLANK_DATE = re.compile(r"(?:POT-Creation|PO-Revision)-Date: *\\n")
_MODIFIED_LANGUAGE = re.compile(r"(Language: *)([a-z]{2,3})([_-][A-Z]{2})?@(\w+)")
_SCRIPTS = {"latin": "_Latn", "cyrillic": "_Cyrl"}
_COUNTS_TRIED = 200  # the counts below this reach every plural form of a language


def built_in() -> list[str]:
    """The tags of the languages that have a built-in catalogue."""
    return sorted(path.stem for path in CATALOGUES.glob("*.po"))


def load_language(name: str) -> Language:
    """The language that `name` gives, which is a tag or the path of a user's .po file.

    A user's catalogue adds to ours of the same language. A region only changes the formats.
    """
    if name == ENGLISH.tag:
        return ENGLISH
    users_catalogue = read_catalogue(Path(name)) if name.endswith(".po") else None
    locale = (
        _built_in_locale(name) if users_catalogue is None else _locale_of(users_catalogue, name)
    )
    translations: dict[MessageKey, tuple[str, ...]] = {}
    plural_form = ENGLISH.plural_form
    if locale.language in built_in():
        for folder in (RELEASED_CATALOGUES, CATALOGUES):
            catalogue = read_catalogue(folder / f"{locale.language}.po")
            plural_form = _plural_rule(catalogue, name)
            translations |= _translations(catalogue, name, plural_form)
    if users_catalogue is None:
        return Language(_tag_of(locale), locale, translations, plural_form)

    # Without the header, Babel would take a rule of its own, with more forms than ours have.
    if not translations or "Plural-Forms:" in Path(name).read_text("utf-8-sig"):
        users_rule = _plural_rule(users_catalogue, name)
    else:
        users_rule = plural_form
    users_translations = _translations(users_catalogue, name, users_rule)
    rules = dict.fromkeys(users_translations, users_rule)
    translations |= users_translations
    return Language(_tag_of(locale), locale, translations, plural_form, name, rules)


def read_catalogue(path: Path) -> Catalog:
    """Parses a .po file, or says why it cannot be read."""
    try:
        text = _BLANK_DATE.sub("", path.read_text("utf-8-sig"))
        return read_po(io.StringIO(_with_script_in_header(text)), abort_invalid=True)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path of the language.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from error
    except (PoFileError, ValueError, LookupError) as error:
        raise InputError(
            f"{path}: not a valid .po file: {error}. Compare it with {BLANK_CATALOGUE}."
        ) from error


def _with_script_in_header(text: str) -> str:
    """Spells "Language: sr_RS@latin" as sr_Latn_RS. Any other modifier changes no format."""

    def respelt(header: re.Match[str]) -> str:
        start, language, region, modifier = header.groups(default="")
        return f"{start}{language}{_SCRIPTS.get(modifier.lower(), '')}{region}"

    return _MODIFIED_LANGUAGE.sub(respelt, text, count=1)


def _tag_of(locale: Locale) -> str:
    """The language's tag as HTML, PDF and Word take it, as in "sr-Latn-RS"."""
    return "-".join(filter(None, (locale.language, locale.script, locale.territory)))


def _plural_rule(catalogue: Catalog, name: str) -> PluralRule:
    """The function that says which plural form of a translation a count takes."""
    try:
        return c2py(catalogue.plural_expr)
    except ValueError as error:
        raise InputError(f"{name}: {error}. Mend its Plural-Forms header.") from error


def _locale_of(catalogue: Catalog, name: str) -> Locale:
    if catalogue.locale is None:
        raise InputError(
            f'{name}: its header names no known language. Set it as in "Language: pt_BR\\n".'
        )
    return catalogue.locale


def _built_in_locale(tag: str) -> Locale:
    offered = [ENGLISH.tag, *built_in()]
    try:
        locale = Locale.parse(tag.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        locale = None
    if locale is None or locale.language not in offered:
        raise InputError(
            f"{tag!r} is not a built-in language. Choose from {', '.join(offered)}, or translate "
            f"a copy of {BLANK_CATALOGUE} and give --language that .po file."
        )
    return locale


def _translations(
    catalogue: Catalog, name: str, plural_form: PluralRule
) -> dict[MessageKey, tuple[str, ...]]:
    """The finished translations of a catalogue. A faulty one is refused."""
    plural_forms = 1 + max(plural_form(count) for count in range(_COUNTS_TRIED))
    translations = {}
    for message in catalogue:
        english = _texts(message.id)[0]
        forms = _texts(message.string or "")
        is_header = not message.id
        if is_header or message.fuzzy or not all(forms):
            continue
        fault = _fault(message, forms, plural_forms)
        if fault:
            raise InputError(f'{name}: the translation of "{english}" {fault}.')
        translations[message.context, english] = forms
    return with_old_and_new_messages(translations)


def _fault(message: Message, forms: tuple[str, ...], plural_forms: int) -> str | None:
    """What is wrong with the translated `forms` of a message, as the end of a sentence."""
    if message.pluralizable and len(forms) < plural_forms:
        return f"needs {plural_forms} plural forms. Add the others"
    english_placeholders = [_placeholders(text) for text in _texts(message.id)]
    # A form may spell out its number, as "just one test" does.
    needed = set.intersection(*english_placeholders)
    allowed = set.union(*english_placeholders)
    for form in forms:
        used = _placeholders(form)
        if "%" in used:
            return "has a lone %. Write a placeholder as %(name)s, and a percent sign as %%"
        if used - allowed:
            return f"has {min(used - allowed)}, which the English has not. Copy its placeholders"
        if needed - used:
            return f"lacks {min(needed - used)}. Put it in"
    return None


def _placeholders(text: str) -> set[str]:
    """Each `%(name)s` in the text, and `%` if it has a lone percent sign."""
    return set(_PLACEHOLDER.findall(text)) - {"%%"}


def _texts(given: str | tuple[str, ...] | list[str]) -> tuple[str, ...]:
    """The forms of a message, which Babel gives as a bare string if it has no plural."""
    return (given,) if isinstance(given, str) else tuple(given)
