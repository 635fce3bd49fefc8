"""The real command line, run in this process on a data folder of the test's own."""

import csv
import io
import sqlite3
from contextlib import closing

from typer.testing import CliRunner

from bot.cli import app
from engine.errors import RingoError


class Terminal:
    def __init__(self, folder, monkeypatch):
        self.folder = folder
        monkeypatch.chdir(folder)
        monkeypatch.setenv("RINGO_DATA", str(folder / "data"))
        monkeypatch.delenv("RINGO_OFFLINE", raising=False)

    def run(self, *arguments, typed=None):
        result = self._invoke(arguments, typed)
        assert result.exit_code == 0, (result.output, result.exception)
        return result.output

    def refusal(self, *arguments, typed=None):
        result = self._invoke(arguments, typed)
        assert isinstance(result.exception, RingoError), (result.output, result.exception)
        return str(result.exception)

    def file(self, content, name="ratings.csv"):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def query(self, sql):
        with closing(sqlite3.connect(self.folder / "data" / "ringo.db")) as db:
            return db.execute(sql).fetchall()

    def exported(self, *columns):
        rows = csv.DictReader(io.StringIO(self.run("export", "--member", 7), newline=""))
        return {tuple(row[column] for column in columns) for row in rows}

    def _invoke(self, arguments, typed):
        return CliRunner().invoke(app, list(map(str, arguments)), input=typed)
