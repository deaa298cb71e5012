import jinja2
import pytest

_COMPILED = {}


@pytest.fixture(autouse=True)
def compile_each_template_once(monkeypatch):
    """With a user's folder every build compiles its templates, which takes most of its time."""
    compile_template = jinja2.Environment.compile

    def remembered(environment, source, name=None, *arguments, **named):
        key = (source, name, environment.autoescape, environment.trim_blocks, environment.finalize)
        if key not in _COMPILED:
            _COMPILED[key] = compile_template(environment, source, name, *arguments, **named)
        return _COMPILED[key]

    monkeypatch.setattr(jinja2.Environment, "compile", remembered)
