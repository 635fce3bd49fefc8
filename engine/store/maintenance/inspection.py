"""Finding out, without writing to it, whether a file is a database that this release can use."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path

from engine.errors import RingoError

APPLICATION_ID = int.from_bytes(b"RNGO")
# For RETURNING and DROP COLUMN.
OLDEST_SQLITE = (3, 35, 5)


class Damaged(RingoError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"{path} is damaged ({cause}) and was left as it is; `ringo restore` loads a backup."
        )
        self.cause = cause


def migrations() -> list[Traversable]:
    """In order. Each one's name starts with the format version that it is a part of."""
    folder = resources.files("engine.store").joinpath("migrations")
    return sorted((f for f in folder.iterdir() if f.name[0].isdigit()), key=lambda f: f.name)


def version_of(migration: Traversable) -> int:
    return int(migration.name.partition("_")[0])


def check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise RingoError(
            f"Ringo needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this Python "
            f"has {sqlite3.sqlite_version}; install a newer Python or SQLite."
        )


@contextmanager
def read_only(path: Path) -> Iterator[sqlite3.Connection]:
    """Raises `Damaged` for a fault in the file, and `OperationalError` for one around it."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as db:
            yield db
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError as error:
        raise Damaged(path, error) from error


def check_pages(db: sqlite3.Connection, *, indexes: bool) -> None:
    """Read every page; comparing each index with its table takes several times as long."""
    check = "integrity_check" if indexes else "quick_check"
    if db.execute(f"PRAGMA {check}(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("its pages are inconsistent")


def inspect(path: Path, *, thorough: bool = False) -> int:
    """The file's format version, which is 0 while it is empty."""
    check_sqlite()
    try:
        with read_only(path) as db:
            db.execute("BEGIN")
            (owner,) = db.execute("PRAGMA application_id").fetchone()
            (version,) = db.execute("PRAGMA user_version").fetchone()
            (tables,) = db.execute("SELECT count(*) FROM sqlite_master").fetchone()
            if tables and owner != APPLICATION_ID:
                raise RingoError(f"{path} is another program's database, and was left as it is.")
            if version > version_of(migrations()[-1]):
                raise RingoError(f"{path} was written by a newer Ringo; upgrade Ringo to open it.")
            if thorough:
                check_pages(db, indexes=False)
    except sqlite3.OperationalError as error:
        raise RingoError(f"{path} cannot be read ({error}).") from error
    return int(version)


def census(path: Path) -> tuple[int, int, int]:
    """How many members, items and ratings a database holds."""
    with read_only(path) as db:
        members, items, ratings = db.execute(
            """SELECT (SELECT count(account) FROM members), (SELECT count(*) FROM items),
                      (SELECT count(*) FROM ratings)"""
        ).fetchone()
    return members, items, ratings
