"""Many people's ratings in one file, as an operator loads or evaluates them."""

import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.errors import RingoError
from engine.files.limits import OPERATOR
from engine.files.table import (
    Problem,
    Table,
    column_key,
    number,
    one_line,
    only,
    read_score,
    read_tables,
)
from engine.files.unpack import read_file
from engine.scale import Scale

Label = TypeVar("Label")


def _or_its_id(*nouns: str) -> tuple[str, ...]:
    return tuple(noun + suffix for suffix in ("", "name", "id") for noun in nouns)


# A user's id tells people apart more surely than a name does.
_USER = ("userid", "uid", *_or_its_id("user", "member", "person", "listener", "rater", "reviewer"))
_ARTIST = _or_its_id("artist", "band")
_ITEM = ("item", "title", "name", *_or_its_id("item", "movie", "film", "book"), "link", "url")
_ALBUM = (*_or_its_id("album"), "albumtitle", "release")
_WORK = ("title", "movie", "moviename", "film", "filmname", "book", "bookname")
_IDS = ("item", "itemid", "artistid", "albumid", "movieid", "filmid", "bookid")
_SCORE = ("rating", "score", "stars")
_TIMESTAMP = re.compile(r"\d{3,4}(?:[,.\s]?\d{3}){2}.*|\d[,.\s]\d{3}[,.\s]\d.*|[\d.]+[eE]\+?0?[89]")
_YEAR = re.compile(r" \([12][0-9]{3}\)")
_WHOLE_NUMBER = re.compile(r"\A([0-9]+)[.,]0+\Z")


@dataclass(frozen=True, slots=True)
class Panel:
    """Row `r` says that `users[user_index[r]]` gave `items[item_index[r]]` the `scores[r]`."""

    users: list[str]
    items: list[tuple[str, str]]  # name and album, which may be empty
    user_index: NDArray[np.int32]
    item_index: NDArray[np.int32]
    scores: NDArray[np.float64]
    problems: list[Problem]
    rows: Sequence[int] = ()  # each one's number in the file, if there is a file
    strays: Sequence[float] = ()  # the scores that were left out for being off the scale
    albums_alone: bool = False  # the names are albums, with no word of their artists


def read_panel(path: Path, scale: Scale | None) -> Panel:
    """The rows in file order, repeats included. Without a scale, any number is a score."""
    tables = read_tables(read_file(path, OPERATOR), path.name, OPERATOR, _is_header, _implied)
    if not tables:
        raise RingoError(
            f"{path.name} has no header with the columns user, item and rating, "
            "or user, artist, album and rating."
        )
    return panel_from(only(tables), scale)


def panel_from(table: Table, scale: Scale | None) -> Panel:
    user_at, score_at = table.column(*_USER), table.column(*_SCORE)
    name_at = table.column(*_ARTIST, *_ITEM, *_ALBUM)
    assert user_at is not None and name_at is not None and score_at is not None
    album_at = table.column(*_ALBUM, *(("title",) if table.keys[name_at] in _ARTIST else ()))
    if album_at == name_at:
        album_at = None
    year_at = table.column("year") if album_at is None and table.keys[name_at] in _WORK else None

    @lru_cache(maxsize=1024)  # millions of rows share a handful of scores
    def score_of(cell: str) -> float:
        return read_score(cell, scale)

    users: dict[str, int] = {}
    items: dict[tuple[str, str], int] = {}
    user_index, item_index, scores = array("i"), array("i"), array("d")
    rows, strays = array("i"), array("d")
    for row, cells in table:
        user, name = cells[user_at].strip(), cells[name_at].strip()
        if not (user and name):
            table.report(row, "The name is missing." if user else "The user is missing.")
            continue
        try:
            scores.append(score_of(cells[score_at]))
        except RingoError as error:
            table.report(row, str(error))
            if (stray := number(cells[score_at])) is not None:
                strays.append(stray)
            continue
        rows.append(row)
        if year_at is not None:
            name = _dated(name, cells[year_at])
        item = name, "" if album_at is None else cells[album_at].strip()
        user_index.append(users.setdefault(user, len(users)))
        item_index.append(items.setdefault(item, len(items)))
    # Tidying each distinct label once is far quicker than tidying every row.
    labels, user_at_row = _merge([_as_id(user) for user in users], user_index)
    name_of = _as_id if table.keys[name_at] in _IDS else one_line
    names, item_at_row = _merge([(name_of(n), one_line(album)) for n, album in items], item_index)
    alone = table.keys[name_at] in _ALBUM
    return Panel(
        labels,
        names,
        user_at_row,
        item_at_row,
        np.asarray(scores),
        table.problems,
        rows,
        strays,
        alone,
    )


def _dated(title: str, year: str) -> str:
    """A title as the catalogue labels it, so that a remake is not taken for the original."""
    label = f" ({_as_id(year)})"
    return title.removesuffix(label) + label if _YEAR.fullmatch(label) else title


def _as_id(label: str) -> str:
    """Spreadsheets and data frames turn the id 7 into 7.0."""
    return _WHOLE_NUMBER.sub(r"\1", one_line(label))


def _merge(labels: list[Label], index: "array[int]") -> tuple[list[Label], NDArray[np.int32]]:
    """Make one of labels that have become equal."""
    distinct: dict[Label, int] = {}
    moved = np.array([distinct.setdefault(label, len(distinct)) for label in labels], np.int32)
    return list(distinct), moved[np.asarray(index)]


def _is_header(keys: Sequence[str]) -> bool:
    return all(set(keys) & set(kind) for kind in (_USER, _ARTIST + _ITEM + _ALBUM, _SCORE))


def _implied(cells: Sequence[str]) -> list[str] | None:
    """MovieLens's headerless layout: user, item, rating and perhaps a timestamp."""
    user, _, score, *rest = cells
    stamp, *extra = [cell.strip() for cell in rest] or [""]
    if number(score) is None or column_key(user) in _USER or any(extra):
        return None
    if not stamp:
        return ["user", "item", "rating"]
    return ["user", "item", "rating", "timestamp"] if _TIMESTAMP.fullmatch(stamp) else None
