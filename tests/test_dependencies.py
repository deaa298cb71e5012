"""pyproject.toml declares what the package imports."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from itertools import chain

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.makers import ROOT


def imported_packages():
    modules = set()
    for path in (ROOT / "reporter").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                modules.add(node.module)
    packages = {module.partition(".")[0] for module in modules}
    return packages - sys.stdlib_module_names - {"reporter"}


def test_every_package_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    requirements = chain(project["dependencies"], *project["optional-dependencies"].values())
    declared = {canonicalize_name(Requirement(text).name) for text in requirements}
    providers = packages_distributions()
    undeclared = [
        package
        for package in imported_packages()
        if declared.isdisjoint(map(canonicalize_name, providers.get(package, [package])))
    ]
    assert undeclared == []
