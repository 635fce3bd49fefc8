"""Imports run bot → cogs → engine without a cycle, and each rule stays with its owner."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
_ABOVE_THE_MATHS = ("asyncio", "engine.service", "engine.store", "engine.catalogue")
BANNED = {
    "bot": ("tests", "bench"),
    "cogs": ("bot", "tests", "bench", "numpy", "scipy", "engine.store"),
    "cogs/ui": ("cogs.framework",),
    "engine": ("bot", "cogs", "tests", "bench", "discord"),
    "engine/store": ("engine.service",),
    "engine/catalogue": ("engine.service", "engine.store"),
    "engine/tallies": _ABOVE_THE_MATHS,
    "engine/taste": (*_ABOVE_THE_MATHS, "engine.tallies"),
}
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for package in ("bot", "cogs", "engine")
    for path in (ROOT / package).rglob("*.py")
}
# What only one owner may say, and the files that make up that owner.
OWNED = {
    "SQL": (
        r"\b(SELECT |(INSERT|REPLACE|IGNORE) INTO|DELETE FROM|UPDATE \w+ SET|PRAGMA|sqlite3)",
        ("engine/store/",),
    ),
    "opinions": (
        r"(INTO|UPDATE( OR \w+)?|DELETE FROM) (history|ratings|marks|reviews)\b",
        tuple(
            f"engine/store/{name}" for name in ("history", "releases", "outsiders", "migrations")
        ),
    ),
    "new entries": (r"items\.insert\(|additions\.add\(", ("engine/service/catalogue/gate.py",)),
    "sanctions": (
        r"\.(blocked|hidden_items|hidden_reviews)\[",
        ("engine/store/sanctions.py", "engine/service/access/visibility.py"),
    ),
    "memory": (
        r"catalogue\.update\(|memberships\.put\(|models\.tell\(",
        ("engine/service/state/",),
    ),
}


def imports(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", BANNED)
def test_a_layer_imports_only_what_lies_below_it(layer):
    files = {path: source for path, source in SOURCES.items() if path.startswith(f"{layer}/")}
    assert files
    wrong = [
        f"{path} imports {name}"
        for path, source in files.items()
        for name in imports(source)
        if any(f"{name}.".startswith(f"{banned}.") for banned in BANNED[layer])
    ]
    assert not wrong


def test_no_modules_import_each_other_in_a_cycle():
    modules = {
        path.removesuffix(".py").removesuffix("/__init__").replace("/", "."): source
        for path, source in SOURCES.items()
    }
    graph = {
        module: {name if name in modules else name.rpartition(".")[0] for name in imports(source)}
        for module, source in modules.items()
    }
    assert set(TopologicalSorter(graph).static_order()) >= modules.keys()


@pytest.mark.parametrize("rule", OWNED)
def test_a_rule_has_one_owner(rule):
    pattern, owners = OWNED[rule]
    found = [path for path, source in SOURCES.items() if re.search(pattern, source)]
    assert found
    assert [path for path in found if not path.startswith(owners)] == []
