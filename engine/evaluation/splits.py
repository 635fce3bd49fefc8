"""Ratings divided into those to learn from and those to be judged on."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from engine.scale import Scale
from engine.taste import Bools, Hints, Ints, ItemTable, Ratings

HELD_OUT_EVERY = 5


@dataclass(frozen=True, slots=True)
class Split:
    scale: Scale
    item_table: ItemTable
    train: Ratings
    test: Ratings
    hints: Hints = field(default_factory=Hints.none)
    # By item id, what may be suggested; None for the whole table.
    candidates: Bools | None = None

    @property
    def members(self) -> Ints:
        return np.union1d(self.train.members, self.test.members)

    @property
    def parents(self) -> Ints:
        """By item id, an album's artist, otherwise 0."""
        parents = np.zeros(self.item_table.items.max(initial=0) + 1, np.int64)
        parents[self.item_table.items] = self.item_table.parents
        return parents

    def among(self, members: Ints, judged: Ints) -> Self:
        """A smaller community, of whom only some are judged."""
        return replace(
            self,
            train=pick(self.train, np.isin(self.train.members, members)),
            test=pick(self.test, np.isin(self.test.members, judged)),
        )

    def closed(self) -> Self:
        """With only learnt items to suggest, as one that just the test rows name is a clue."""
        parents = self.parents
        candidates = np.zeros(len(parents), bool)
        candidates[self.train.items] = candidates[parents[self.train.items]] = True
        return replace(self, candidates=candidates)

    def implied_artists(self) -> Ratings:
        """Held-out artist ratings that nobody stated: the means of a member's held-out albums.

        An artist counts only if nothing of theirs is among the member's training ratings, which
        would be part of the answer.
        """
        parents = self.parents
        families = np.where(parents > 0, parents, np.arange(len(parents)))
        on_album = parents[self.test.items] > 0
        known = cells(replace(self.train, items=families[self.train.items]))
        known = np.append(known, cells(pick(self.test, ~on_album)))
        albums = pick(replace(self.test, items=families[self.test.items]), on_album)
        albums = pick(albums, ~np.isin(cells(albums), known))
        _, first, groups = np.unique(cells(albums), return_index=True, return_inverse=True)
        means = np.bincount(groups, albums.scores) / np.bincount(groups)
        return replace(pick(albums, first), scores=means)


def pick(ratings: Ratings, rows: Ints | Bools) -> Ratings:
    return Ratings(ratings.members[rows], ratings.items[rows], ratings.scores[rows])


def joined(*parts: Ratings) -> Ratings:
    return Ratings(
        np.concatenate([part.members for part in parts]),
        np.concatenate([part.items for part in parts]),
        np.concatenate([part.scores for part in parts]),
    )


def cells(ratings: Ratings) -> Ints:
    """One number for each rating's member and item together."""
    return (ratings.members.astype(np.int64) << 32) + ratings.items


def latest(ratings: Ratings) -> Ratings:
    """Without the ratings that a later row replaces."""
    _, from_end = np.unique(cells(ratings)[::-1], return_index=True)
    return pick(ratings, np.sort(len(ratings.scores) - 1 - from_end))


def by_member(ratings: Ratings) -> Iterator[tuple[int, Ints]]:
    """Each member, with the rows that are theirs."""
    order = ratings.members.argsort(kind="stable")
    members, starts = np.unique(ratings.members[order], return_index=True)
    return zip(members.tolist(), np.split(order, starts)[1:], strict=True)


def shuffled_places(ratings: Ratings, seed: int = 0) -> Ints:
    """Each rating's place, from 0, in a shuffle of its member's ratings."""
    order = np.lexsort((np.random.default_rng(seed).random(len(ratings.scores)), ratings.members))
    members = ratings.members[order]
    places = np.empty_like(order)
    places[order] = np.arange(len(order)) - members.searchsorted(members)
    return places


def hold_out(ratings: Ratings, seed: int = 0) -> tuple[Ratings, Ratings]:
    """Training and test ratings: a fifth of each member's, rounded down, is held out."""
    held = shuffled_places(ratings, seed) % HELD_OUT_EVERY == HELD_OUT_EVERY - 1
    return pick(ratings, ~held), pick(ratings, held)
