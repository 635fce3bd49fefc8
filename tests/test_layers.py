"""Imports run bot → cogs → engine, and the maths stands alone."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BANNED = {
    "bot": ("tests", "bench"),
    "cogs": ("bot", "tests", "bench", "sqlite3", "aiosqlite", "numpy", "scipy", "engine.store"),
    "engine": ("bot", "cogs", "tests", "bench", "discord"),
    "engine/taste": ("asyncio", "sqlite3", "engine.service", "engine.store", "engine.catalogue"),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", BANNED)
def test_a_layer_imports_only_what_lies_below_it(layer):
    files = list((ROOT / layer).rglob("*.py"))
    assert files
    wrong = [
        f"{path.relative_to(ROOT)} imports {name}"
        for path in files
        for name in imports(path)
        if any(f"{name}.".startswith(f"{banned}.") for banned in BANNED[layer])
    ]
    assert not wrong
