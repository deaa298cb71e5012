"""Templates only word and lay out: they compute nothing, and all their words can be translated."""

import re

import jinja2
import pytest
from jinja2 import nodes

from tests.makers import ROOT

TEMPLATES = jinja2.FileSystemLoader(ROOT / "templates")
SYNTAX = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.i18n"])
SYNTAX.newstyle_gettext = True
ARITHMETIC = (nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv, nodes.Mod, nodes.Pow)
WITHOUT_PROSE = ("report.toml", "styles/fonts.html")


def computations(source):
    """The places where a template does arithmetic, compares sizes, sorts or changes a value."""
    tree = SYNTAX.parse(source)
    found = [*tree.find_all((*ARITHMETIC, nodes.ExprStmt))]
    found += [
        test
        for test in tree.find_all(nodes.Operand)
        if test.op in ("lt", "lteq", "gt", "gteq")
        or isinstance(getattr(test.expr, "value", ""), float)
    ]
    found += [
        call for call in tree.find_all(nodes.Filter) if call.name in ("min", "max", "abs", "sort")
    ]
    return found


def loose_words(source):
    """Words outside tags and outside `trans`."""
    text = "\0".join(data.data for data in SYNTAX.parse(source).find_all(nodes.TemplateData))
    return re.findall(r"[A-Za-z]{2,}", re.sub(r"<[^<>]*>", "", text))


def test_the_checks_see_what_they_look_for():
    assert len(computations("{% do a.append(1) %}{% if x > 1.25 %}{{ x / 2 }}{% endif %}")) == 3
    assert loose_words('<p class="{{ a }} b">Loose {% trans %}words{% endtrans %}</p>') == ["Loose"]


@pytest.mark.parametrize("name", TEMPLATES.list_templates())
def test_a_template_only_words(name):
    source = TEMPLATES.get_source(SYNTAX, name)[0]
    assert computations(source) == []
    assert name in WITHOUT_PROSE or name.endswith((".js", ".css")) or loose_words(source) == []
