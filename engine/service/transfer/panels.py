"""Outsiders: many people's ratings from a file, which inform predictions and name nobody."""

import asyncio
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.item import Item
from engine.catalogue.matching import Naming
from engine.domains import Domain
from engine.errors import RingoError
from engine.files.panel import Panel
from engine.files.scales import check_not_too_long, check_not_too_short
from engine.files.starters import MOVIELENS_SCALE, LastFm, MovieLens
from engine.files.table import Problem
from engine.scale import Scale
from engine.service.catalogue.gate import Gate
from engine.service.part import Core, Part
from engine.store import outsiders
from engine.store.connection import Connection
from engine.store.outsiders import StoredPanel

MOST_PROBLEMS = 50
_LISTENING = "listens"  # in place of a scale


@dataclass(frozen=True, slots=True)
class Loaded:
    name: str  # by which it is removed
    changed: bool = False
    people: int = 0
    rows: int = 0
    items: int = 0
    new_items: int = 0
    # For each item that the file lists more than once, the names that it is listed under.
    joined: Sequence[list[str]] = ()
    guesses: Sequence[Item] = ()
    # How many rows were left out, and the first of them with the reason.
    left_out: int = 0
    problems: Sequence[Problem] = ()


@dataclass(frozen=True, slots=True)
class _Crowd:
    panel: Panel
    scale: Scale | None  # None for listens
    names: Sequence[Naming]  # one for each of the panel's items, as are the genres
    genres: Sequence[Sequence[str]] = ()


class Panels(Part):
    def __init__(self, core: Core, gate: Gate) -> None:
        super().__init__(core)
        self._gate = gate

    async def load(self, panel: Panel, scale: Scale, domain: Domain, name: str) -> Loaded:
        """All or nothing. The same ratings again change nothing, unless on another scale."""
        check_not_too_short(np.append(panel.scores, panel.strays), scale)
        if len(panel.scores) and not (panel.scores.min() in scale and panel.scores.max() in scale):
            raise RingoError(f"Some scores are outside the scale of {scale}.")
        await asyncio.to_thread(check_not_too_long, panel.scores, scale)
        if panel.albums_alone and domain.albums:
            raise RingoError("The file names albums but not their artists; add an artist column.")
        return await self._load(_Crowd(panel, scale, self._names(panel, domain)), domain, name)

    async def load_films(self, archive: MovieLens, domain: Domain, name: str) -> Loaded:
        names = [Naming(film.title, year=film.year, aliases=film.aliases) for film in archive.films]
        genres = [film.genres for film in archive.films]
        crowd = _Crowd(archive.ratings, MOVIELENS_SCALE, names, genres)
        return await self._load(crowd, domain, name)

    async def load_listens(self, archive: LastFm, domain: Domain, name: str) -> Loaded:
        artists: dict[str, int] = {}
        pairs = [
            (person, artists.setdefault(artist, len(artists)))
            for person, played in enumerate(archive.listeners.values())
            for artist in played
        ]
        people, items = np.array(pairs, np.int32).reshape(-1, 2).T
        names = [(artist, "") for artist in artists]
        panel = Panel(list(archive.listeners), names, people, items, np.zeros(len(pairs)), [])
        # Tags are free text, so only those that the catalogue has as genres count.
        known = {
            genre.replace("-", " "): genre
            for genre in self.state.atlases[domain.name].styles.parents
        }
        tags = ([tag.replace("-", " ") for tag in archive.tags.get(a, ())] for a in artists)
        genres = [[known[tag] for tag in dict.fromkeys(own) if tag in known] for own in tags]
        crowd = _Crowd(panel, None, [Naming(artist) for artist in artists], genres)
        return await self._load(crowd, domain, name)

    async def loaded(self) -> list[str]:
        return [panel.name for panel in await self.db.read(outsiders.panels)]

    async def remove(self, name: str) -> int:
        """Take a panel out, and the items that only it used; returns how many people it had."""
        if name not in (names := await self.loaded()):
            there = f"there is {', '.join(names)}" if names else "none is"
            raise RingoError(f"No panel called “{name[:60]}” is loaded; {there}.")
        people = await self.db.write_unwatched(outsiders.remove, name)
        await self.state.reload()
        return people

    def _names(self, panel: Panel, domain: Domain) -> list[Naming]:
        """In a file of ids, item 311 is not the band, and item 1917 is not the film."""
        numbered = len(panel.items) > 5 and all(name.isdecimal() for name, _ in panel.items)

        def note(name: str) -> str:
            return (
                "an id"
                if any(item.fame for item in self.catalogue.named(domain.name, name))
                else ""
            )

        return [Naming(n, album, note=note(n) if numbered else "") for n, album in panel.items]

    async def _load(self, crowd: _Crowd, domain: Domain, name: str) -> Loaded:
        if not len(crowd.panel.scores):
            cause = "".join(f"; row {p.row}: {p.reason}" for p in crowd.panel.problems[:1])
            raise RingoError(f"The file has no ratings to load{cause or '.'}")
        fingerprint = await asyncio.to_thread(_fingerprint, crowd)
        stored = StoredPanel(name, domain.name, fingerprint, str(crowd.scale or _LISTENING))
        for earlier in await self.db.read(outsiders.panels):
            if earlier[1:] == stored[1:]:
                return Loaded(earlier.name)
        return await self._save(crowd, domain, stored)

    async def _save(self, crowd: _Crowd, domain: Domain, stored: StoredPanel) -> Loaded:
        panel, placement = crowd.panel, await self._gate.place(None, {domain: crowd.names})
        placed = placement.placed
        spellings: dict[Item, list[str]] = {}
        for at, (item, naming) in enumerate(zip(placed, crowd.names, strict=True)):
            if isinstance(item, RingoError):
                continue
            spellings.setdefault(item, []).append(naming.title)
            if crowd.genres and not item.id:
                item.genres = item.genres or tuple(crowd.genres[at])
        if not spellings:
            raise RingoError(f"No row can be loaded as {domain.plural}: {placed[0]}")

        def save(db: Connection, name: str) -> Loaded:
            ids = np.array([item.id if isinstance(item, Item) else 0 for item in placed], np.int64)
            people, items = panel.user_index.astype(np.int64), ids[panel.item_index]
            kept = _last_of_each(people, items)
            tenths = _tenths(panel.scores[kept], crowd.scale, domain.scale) if crowd.scale else None
            outsiders.insert(db, name, panel.users, people[kept], items[kept], tenths)
            return Loaded(
                name,
                changed=True,
                people=len(np.unique(people[kept])),
                rows=len(kept),
                items=len(spellings),
                new_items=len(placement.drafts),
                joined=[names for names in spellings.values() if len(names) > 1],
                guesses=placement.guesses,
                left_out=len(panel.problems) + len(items) - len(kept),
                problems=_problems(panel, placed, items, kept),
            )

        return await self._gate.admit_panel(stored, list(spellings), save)


