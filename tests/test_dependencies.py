"""pyproject.toml declares every package that is imported, and none that is not needed."""

import ast
import re
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
GROUPS = {"main": PROJECT["dependencies"], **PROJECT["optional-dependencies"]}
OURS = ("bot", "cogs", "engine", "tests", "docs", "bench")
# The code that each group serves, and the other groups that are installed wherever it runs.
CODE = {
    "main": ("bot/", "cogs/", "engine/"),
    "demo": ("bot/demo/",),
    "test": ("tests/", "docs/"),
    "bench": ("bench/",),
}
BESIDE = {"demo": ("main",), "test": ("main", "demo"), "bench": ("main",)}
# Modules whose package has another name. Those of `bench` are not installed, so cannot be asked.
PACKAGES = {
    "PIL": "pillow",
    "discord": "discord-py",
    "dotenv": "python-dotenv",
    "markdown_it": "markdown-it-py",
    "surprise": "scikit-surprise",
}
# Needed though never imported: pytest's plugins, and bounds on what another package imports.
NOT_IMPORTED = {
    "demo": {"linkify-it-py"},
    "test": {"pytest-asyncio", "pytest-xdist"},
    "bench": {"setuptools"},
}


def package(requirement):
    return re.sub(r"[._]", "-", re.match(r"[\w.-]+", requirement)[0].lower())


def declared(group):
    return {package(requirement) for requirement in GROUPS[group]} - {PROJECT["name"]}


def modules(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def group_of(path):
    name = path.relative_to(ROOT).as_posix()
    return (
        "demo"
        if name.startswith(CODE["demo"])
        else next(group for group, folders in CODE.items() if name.startswith(folders))
    )


def imported(group):
    return {
        PACKAGES.get(module) or package(module)
        for folder in CODE[group]
        for path in (ROOT / folder).rglob("*.py")
        if group_of(path) == group
        for module in modules(path)
        if module not in sys.stdlib_module_names and module not in OURS
        # A script that is run by hand may import the one next to it.
        if not is_script_beside(path, module)
    }


def is_script_beside(path, module):
    return path.with_name(f"{module}.py").exists() and not path.with_name("__init__.py").exists()


@pytest.mark.parametrize("group", CODE)
def test_a_group_declares_what_its_code_imports_and_no_more(group):
    inherited = set().union(*(declared(other) for other in BESIDE.get(group, ())))
    assert declared(group) - NOT_IMPORTED.get(group, set()) == imported(group) - inherited


def test_ci_pins_every_package_that_it_installs():
    lines = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
    pinned = {package(line) for line in lines if "==" in line}
    installed = set().union(*(declared(group) for group in ("main", "demo", "test", "dev")))
    assert installed - pinned == set()
