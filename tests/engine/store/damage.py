"""Ways to spoil a database file."""

import sqlite3
from contextlib import closing


def run(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def overwrite(path):
    path.write_bytes(b"not a database" * 500)


def truncate(path):
    path.write_bytes(path.read_bytes()[:20_000])


def scribble(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * 8192 + data[16384:])


def postdate(path):
    run(path, "PRAGMA user_version = 999")


def disown(path):
    run(path, "PRAGMA application_id = 1")


SPOILERS = [
    (overwrite, "damaged|not a sound"),
    (truncate, "damaged|not a sound"),
    (scribble, "damaged|not a sound"),
    (postdate, "newer Ringo"),
    (disown, "another program"),
]
