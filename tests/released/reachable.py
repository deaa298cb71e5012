"""The names that templates and users of the Python API can reach.

Run with a release installed, this prints the names.json to keep in that release's folder.

Classes may be renamed and moved, so a class is known by the way to it: from a variable of a
template or a name of the package, through the annotations of fields, properties and methods.
"""

import inspect
import json
import sys
import tempfile
import typing
from functools import cache, cached_property
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import jinja2
from click.testing import CliRunner

import reporter
from reporter.cli.commands import app

SINGLE = Path(__file__).with_name("0.2.0") / "single"


def fill_every_template(folder):
    """Runs each command that fills a template."""
    stored = SINGLE / "report.json"
    release = SINGLE / "released.csv"
    commands = [
        ["build", stored, "-o", folder, "--format", "html,md", "--audience", "plain"],
        ["inspect", stored],
        ["check", stored],
        ["verify", stored, release, SINGLE / "true.csv"],
        ["annotate", release, "--report", stored, "-o", folder / "annotated.csv"],
        ["explain", "--report", stored, "--answer", "420", "--focus", "level=ward"],
        ["explain", "--error", "1", "--scale", "10"],
    ]
    for command in commands:
        arguments = [str(argument) for argument in command]
        CliRunner().invoke(app, arguments, standalone_mode=False, catch_exceptions=False)


def namespaces(folder):
    """The values by name that each template gets, and those of the package, filters and levels."""
    seen = {"reporter": {name: getattr(reporter, name) for name in reporter.__all__}}
    render = jinja2.Template.render

    def watched(template, *arguments, **named):
        seen[template.name] = dict(*arguments, **named)
        seen["filters"] = template.environment.filters
        seen["globals"] = template.environment.globals
        return render(template, *arguments, **named)

    with mock.patch.object(jinja2.Template, "render", watched):
        fill_every_template(folder)
    seen["levels"] = vars(seen["globals"]["levels"])
    return seen


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("reporter.")


def classes_in(annotation):
    """Our classes that an annotation mentions, as `Cut[Setting] | None` mentions two."""
    outer = typing.get_origin(annotation) or annotation
    classes = {outer} if inspect.isclass(outer) and is_ours(outer) else set()
    for argument in typing.get_args(annotation):
        classes |= classes_in(argument)
    return classes


@cache
def _our_classes_by_name():
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("reporter.")]
    values = [value for module in modules for value in vars(module).values()]
    return {value.__name__: value for value in values if inspect.isclass(value) and is_ours(value)}


def _annotated_classes(annotation, module_name):
    """An annotation in quotes may name what its module imports for type checkers only."""
    holder = SimpleNamespace(__annotations__={"value": annotation})
    names = _our_classes_by_name() | vars(sys.modules[module_name])
    try:
        return classes_in(typing.get_type_hints(holder, names)["value"])
    except NameError:  # another library's class
        return set()


def classes_of(value):
    """Our classes that a value is, holds or returns."""
    if isinstance(value, property):
        value = value.fget
    elif isinstance(value, cached_property):
        value = value.func
    if inspect.isclass(value):
        return classes_in(value)
    if inspect.isroutine(value):
        function = inspect.unwrap(getattr(value, "__func__", value))
        returned = getattr(function, "__annotations__", {}).get("return")
        return _annotated_classes(returned, function.__module__) if is_ours(function) else set()
    if isinstance(value, list | tuple) and value and not is_ours(type(value)):
        return classes_of(value[0])
    return classes_in(type(value))


@cache
def members_of(cls):
    """Each public field, property and method of a class, with the classes that it leads to."""
    members = {}
    for base in filter(is_ours, reversed(cls.__mro__)):
        members |= {name: classes_of(value) for name, value in vars(base).items() if name[0] != "_"}
        for name, annotation in inspect.get_annotations(base).items():
            members[name] = _annotated_classes(annotation, base.__module__)
    return {name: members[name] for name in members if not name.startswith(("_", "model_"))}


def _label(cls):
    return f"{cls.__module__.removeprefix('reporter.')}.{cls.__qualname__}"


def record(folder):
    """For each namespace and class, its names and the labels of the classes that they lead to."""
    jinja = jinja2.Environment(extensions=["jinja2.ext.i18n"])
    not_ours = {"filters": jinja.filters, "globals": jinja.globals, "levels": ["Literal"]}
    recorded = {"namespaces": {}, "classes": {}}
    waiting = []

    def labelled(members):
        for classes in members.values():
            waiting.extend(classes)
        return {name: sorted(map(_label, members[name])) for name in members}

    for place, values in namespaces(folder).items():
        names = [name for name in values if name[0] != "_" and name not in not_ours.get(place, ())]
        recorded["namespaces"][place] = labelled({name: classes_of(values[name]) for name in names})
    while waiting:
        cls = waiting.pop()
        if _label(cls) not in recorded["classes"]:
            recorded["classes"][_label(cls)] = labelled(members_of(cls))
    return recorded


def lost_names(recorded, folder):
    """The way to each recorded name that no longer resolves, as in `reporter: Written.paths`."""
    lost = []
    compared = set()

    def compare(way, labels, classes):
        for label in labels:
            names = recorded["classes"][label]
            # Of the classes that an annotation mentions, its successor has most of its names.
            successor = max(
                sorted(classes, key=lambda cls: (len(members_of(cls)), _label(cls))),
                key=lambda cls: len(names.keys() & members_of(cls).keys()),
                default=object,
            )
            if (label, successor) not in compared:
                compared.add((label, successor))
                compare_members(f"{way}.", names, members_of(successor))

    def compare_members(way, names, members):
        for name, labels in names.items():
            if name in members:
                compare(way + name, labels, members[name])
            else:
                lost.append(way + name)

    today = namespaces(folder)
    for place, names in recorded["namespaces"].items():
        values = today.get(place, {})
        compare_members(f"{place}: ", names, {name: classes_of(values[name]) for name in values})
    return lost


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        print(json.dumps(record(Path(temporary)), indent=1, sort_keys=True))
