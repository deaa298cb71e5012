"""Brings the .po files in line with the English of the plain brief: `make catalogues`.

The messages are found by following the brief's templates through every branch that it could take,
so a sentence that no test input reaches is translated too.
"""

import io
from functools import cache

import jinja2
from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po
from jinja2 import nodes

from reporter.language.catalogue import BLANK_CATALOGUE, CATALOGUES, built_in, read_catalogue
from reporter.render.template_files import BUILT_IN

SYNTAX = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.i18n"])
SYNTAX.newstyle_gettext = True
SYNTAX.policies["ext.i18n.trimmed"] = True
# How many of each function's arguments are text, and whether the first of them is a context.
CALLS = {
    "_": (1, False),
    "gettext": (1, False),
    "ngettext": (2, False),
    "pgettext": (2, True),
    "npgettext": (3, True),
}


def needed() -> Catalog:
    catalogue, seen = Catalog(), set()

    def follow(file, macro=None):
        if (file, macro) not in seen:
            seen.add((file, macro))
            visit(macros(file)[macro] if macro else parsed(file), file, macro)

    def visit(parent, file, macro):
        for node in reachable(parent):
            if isinstance(node, nodes.Call) and name_of(node.node) in CALLS:
                count, has_context = CALLS[name_of(node.node)]
                texts = [argument.value for argument in node.args[:count]]
                context = texts.pop(0) if has_context else None
                place = f"{file}, {macro}" if macro else file
                message = tuple(texts) if texts[1:] else texts[0]
                catalogue.add(message, context=context, auto_comments=[place])
            visit(node, file, macro)
            if target := referred_to(node, file):
                follow(*target)

    follow("editions/plain.html")
    for file in ("page.html", "sentence.text", "page_sentence.text"):
        follow(f"lookup/{file}")
    for file, _, message, _, context in extract_from_dir(CATALOGUES.parent.parent):
        catalogue.add(message, context=context, auto_comments=[file])
    return catalogue


@cache
def parsed(file):
    return SYNTAX.parse((BUILT_IN / file).read_text("utf-8"))


@cache
def macros(file):
    return {macro.name: macro for macro in parsed(file).find_all(nodes.Macro)}


def name_of(node):
    return getattr(node, "name", None) or getattr(node, "attr", None)


def referred_to(node, file):
    """The template, or the file and macro, that this node uses."""
    if isinstance(node, nodes.Include | nodes.Extends):
        return (node.template.value,)
    if isinstance(node, nodes.Call) and name_of(node.node) == "section":
        return (f"sections/{node.args[0].value}.html",)
    if isinstance(node, nodes.Call) and getattr(node.node, "name", None) in macros(file):
        return file, node.node.name
    if isinstance(node, nodes.Getattr):
        if isinstance(node.node, nodes.Getattr) and name_of(node.node.node) == "words":
            return f"words/{node.node.attr}.txt", node.attr
        for imported in parsed(file).find_all(nodes.Import):
            if imported.target == getattr(node.node, "name", None):
                return imported.template.value, node.attr
    return None


def reachable(node):
    """Its children, without the branches that only the other editions take."""
    if isinstance(node, nodes.If):
        for branch in (node, *node.elif_):
            yield branch.test
            yield from branch.body if truth(branch.test) is not False else ()
            if truth(branch.test):
                return
        yield from node.else_
    elif isinstance(node, nodes.CondExpr) and truth(node.test) is not None:
        yield from filter(None, [node.test, node.expr1 if truth(node.test) else node.expr2])
    elif isinstance(node, nodes.And) and truth(node.left) is False:
        yield node.left
    else:
        yield from node.iter_child_nodes()


def truth(test):
    """Of a condition in the brief; None where it depends on the input."""
    if isinstance(test, nodes.Not):
        return {True: False, False: True}.get(truth(test.node))
    if isinstance(test, nodes.And | nodes.Or):
        deciding, sides = isinstance(test, nodes.Or), {truth(test.left), truth(test.right)}
        return deciding if deciding in sides else None if None in sides else not deciding
    return True if name_of(test) == "is_public" else None


def save(catalogue, path):
    """With the file's header as it stands, since Babel's would change with the time of day."""
    header = path.read_text("utf-8").partition("\n\n")[0].rstrip()
    body = io.BytesIO()
    write_po(body, catalogue, width=100, omit_header=True, ignore_obsolete=True)
    path.write_text(f"{header}\n\n{body.getvalue().decode().rstrip()}\n", "utf-8")


def main():
    save(needed(), BLANK_CATALOGUE)
    for language in built_in():
        path = CATALOGUES / f"{language}.po"
        catalogue = read_catalogue(path)
        catalogue.update(needed())
        save(catalogue, path)
        for message in read_catalogue(path):
            forms = message.string if message.pluralizable else [message.string]
            if message.id and (message.fuzzy or not all(forms)):
                print(f"{path.name}: {'check' if message.fuzzy else 'translate'} {message.id!r}")


if __name__ == "__main__":
    main()
