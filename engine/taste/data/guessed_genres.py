"""Genres for the entries that have none, from who loves them. They steer lists, never scores."""

import numpy as np
from scipy import sparse

from engine.taste.arrays import Ints
from engine.taste.data.items import Items
from engine.taste.tuning import Knowing


def guessed_genres(items: Items, loved: sparse.csr_array) -> Ints:
    """Rows of (item, genre): those that most of its lovers' other loves have.

    `loved` has a row of ticks for each person, with item ids for columns.
    """
    has = items.genre_table.astype(bool).astype(np.float32)
    styled = np.diff(has.indptr) > 0
    bare = np.flatnonzero(~styled & (np.bincount(loved.indices, minlength=len(items)) > 0))
    if not (has.nnz and len(bare)):
        return np.zeros((0, 2), np.int64)
    tastes = (loved @ has * (1 / (loved @ styled.astype(np.float32) + 1))[:, None]).tocsr()
    tastes.data *= tastes.data > Knowing.BELONGING / 2
    tastes.eliminate_zeros()
    lovers = loved.T.tocsr()[bare]
    votes = (lovers @ tastes).tocoo()
    agreed = (
        votes.data / (lovers.sum(axis=1)[votes.row] + Knowing.LOVERS_DOUBT) >= Knowing.BELONGING
    )
    return np.column_stack([bare[votes.row[agreed]], votes.col[agreed]])
