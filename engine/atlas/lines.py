"""The lines of the atlas's files."""

from collections.abc import Iterator
from pathlib import Path


def lines(folder: Path, kind: str) -> Iterator[str]:
    """Of every file whose name starts with `kind`, the folder's own first."""
    for path in sorted(folder.rglob(f"{kind}*.txt"), key=lambda path: (len(path.parts), path)):
        for line in path.read_text("utf-8").splitlines():
            if (line := line.strip()) and not line.startswith("#"):
                yield line


def fields(line: str, count: int) -> list[str]:
    return [field.strip() for field in (*line.split("|"), *[""] * count)[:count]]


def parts(field: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, field.split(";"))))
