"""Where the built-in templates lie, and which of them a user's folder replaces."""

from difflib import get_close_matches
from pathlib import Path

import jinja2

from reporter.errors import InputError

_PACKAGE = Path(__file__).parent.parent
# Inside the package in a wheel, beside it in a checkout.
BUILT_IN = _PACKAGE / "templates"
if not BUILT_IN.is_dir():
    BUILT_IN = _PACKAGE.parent / "templates"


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
