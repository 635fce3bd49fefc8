"""What is known of items apart from their ratings."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from engine.taste.arrays import Bools, Floats, Ints, grown, places_in
from engine.taste.data.scenes import Scenes
from engine.taste.inputs import ItemTable, Setting, Wanted
from engine.taste.tuning import Knowing


class Items:
    """The item table as arrays indexed by item id. Id 0 stands for any item that is not in it."""

    def __init__(self, item_table: ItemTable, rated: Ints) -> None:
        pairs = np.asarray(item_table.genres, np.int64).reshape(-1, 2)
        named = (item_table.items, item_table.parents, rated, pairs[:, 0])
        size = 1 + max(int(ids.max(initial=0)) for ids in named)
        self.listed: Bools = np.zeros(size, bool)
        self.parents: Ints = np.zeros(size, np.int32)
        self.fame: Floats = np.zeros(size, np.float32)
        self.years: Ints = np.zeros(size, np.int16)
        self.acclaim: Floats = np.zeros(size, np.float32)
        self.scenes = Scenes(item_table.scenes, size)
        if item_table.years is not None:
            self.years[item_table.items] = item_table.years
        if item_table.acclaim is not None:
            self.acclaim[item_table.items] = item_table.acclaim
        if len(item_table.items):
            self.listed[item_table.items] = True
            self.parents[item_table.items] = item_table.parents
            self.fame[item_table.items] = item_table.fame
        if len(rated):
            self.listed[rated] = True
        self.has_albums = bool(self.parents.any())
        # Each item's genres fill a row from the left, and 0 pads it.
        owners, genres = pairs[pairs[:, 0].argsort(kind="stable")].T
        places = np.arange(len(owners)) - owners.searchsorted(owners)
        self.genres: Ints = np.zeros((size, places.max(initial=-1) + 1), np.int32)
        self.genres[owners, places] = genres
        self.genre_count = int(genres.max(initial=0)) + 1
        # By item id, one over the root of its number of genres.
        self._genre_weights: Floats = np.maximum(np.bincount(owners, minlength=size), 1) ** -0.5
        self._genre_table: sparse.csr_array | None = None
        # Rows of (item, genre), from who loves the item.
        self.guessed: Ints = np.zeros((0, 2), np.int64)

    def __len__(self) -> int:
        return len(self.listed)

    def __contains__(self, item: int) -> bool:
        return 0 < item < len(self) and bool(self.listed[item])

    @property
    def has_relations(self) -> bool:
        """Whether any two items can be related by artist or genre."""
        return self.has_albums or self.genre_count > 1

    @property
    def genre_table(self) -> sparse.csr_array:
        """Items by genres. Each item's row has length 1, if it has any."""
        table = self._genre_table
        if table is None or table.shape[0] != len(self):
            has = self.genres > 0
            sizes = has.sum(axis=1, dtype=np.int32)
            shares = self._genre_weights.astype(np.float32).repeat(sizes)
            layout = shares, self.genres[has], np.append(np.int32(0), sizes.cumsum(dtype=np.int32))
            table = self._genre_table = sparse.csr_array(layout, (len(self), self.genre_count))
        return table

    def add(self, item: int, parent: int, genres: Sequence[int]) -> None:
        """List an item with this artist and these genres, whatever it had before."""
        self._make_room(max(item, parent))
        self.listed[item], self.parents[item] = True, parent
        self.has_albums |= parent > 0
        if len(genres) or self.genres[item].any():
            self._genre_table = None
        self.genres[item], self._genre_weights[item] = 0, max(len(genres), 1) ** -0.5
        if len(genres):
            if (lacking := len(genres) - self.genres.shape[1]) > 0:
                self.genres = np.pad(self.genres, ((0, 0), (0, lacking)))
            self.genres[item, : len(genres)] = genres
            self.genre_count = max(self.genre_count, max(genres) + 1)

    def include(self, ids: list[int]) -> None:
        """List these items, keeping whatever is known of them."""
        self._make_room(max(ids, default=0))
        self.listed[ids] = True

    def _make_room(self, item: int) -> None:
        if item >= len(self):
            self.listed, self.parents = grown(self.listed, item + 1), grown(self.parents, item + 1)
            self.fame, self.genres = grown(self.fame, item + 1), grown(self.genres, item + 1)
            self.years, self.acclaim = grown(self.years, item + 1), grown(self.acclaim, item + 1)
            self._genre_weights = grown(self._genre_weights, item + 1, 1)

    def known(self, ids: Ints | Sequence[int]) -> Ints:
        """The ids as an array that is safe to index with."""
        asked = np.asarray(ids, np.int64)
        return asked * ((asked > 0) & (asked < len(self.listed))) if len(asked) else asked

    def families(self, ids: Ints) -> Ints:
        """An album's artist, or else the item itself."""
        if not self.has_albums:
            return ids
        parents = self.parents[ids]
        return np.where(parents > 0, parents, ids)

    def artists_among(self, ids: Ints) -> Ints:
        """For rising ids, the position among them of each album's artist, or else −1."""
        parents = self.parents[ids]
        return np.where(parents > 0, places_in(ids, parents), -1)

    def matching(self, wanted: Wanted) -> Bools:
        """By item id, whether it is of the wanted kind and genre, and allowed."""
        matches: Bools = self.listed & ((self.parents > 0) if wanted.albums else self.parents == 0)
        if wanted.allowed is not None:
            matches[: len(wanted.allowed)] &= wanted.allowed[: len(matches)]
            matches[len(wanted.allowed) :] = False
        if wanted.genre is not None:
            matches &= self.of_genres([wanted.genre])
        if len(wanted.styles):
            matches &= self.of_genres(wanted.styles)
        if wanted.depth:
            least, most = Knowing.DEPTHS[wanted.depth]
            matches &= (self.fame >= least) & (self.fame < most)
        if wanted.setting:
            ids = np.flatnonzero(matches)
            matches[ids] = self._are_from(ids, wanted.setting)
        return matches

    def of_genres(self, genres: Sequence[int]) -> Bools:
        """By item id, whether it has any of these."""
        chosen = np.isin(np.arange(self.genre_count), genres)
        found: Bools = self.genre_table @ chosen.astype(np.float32) > 0
        guessed = self.guessed[chosen[self.guessed[:, 1]], 0]
        found[guessed[~self.genres[guessed].any(axis=1)]] = True
        return found

    def _are_from(self, ids: Ints, setting: Setting) -> Bools:
        """An album is of its artist's scenes, but of its own year."""
        families, fits = self.families(ids), np.ones(len(ids), bool)
        if len(setting.scenes):
            chosen = np.isin(np.arange(self.scenes.count), setting.scenes)
            fits &= self.scenes.mean(chosen.astype(np.float32), families) > 0
        if setting.of_places is not None:
            fits &= self.scenes.mean(setting.of_places, families) >= Knowing.BELONGING
        if setting.years and setting.of_years is not None:
            years, (first, last) = self.years[ids], setting.years
            of_era = self.scenes.mean(setting.of_years, families) >= Knowing.BELONGING
            fits &= np.where(years > 0, (years >= first) & (years <= last), of_era)
        return fits

    def genre_totals(self, ids: Ints, values: Floats) -> Floats:
        """By genre, the sum of the values of the items that have it."""
        genres = self.genres.take(ids, axis=0)
        totals = np.bincount(genres.ravel(), values.repeat(genres.shape[1]), self.genre_count)
        totals[0] = 0
        return totals.astype(np.float64, copy=False)

    def total_overlap(self, left: Ints, right: Ints) -> Floats:
        """For each right item, the sum of its `genre_overlap` with the left ones."""
        totals = self.genre_totals(left, self._genre_weights.take(left))
        sums: Floats = totals.take(self.genres.take(right, axis=0)) @ np.ones(self.genres.shape[1])
        return sums * self._genre_weights.take(right)

    def genre_overlap(self, left: Ints, right: Ints) -> Floats:
        """The cosine between the genres of each left item and each right one."""
        if self.genre_count == 1:
            return np.zeros((len(left), len(right)), np.float32)
        genres = np.bincount(self.genres.take(left, axis=0).ravel())[1:].nonzero()[0] + 1
        overlap: Floats = self.genre_shares(left, genres) @ self.genre_shares(right, genres).T
        return overlap

    def genre_shares(self, ids: Ints, genres: Ints) -> Floats:
        """Items by the given genres; over all genres each item's row would have length 1."""
        own = self.genres.take(ids, axis=0)
        places = np.full(self.genre_count, len(genres))
        places[genres] = np.arange(len(genres))
        shares = np.zeros((len(ids), len(genres) + 1), np.float32)
        shares[np.arange(len(ids))[:, None], places[own]] = self._genre_weights.take(ids)[:, None]
        return shares[:, :-1]

    def genre_sums(self, by_genre: Floats) -> Floats:
        """By item id, the sum of its genres' values over the root of their number."""
        sums: Floats = self.genre_table @ by_genre.astype(np.float32)
        return sums
