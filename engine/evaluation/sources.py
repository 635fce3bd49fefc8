"""Where the ratings to be judged come from: files, or the installation's database."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.domains import load_domains
from engine.errors import RingoError
from engine.evaluation.splits import HELD_OUT_EVERY, Split, cells, hold_out, latest, pick
from engine.files.panel import read_panel
from engine.scale import Scale
from engine.service.state.state import State
from engine.store.connection import DATABASE_FILE
from engine.store.database import Database
from engine.taste import ItemTable, Ratings


@dataclass(frozen=True, slots=True)
class Source:
    split: Split
    member_label: Callable[[int], str]
    item_label: Callable[[int], str]
    notes: tuple[str, ...] = ()  # what was assumed or left out


class _Numbering:
    """Ids from 1 for the names in some files, in order of appearance."""

    def __init__(self) -> None:
        self.members: dict[str, int] = {}
        self.items: dict[tuple[str, str], int] = {}

    def read(self, path: Path, scale: Scale | None) -> Ratings:
        sheet = read_panel(path, scale)
        # Figures from part of a file would pass for figures from all of it.
        if sheet.problems:
            first, others = sheet.problems[0], len(sheet.problems) - 1
            more = f" (and {others:,} more)" if others else ""
            raise RingoError(f"{path.name}, row {first.row}{more}: {first.reason}")
        if not len(sheet.scores):
            raise RingoError(f"{path.name} holds no ratings.")
        members = [self.members.setdefault(user, len(self.members) + 1) for user in sheet.users]
        items = [self._item(name, album) for name, album in sheet.items]
        return Ratings(
            np.array(members)[sheet.user_index], np.array(items)[sheet.item_index], sheet.scores
        )

    def item_table(self) -> ItemTable:
        item_table = ItemTable.flat(range(1, len(self.items) + 1))
        item_table.parents[:] = [self.items[name, ""] if album else 0 for name, album in self.items]
        return item_table

    def _item(self, name: str, album: str) -> int:
        self.items.setdefault((name, ""), len(self.items) + 1)
        return self.items.setdefault((name, album), len(self.items) + 1)


def from_files(path: Path, test_path: Path | None, scale: Scale | None) -> Source:
    numbering, notes = _Numbering(), []
    rows = numbering.read(path, scale)
    ratings = latest(rows)
    if replaced := len(rows.scores) - len(ratings.scores):
        notes.append(f"Left out, as a later row rates the same item: {replaced:,} of {path.name}.")
    if test_path is None:
        train, test = _hold_out(ratings)
    else:
        test = numbering.read(test_path, scale)
        tested = np.isin(cells(ratings), cells(test))
        train = pick(ratings, ~tested)
        if tested.all():
            raise RingoError(f"{test_path.name} holds every rating of {path.name}: none is left.")
        if tested.any():
            notes.append(f"Left out of training, as they are also test rows: {tested.sum():,}.")
    if scale is None:
        scale = _scale_of(train)
        notes.append("The scale is the range of the scores; give --scale LO HI if it is wider.")
    members = ["", *numbering.members]
    items = ["", *(f"{name} – {album}" if album else name for name, album in numbering.items)]
    split = Split(scale, numbering.item_table(), train, test).closed()
    return Source(split, members.__getitem__, items.__getitem__, tuple(notes))


async def from_installation(folder: Path, domain_name: str) -> Source:
    """Members appear under the database's own numbers, never their Discord ids."""
    domains = load_domains(folder)
    domain = domains[domain_name]
    if not (folder / DATABASE_FILE).exists():
        raise RingoError(f"There is no database in {folder} yet: name a file of ratings instead.")
    async with await Database.open(folder / DATABASE_FILE) as database:
        state = State(database, domains, "ringo", time.time)
        await state.reload()
        snapshot = await state.snapshot(domain.name)
    titles = {item.id: item.title for item in state.memory.catalogue.items(domain.name)}
    split = Split(domain.scale, snapshot.items, *_hold_out(snapshot.ratings), snapshot.hints)
    return Source(split, str, titles.__getitem__)


def _hold_out(ratings: Ratings) -> tuple[Ratings, Ratings]:
    train, test = hold_out(ratings)
    if not len(test.scores):
        raise RingoError(f"Nobody has {HELD_OUT_EVERY} ratings yet, so none can be held out.")
    return train, test


def _scale_of(ratings: Ratings) -> Scale:
    low, high = float(ratings.scores.min()), float(ratings.scores.max())
    if low == high:
        raise RingoError(f"Every score is {low:g}, so the scale is unknown: give --scale LO HI.")
    return Scale(low, high)
