"""The names that users' programs and templates rely on are all still there."""

import json

import jinja2
import pytest

from tests.makers import ROOT
from tests.released.reachable import lost_names
from tests.released.stored import RELEASED, template_names

BUILT_IN = ROOT / "templates"


def macros_in(path):
    """The names of each macro's arguments, by the name of the macro."""
    syntax = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.i18n"])
    macros = syntax.parse(path.read_text("utf-8")).find_all(jinja2.nodes.Macro)
    return {macro.name: [argument.name for argument in macro.args] for macro in macros}


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_every_template_remains_under_its_path(release):
    released = template_names(RELEASED / release / "templates")
    assert set(released) - set(template_names(BUILT_IN)) == set()


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_every_shared_macro_remains_with_its_arguments(release):
    folder = RELEASED / release / "templates"
    changed = []
    for name in template_names(folder):
        if name.startswith("words/") or name in ("parts.html", "shares.html"):
            today = macros_in(BUILT_IN / name)
            for macro, arguments in macros_in(folder / name).items():
                if macro not in today or today[macro][: len(arguments)] != arguments:
                    changed.append(f"{name}: {macro}")
    assert changed == []


@pytest.fixture
def recorded():
    return json.loads((RELEASED / "0.2.0/names.json").read_text("utf-8"))


def test_every_name_within_reach_of_programs_and_templates_remains(recorded, tmp_path):
    assert lost_names(recorded, tmp_path) == []


def test_a_lost_name_is_reported_with_the_way_to_it(recorded, tmp_path):
    recorded["classes"]["api.writing.Written"]["gone"] = []
    recorded["namespaces"]["filters"]["gone"] = []
    assert {"filters: gone", "reporter: Written.gone"} <= set(lost_names(recorded, tmp_path))
