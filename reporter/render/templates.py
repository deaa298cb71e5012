"""Finds and fills the Jinja templates. A file's ending decides how values are escaped in it."""

import math
import re
import traceback
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any, NoReturn

import jinja2
from jinja2.bccache import Bucket

from reporter.compat.levels import TEMPLATE_LEVELS
from reporter.compat.words import lacks_case
from reporter.errors import InputError
from reporter.language import grammar, numbers, spoken
from reporter.render.markdown import markdown_text
from reporter.render.page_one import type_size

_PACKAGE = Path(__file__).parent.parent
# Inside the package in a wheel, beside it in a checkout.
BUILT_IN = _PACKAGE / "templates"
if not BUILT_IN.is_dir():
    BUILT_IN = _PACKAGE.parent / "templates"

_FILTERS: tuple[Callable[..., object], ...] = (
    numbers.is_singular,
    numbers.number,
    numbers.amount,
    numbers.per_hundred,
    numbers.rounded_up,
    numbers.exact,
    numbers.whole,
    numbers.scaled,
    numbers.scaled_percent,
    numbers.signed,
    numbers.signed_amount,
    numbers.span,
    numbers.percent,
    numbers.times,
    numbers.about,
    grammar.counted,
    grammar.listed,
    grammar.label,
    grammar.long_date,
    grammar.printable,
    grammar.sentence_case,
)


class Templates:
    """The built-in templates and a user's replacements for them, ready to be filled.

    `context` holds the variables that every template sees, and `overrides` is the user's folder.
    """

    def __init__(self, context: Mapping[str, Any], overrides: Path | None = None) -> None:
        self._overrides = overrides
        self.words: Any = _Words(self._macro)
        self._context = {**context, "words": self.words}
        self._modules: dict[str, Any] = {}

    def fill(self, name: str, **more: Any) -> str:
        """The text of the template `name`, which sees `more` besides the usual variables."""
        with self._faults_named():
            return self._template(name).render(self._context | more)

    def say(self, group: str, macro: str, *arguments: Any) -> str:
        """The phrase that a macro of `words/GROUP.txt` gives."""
        with self._faults_named():
            words = getattr(self.words, group)
            return str(getattr(words, macro)(*arguments))

    def _template(self, name: str) -> jinja2.Template:
        suffix = Path(name).suffix
        if self._overrides:
            # Users' templates may be edited between two calls in one process; ours are not.
            return _environment(suffix, self._overrides).get_template(name)
        return _built_in_environment(suffix).get_template(name)

    def _macro(self, group: str, name: str, arguments: tuple[Any, ...]) -> Any:
        """The macro to call: the built-in one where a user's file lacks it, or lacks the case."""
        path = f"words/{group}.txt"
        users_file = self._replacement_for(path)
        if users_file is not None:
            is_outdated = lacks_case(users_file, arguments) or not hasattr(self._module(path), name)
            if is_outdated:
                path = f"built-in/{path}"
        return getattr(self._module(path), name)

    def _replacement_for(self, path: str) -> Path | None:
        """The user's file that replaces the built-in template at `path`, if there is one."""
        if self._overrides and (self._overrides / path).is_file() and (BUILT_IN / path).is_file():
            return self._overrides / path
        return None

    def _module(self, path: str) -> Any:
        """A template as an object whose attributes are its macros."""
        if path not in self._modules:
            self._modules[path] = self._template(path).make_module(self._context)
        return self._modules[path]

    @contextmanager
    def _faults_named(self) -> Iterator[None]:
        """Reports a fault in a user's template as bad input. One in ours stays a bug."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            frame = self._last_users_frame(error)
            if frame is None:
                raise
            raise InputError(
                f"{frame.filename}, line {frame.lineno}: {str(error).rstrip('.')}. "
                "Mend the template, or remove it to use the built-in one."
            ) from error

    def _last_users_frame(self, error: Exception) -> traceback.FrameSummary | None:
        """The last line of a user's template that ran before `error` was raised."""
        if self._overrides is None:
            return None
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if Path(frame.filename).is_relative_to(self._overrides):
                return frame
        return None


class NoWordsError(Exception):
    """A template was given a case that it has no sentence for."""


def no_words(value: object) -> NoReturn:
    """Stops the build. A template calls this when none of its cases matches `value`."""
    raise NoWordsError(f"the template has no sentence for the case {value!r}")