def _fingerprint(crowd: _Crowd) -> str:
    """The same for the same ratings, however the file is named, saved or sorted."""
    panel, digest = crowd.panel, hashlib.sha256()
    ranks = []
    for labels in (panel.users, [repr(item) for item in panel.items]):
        order = sorted(range(len(labels)), key=labels.__getitem__)
        digest.update(json.dumps([labels[at] for at in order]).encode())
        ranks.append(np.argsort(order))
    pairs = ranks[0][panel.user_index] * len(panel.items) + ranks[1][panel.item_index]
    rows = np.argsort(pairs, kind="stable")
    digest.update(pairs[rows].astype("<i8").tobytes())
    digest.update(panel.scores[rows].astype("<f8").tobytes())
    return digest.hexdigest()


def _last_of_each(people: NDArray[np.int64], items: NDArray[np.int64]) -> NDArray[np.intp]:
    """The last row about each person and item, sorted by both. Item 0 is no item."""
    rows = np.flatnonzero(items)[::-1]
    _, first = np.unique(people[rows] << 32 | items[rows], return_index=True)
    return rows[first]


def _problems(
    panel: Panel,
    placed: Sequence[Item | RingoError],
    items: NDArray[np.int64],
    kept: NDArray[np.intp],
) -> list[Problem]:
    if not panel.rows:
        return []
    dropped = np.ones(len(items), np.bool_)
    dropped[kept] = False
    problems, rows = panel.problems[:MOST_PROBLEMS], panel.rows
    for at in np.flatnonzero(dropped)[:MOST_PROBLEMS].tolist():
        why = placed[panel.item_index[at]]
        if isinstance(why, Item):
            same = (panel.user_index == panel.user_index[at]) & (items == items[at])
            last = rows[np.flatnonzero(same)[-1]]
            problems.append(Problem(rows[at], f"Row {last} has the same user and item, and wins."))
        else:
            problems.append(Problem(rows[at], str(why)))
    return sorted(problems, key=lambda problem: problem.row)[:MOST_PROBLEMS]


def _tenths(scores: NDArray[np.float64], source: Scale, target: Scale) -> NDArray[np.int64]:
    distinct, which = np.unique(scores, return_inverse=True)
    converted = [round(target.convert(score, source) * 10) for score in distinct.tolist()]
    return np.array(converted, np.int64)[which]
