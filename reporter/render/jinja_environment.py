"""Sets up Jinja. The ending of a template's name decides how values are escaped in it."""

import zlib
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from reporter.language import spoken
from reporter.render import template_functions
from reporter.render.markdown import markdown_text
from reporter.render.template_files import BUILT_IN


@cache
def built_in_environment(suffix: str) -> jinja2.Environment:
    """The environment of the built-in templates alone, which is made once for each `suffix`."""
    return new_environment(suffix, None)


def new_environment(suffix: str, overrides: Path | None) -> jinja2.Environment:
    """Jinja, set up for templates whose names end in `suffix`. `overrides` is a user's folder."""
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
        spoken.gettext,
        spoken.ngettext,
        newstyle=True,
        pgettext=spoken.pgettext,
        npgettext=spoken.npgettext,
    )
    environment.filters |= template_functions.FILTERS
    environment.globals |= template_functions.GLOBALS
    return environment


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """A cache of compiled templates beside Python's bytecode, since compiling takes a second."""

    def __init__(self) -> None:
        # Jinja notices a changed template, but not a change in the settings or the filters.
        sources = Path(__file__).read_bytes() + Path(template_functions.__file__).read_bytes()
        checksum = zlib.crc32(sources + jinja2.__version__.encode())
        folder = Path(cache_from_source(__file__)).parent
        super().__init__(str(folder), f"%s.{checksum}.jinja")

    def dump_bytecode(self, bucket: Bucket) -> None:
        """Stores a compiled template, if the folder can be written."""
        with suppress(OSError):  # an installation may be read-only
            super().dump_bytecode(bucket)