@dataclass(frozen=True)
class _Words:
    """The variable `words` of templates: `words.group.macro(...)` gives plain text.

    The calling template then escapes that text. A macro imported into HTML in the usual way
    would be trusted as markup, labels and all.
    """

    _find_macro: Callable[[str, str, tuple[Any, ...]], Any]
    _group: str | None = None  # None in `words` itself, set in `words.group`

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        group = self._group
        if group is None:
            return _Words(self._find_macro, name)

        def say(*arguments: Any, **named: Any) -> str:
            macro = self._find_macro(group, name, arguments)
            text = macro(*arguments, **named)
            return re.sub(r"[ \n]+", " ", text).strip()

        return say


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """A cache of compiled templates beside Python's bytecode, since compiling takes a second."""

    def __init__(self) -> None:
        # Jinja notices a changed template, but not a change in this file's settings.
        settings = zlib.crc32(Path(__file__).read_bytes() + jinja2.__version__.encode())
        folder = Path(cache_from_source(__file__)).parent
        super().__init__(str(folder), f"%s.{settings}.jinja")

    def dump_bytecode(self, bucket: Bucket) -> None:
        """Stores a compiled template, if the folder can be written."""
        with suppress(OSError):  # an installation may be read-only
            super().dump_bytecode(bucket)


def overridden_in(folder: Path) -> tuple[str, ...]:
    """The templates in `folder`, which must replace a built-in one or be used by one that does."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder. Give --templates a folder of templates.")
    built_in_names = jinja2.FileSystemLoader(BUILT_IN).list_templates()
    file_names = jinja2.FileSystemLoader(folder).list_templates()
    names = [name for name in file_names if _is_template(name)]
    try:
        texts = [(folder / name).read_text("utf-8") for name in names]
    except UnicodeDecodeError as error:
        raise InputError(f"{folder}: it holds a file that is not UTF-8 text. Remove it.") from error
    for name in names:
        is_used = any(name in text for text in texts)
        if name not in built_in_names and not is_used:
            nearest = get_close_matches(name, built_in_names, n=1, cutoff=0)[0]
            raise InputError(f"{folder / name}: no template has this name. Is it {nearest}?")
    return tuple(names)


def _is_template(name: str) -> bool:
    """Whether a file in a user's folder is neither hidden nor a catalogue of translations."""
    is_hidden = any(part.startswith(".") for part in Path(name).parts)
    return not is_hidden and not name.endswith((".po", ".mo"))


@cache
def _built_in_environment(suffix: str) -> jinja2.Environment:
    return _environment(suffix, None)


def _environment(suffix: str, overrides: Path | None) -> jinja2.Environment:
    """Jinja, set up for templates whose names end in `suffix`."""
    built_in = jinja2.FileSystemLoader(BUILT_IN)
    loaders = [
        jinja2.FileSystemLoader(overrides or []),
        built_in,
        jinja2.PrefixLoader({"built-in": built_in}),  # reaches a template that a user's replaces
    ]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=suffix == ".html",
        finalize=markdown_text if suffix == ".md" else None,
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.i18n", "jinja2.ext.do"],  # users' templates may use `do`
        # Where a line break is only the space between two words, it must survive a tag.
        trim_blocks=suffix not in (".txt", ".html"),
        lstrip_blocks=True,
        keep_trailing_newline=True,
        bytecode_cache=None if overrides else _CompiledTemplates(),
    )
    environment.policies["ext.i18n.trimmed"] = True
    environment.install_gettext_callables(  # type: ignore[attr-defined]
        spoken.gettext, spoken.ngettext, True, spoken.pgettext, spoken.npgettext
    )
    environment.filters |= {"type_size": type_size, "worded": _worded, "css_percent": _css_percent}
    environment.filters |= {function.__name__: _when_filled(function) for function in _FILTERS}
    environment.globals |= {
        "levels": TEMPLATE_LEVELS,
        "no_words": no_words,
        "digits_apart": numbers.digits_apart,
        "digits_to_tell": numbers.digits_to_tell,
    }
    return environment


def _when_filled(function: Callable[..., object]) -> Callable[..., Any]:
    """Makes a filter run when the template is filled, and never while it is compiled.

    Jinja would work out `1000|exact` while compiling, and keep it for every language.
    """

    @jinja2.pass_context
    def run_filter(_context: object, /, *values: Any, **named: Any) -> object:
        return function(*values, **named)

    return run_filter


def _css_percent(share: float) -> str:
    """A share as a CSS width, rounded down so that the parts of a bar never overflow it."""
    return f"{math.floor(share * 10_000) / 100}%"


def _worded(value: object, macro: Callable[..., str], *arguments: object) -> str:
    """Calls a macro as a filter, so that `map` can put each item of a list into words."""
    return macro(value, *arguments)
