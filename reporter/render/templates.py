"""Fills the Jinja templates, taking a user's in place of a built-in one."""

import re
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from reporter.compat.words import lacks_case, reaches_later_case
from reporter.errors import InputError
from reporter.render.jinja_environment import built_in_environment, new_environment
from reporter.render.template_files import BUILT_IN
from reporter.render.template_functions import NoWordsError


class Templates:
    """The built-in templates and a user's replacements for them, ready to be filled.

    `context` holds the variables that every template sees, and `overrides` is the user's folder.
    """

    def __init__(self, context: Mapping[str, Any], overrides: Path | None = None) -> None:
        self._overrides = overrides
        self.words: Any = _Words(self._call_macro)
        self._context = {**context, "words": self.words}
        self._modules: dict[str, Any] = {}

    def fill(self, name: str, **more: Any) -> str:
        """The text of the template `name`, which sees `more` besides the usual variables."""
        with self._faults_named():
            if name.startswith("terminal/") and self._file_is_outdated(name, more):
                name = f"built-in/{name}"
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
            return new_environment(suffix, self._overrides).get_template(name)
        return built_in_environment(suffix).get_template(name)

    def _call_macro(
        self, group: str, name: str, arguments: tuple[Any, ...], named: dict[str, Any]
    ) -> str:
        """What a macro says: the built-in one where a user's file lacks it, or lacks the case."""
        path = f"words/{group}.txt"
        if self._macro_is_outdated(path, name, arguments, named):
            path = f"built-in/{path}"
        macro = getattr(self._module(path), name, None)
        if macro is None:
            raise NoWordsError(f"words/{group}.txt has no macro {name}")
        return str(macro(*arguments, **named))

    def _macro_is_outdated(
        self, path: str, name: str, arguments: tuple[Any, ...], named: dict[str, Any]
    ) -> bool:
        """Whether a user's file replaces `path`, but has no words for this call."""
        users_file = self._replacement_for(path)
        if users_file is None:
            return False
        if not hasattr(self._module(path), name) or lacks_case(users_file, name, arguments):
            return True

        def call(template: jinja2.Template, variables: Mapping[str, Any]) -> str:
            module = template.make_module({**self._context, **variables})
            return str(getattr(module, name)(*arguments, **named))

        built_in = built_in_environment(".txt").get_template(path)
        return reaches_later_case(users_file, built_in, name, call)

    def _file_is_outdated(self, path: str, more: Mapping[str, Any]) -> bool:
        """Whether a user's file replaces `path`, but has no words for the case at hand."""
        users_file = self._replacement_for(path)
        if users_file is None:
            return False

        def fill(template: jinja2.Template, variables: Mapping[str, Any]) -> str:
            return template.render({**self._context, **more, **variables})

        built_in = built_in_environment(Path(path).suffix).get_template(path)
        return reaches_later_case(users_file, built_in, None, fill)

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


@dataclass(frozen=True)
class _Words:
    """The variable `words` of templates: `words.group.macro(...)` gives plain text.

    The calling template then escapes that text. A macro imported into HTML in the usual way
    would be trusted as markup, labels and all.
    """

    _call_macro: Callable[[str, str, tuple[Any, ...], dict[str, Any]], str]
    _group: str | None = None  # None in `words` itself, set in `words.group`

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        group = self._group
        if group is None:
            return _Words(self._call_macro, name)

        def say(*arguments: Any, **named: Any) -> str:
            text = self._call_macro(group, name, arguments, named)
            return re.sub(r"[ \n]+", " ", text).strip()

        return say
