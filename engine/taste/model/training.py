"""Which ratings a fit learns from, how much each counts, and what it yields."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.taste.arrays import Floats, Ints, filtered, places_in, with_data
from engine.taste.data.atlas_map import AtlasMap
from engine.taste.data.influence import Influence
from engine.taste.data.matrix import RatingMatrix
from engine.taste.model import carry_over
from engine.taste.model.features import Choices, common_genres, ticks
from engine.taste.model.fitting import Progress, Side, Standard, Weights, converge
from engine.taste.tuning import Features, Fitting, Outsized


@dataclass(frozen=True, slots=True)
class Fit:
    rows: Ints  # of the members
    columns: Ints  # of the items, rising
    places: Ints  # by column, where it is among those, or −1; one more −1 ends it
    standard: Standard
    noise: float
    members: Side
    items: Side
    choices: Choices  # a member's features
    genres: Ints  # those among an item's features, where they come last
    carried: carry_over.CarryOver
    atlas: AtlasMap  # its traits come just before the genres


def train(
    matrix: RatingMatrix,
    atlas: AtlasMap,
    influence: Influence,
    rows: Ints,
    *,
    quick: bool,
    progress: Progress | None,
) -> Fit:
    """Fit to the stated ratings in `rows`."""
    scores, columns = _narrowed(matrix, influence.trimmed(matrix.table(), rows))
    ids = matrix.item_ids[columns]
    by_member, by_item = _weights(
        scores, (matrix.member_ids[rows], ids), influence.shares[rows], influence.credence[rows]
    )
    say = by_member.shares.repeat(np.diff(scores.indptr))
    standard = Standard.of(matrix.scale, scores.data, say)
    scores = with_data(scores, standard.apply(scores.data))
    del say

    # The choices of an outsized member would be a pattern of their own, which only names them.
    ordinary = influence.shares[rows] == 1
    chosen, people = ticks(scores), int(np.count_nonzero(ordinary))
    usual = filtered(chosen, ordinary.repeat(np.diff(chosen.indptr)))
    patterns = 0 if quick else Features.PATTERNS
    choices = Choices.learn(usual, patterns, people)
    members = Side(choices.of_all(chosen), choices.bands(), by_member, Fitting.MEMBER_NOISE_DOUBT)
    audiences = Choices.learn(usual := usual.T.tocsr(), patterns, people)
    genres = common_genres(matrix.items.genres[ids], by_item.shares)
    traits = atlas.traits(ids)
    features = np.hstack([audiences.of_all(usual), traits, matrix.items.genre_shares(ids, genres)])
    items = Side(
        features, audiences.bands(traits.shape[1], len(genres)), by_item, Fitting.ITEM_NOISE_DOUBT
    )
    del chosen, usual

    artists = places_in(columns, matrix.artist_columns[columns])
    sweeps = Fitting.SWEEPS_WHEN_LARGE if scores.nnz > Fitting.LARGE else Fitting.SWEEPS
    sweeps = Fitting.QUICK_SWEEPS if quick else sweeps
    noise = converge(members, items, scores, artists, sweeps, progress)
    carried = carry_over.measure(matrix.items, ids, scores, members, items)
    places = places_in(columns, np.arange(matrix.width + 1))
    return Fit(
        rows, columns, places, standard, noise, members, items, choices, genres, carried, atlas
    )


def ceilings(shares: Floats) -> Floats:
    """However well an outsized member's scores are explained, each counts only so much."""
    return np.where(shares < 1, Outsized.CEILING, np.inf).astype(np.float32)


def _narrowed(matrix: RatingMatrix, scores: sparse.csr_array) -> tuple[sparse.csr_array, Ints]:
    """With only the columns that hold a score, and their artists. Also gives those columns."""
    used = np.zeros(matrix.width + 1, bool)
    used[scores.indices] = True
    used[matrix.artist_columns[used[:-1]]] = True
    columns = np.flatnonzero(used[:-1])
    if len(columns) < matrix.width:
        places = (used.cumsum(dtype=np.int32) - 1)[scores.indices]
        layout = (scores.data, places, scores.indptr)
        scores = sparse.csr_array(layout, shape=(scores.shape[0], len(columns)))
    return scores, columns


def _weights(
    scores: sparse.csr_array, ids: tuple[Ints, Ints], shares: Floats, credence: Floats
) -> tuple[Weights, Weights]:
    """For the members and for the items. An item has as much say as its raters, up to 1."""
    chosen = ticks(scores)
    raters = chosen.sum(axis=0)
    lone = (raters == 1).astype(np.float32)
    most_lone = max(Outsized.LONE_SHARE * np.count_nonzero(raters > 1), 2 * Outsized.LEAST_USUAL)
    lone_shares = np.minimum(shares, np.float32(most_lone) / np.maximum(chosen @ lone, 1))
    item_shares = np.minimum(np.where(lone, chosen.T @ lone_shares, chosen.T @ shares), 1)
    ones = np.ones_like(item_shares)
    return (
        Weights(ids[0], np.diff(scores.indptr), shares, credence, ceilings(shares)),
        Weights(ids[1], chosen.T @ credence, item_shares, ones, ones * np.inf),
    )
