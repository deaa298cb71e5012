"""Finds a language by its tag or its .po file, and checks the translations."""

import io
import re
from gettext import c2py
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.pofile import PoFileError, read_po

from reporter.errors import InputError
from reporter.language.spoken import ENGLISH, Key, Language

CATALOGUES = Path(__file__).with_name("catalogues")
BLANK_CATALOGUE = CATALOGUES / "brief.pot"
_PLACEHOLDER = re.compile(r"%\(\w+\)s|%%?")


def built_in() -> list[str]:
    return sorted(path.stem for path in CATALOGUES.glob("*.po"))


def load_language(name: str) -> Language:
    """A user's catalogue adds to ours of the same language; a region only changes the formats."""
    if name == ENGLISH.tag:
        return ENGLISH
    own = read_catalogue(Path(name)) if name.endswith(".po") else None
    locale = _locale_of(own, name) if own is not None else _built_in_locale(name)
    catalogues = [] if own is None else [own]
    if locale.language in built_in():
        catalogues.insert(0, read_catalogue(CATALOGUES / f"{locale.language}.po"))
    try:
        plural_form = c2py(catalogues[0].plural_expr) if catalogues else ENGLISH.plural_form
    except ValueError as error:
        raise InputError(f"{name}: {error}. Mend its Plural-Forms header.") from error
    translations: dict[Key, tuple[str, ...]] = {}
    for catalogue in catalogues:
        forms = 1 + max(map(plural_form, range(200)))
        translations |= _translations(catalogue, name, forms)
    tag = str(locale).replace("_", "-")
    return Language(tag, locale, translations, plural_form, None if own is None else name)


def read_catalogue(path: Path) -> Catalog:
    try:
        return read_po(io.StringIO(path.read_text("utf-8-sig")), abort_invalid=True)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path of the language.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from error
    except (PoFileError, ValueError, LookupError) as error:
        raise InputError(
            f"{path}: not a valid .po file: {error}. Compare it with {BLANK_CATALOGUE}."
        ) from error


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


def _translations(catalogue: Catalog, name: str, plural_forms: int) -> dict[Key, tuple[str, ...]]:
    found = {}
    for message in catalogue:
        english, forms = _texts(message.id), _texts(message.string or "")
        if message.id and all(forms) and not message.fuzzy:
            if fault := _fault(message, forms, plural_forms):
                raise InputError(f'{name}: the translation of "{english[0]}" {fault}.')
            found[message.context, english[0]] = forms
    return found


def _fault(message: Message, forms: tuple[str, ...], plural_forms: int) -> str | None:
    if message.pluralizable and len(forms) < plural_forms:
        return f"needs {plural_forms} plural forms. Add the others"
    each = [set(_PLACEHOLDER.findall(text)) - {"%%"} for text in _texts(message.id)]
    # A form may spell out its number, as "just one test" does.
    needed, allowed = set.intersection(*each), set.union(*each)
    for form in forms:
        used = set(_PLACEHOLDER.findall(form)) - {"%%"}
        if "%" in used:
            return "has a lone %. Write a placeholder as %(name)s, and a percent sign as %%"
        if used - allowed:
            return f"has {min(used - allowed)}, which the English has not. Copy its placeholders"
        if needed - used:
            return f"lacks {min(needed - used)}. Put it in"
    return None


def _texts(given: str | tuple[str, ...] | list[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
