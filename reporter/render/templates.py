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
from typing import Any

import jinja2
from jinja2.bccache import Bucket

from reporter.compat.levels import TEMPLATE_LEVELS
from reporter.errors import InputError
from reporter.language import grammar, numbers, spoken
from reporter.render.markdown import markdown_text
from reporter.render.page_one import type_size

_PACKAGE = Path(__file__).parent.parent
# Inside the package in a wheel, beside it in a checkout.
BUILT_IN = next(p for p in (_PACKAGE / "templates", _PACKAGE.parent / "templates") if p.is_dir())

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
# A copy of release 0.1's words has no sentence for these, so the built-in one is used.
_LATER_CASES = {
    "warnings": ("repeated_trials", "outliers", "mixed_settings", "unusual_part"),
    "review": ("no_noise", "repeated_trials", "not_dependable", "no_groups", "not_counted"),
}


class Templates:
    def __init__(self, context: Mapping[str, Any], overrides: Path | None = None) -> None:
        self._overrides = overrides
        self.words: Any = _Words(self._macro)
        self._context = {**context, "words": self.words}
        self._modules: dict[str, Any] = {}

    def fill(self, name: str, **more: Any) -> str:
        with self._faults_named():
            return self._template(name).render(self._context | more)

    def say(self, group: str, macro: str, *arguments: Any) -> str:
        """One phrase from `words/`."""
        with self._faults_named():
            return str(getattr(getattr(self.words, group), macro)(*arguments))

    def _template(self, name: str) -> jinja2.Template:
        make = _environment if self._overrides else _built_in_environment
        return make(Path(name).suffix, self._overrides).get_template(name)

    def _macro(self, group: str, name: str, arguments: tuple[Any, ...]) -> Any:
        """A user's file of words need not have every macro, nor know every case."""
        path = f"words/{group}.txt"
        own = self._overrides / path if self._overrides else None
        if own and own.is_file() and (BUILT_IN / path).is_file():
            case = _case_of(arguments[0]) if arguments else ""
            is_unknown = case in _LATER_CASES.get(group, ()) and case not in own.read_text("utf-8")
            if is_unknown or not hasattr(self._module(path), name):
                path = f"built-in/{path}"
        return getattr(self._module(path), name)

    def _module(self, path: str) -> Any:
        if path not in self._modules:
            self._modules[path] = self._template(path).make_module(self._context)
        return self._modules[path]

    @contextmanager
    def _faults_named(self) -> Iterator[None]:
        """A fault in a user's template is bad input; one in ours is a bug."""
        try:
            yield
        except Exception as error:
            folder = self._overrides
            frames = traceback.extract_tb(error.__traceback__)
            own = [f for f in frames if folder and Path(f.filename).is_relative_to(folder)]
            if not own or isinstance(error, InputError):
                raise
            raise InputError(
                f"{own[-1].filename}, line {own[-1].lineno}: {str(error).rstrip('.')}. "
                "Mend the template, or remove it to use the built-in one."
            ) from error


def _case_of(subject: Any) -> Any:
    """A warning's code, or the grounds of a criterion's verdict."""
    return getattr(subject, "code", None) or getattr(getattr(subject, "worst", None), "grounds", "")


@dataclass(frozen=True)
class _Words:
    """`words.group.macro(...)` as plain text, which the calling template then escapes.

    A macro imported into HTML in the usual way would be trusted as markup, labels and all.
    """

    _find: Callable[[str, str, tuple[Any, ...]], Any]
    _group: str | None = None

    def __getattr__(self, name: str) -> Any:
        group = self._group
        if name.startswith("_"):
            raise AttributeError(name)
        if group is None:
            return _Words(self._find, name)

        def say(*arguments: Any, **named: Any) -> str:
            text = self._find(group, name, arguments)(*arguments, **named)
            return re.sub(r"[ \n]+", " ", text).strip()

        return say


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Compiling takes a second, so the result is kept where Python keeps its own bytecode."""

    def __init__(self) -> None:
        # Jinja notices a changed template, but not a change in this file's settings.
        settings = zlib.crc32(Path(__file__).read_bytes() + jinja2.__version__.encode())
        super().__init__(str(Path(cache_from_source(__file__)).parent), f"%s.{settings}.jinja")

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # an installation may be read-only
            super().dump_bytecode(bucket)


def overridden_in(folder: Path) -> tuple[str, ...]:
    """The templates in `folder`, which must replace a built-in one or be used by one that does."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder. Give --templates a folder of templates.")
    known = jinja2.FileSystemLoader(BUILT_IN).list_templates()
    names = jinja2.FileSystemLoader(folder).list_templates()
    names = [name for name in names if not any(part.startswith(".") for part in Path(name).parts)]
    names = [name for name in names if not name.endswith((".po", ".mo"))]  # their translations
    try:
        texts = [(folder / name).read_text("utf-8") for name in names]
    except UnicodeDecodeError as error:
        raise InputError(f"{folder}: it holds a file that is not UTF-8 text. Remove it.") from error
    for name in names:
        if name not in known and not any(name in text for text in texts):
            nearest = get_close_matches(name, known, n=1, cutoff=0)[0]
            raise InputError(f"{folder / name}: no template has this name. Is it {nearest}?")
    return tuple(names)


def _environment(suffix: str, overrides: Path | None) -> jinja2.Environment:
    own = jinja2.FileSystemLoader(BUILT_IN)
    loaders = [own, jinja2.PrefixLoader({"built-in": own})]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.FileSystemLoader(overrides or []), *loaders]),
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
        "digits_apart": numbers.digits_apart,
        "digits_to_tell": numbers.digits_to_tell,
    }
    return environment


def _when_filled(function: Callable[..., object]) -> Callable[..., Any]:
    """Jinja would work out `1000|exact` while compiling, and keep it for every language."""
    return jinja2.pass_context(lambda _, /, *values, **named: function(*values, **named))


def _css_percent(share: float) -> str:
    """Rounded down, so that the widths of a bar never add up to more than it has."""
    return f"{math.floor(share * 10_000) / 100}%"


def _worded(value: object, macro: Callable[..., str], *arguments: object) -> str:
    """So that `map` can put each item of a list into words."""
    return macro(value, *arguments)


# Users' templates may be edited between two calls in one process; ours are not.
_built_in_environment = cache(_environment)
