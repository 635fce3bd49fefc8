"""Accounts made in a batch to push one item up, or down.

Such accounts pad their profiles by lot, so they are strangers to every taste in the community
and to each other, and yet they agree on one item. A group is set aside only when all of that
holds. A club or an interview gives its members more in common than chance does, and a small
server cannot supply the evidence that is asked for.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.special import bdtrc, xlogy

from engine.scale import Scale
from engine.taste.arrays import Bools, Floats, Ints
from engine.taste.data.matrix import RatingMatrix
from engine.taste.tuning import Fakes


def suspects(matrix: RatingMatrix) -> Bools:
    """By row, whether the member belongs to a coordinated group."""
    scale, scores = matrix.scale, matrix.table()
    fakes = np.zeros(scores.shape[0], dtype=bool)
    if np.count_nonzero(np.diff(scores.indptr)) < Fakes.SMALLEST_COMMUNITY:
        return fakes
    telling = _telling(scale, scores)
    if not telling.any() or np.ptp(scores.data[telling]) == 0:
        return fakes
    choices = _ticks(scores, telling)
    standing = _standing(choices, scores.data[telling])
    for side in (scores.data >= scale.favourite, scores.data <= scale.low + scale.span / 4):
        votes = _ticks(scores, side)
        for item, share in _crowded_items(votes, standing):
            voters = votes[:, [item]].nonzero()[0]
            line = _dividing_line(standing[voters], min(Fakes.STRAGGLING * share, Fakes.WIDEST_NET))
            group = voters[standing[voters] <= line]
            others = np.setdiff1d(scores[:, [item]].tocoo().row, voters)
            dissenters = np.count_nonzero(standing[others] <= line) - line * len(others)
            expected = (len(voters) - len(group)) * line / (1 - line)
            crowd = len(group) >= max(Fakes.SMALLEST_GROUP, Fakes.CROWDING * expected)
            if (
                crowd
                and dissenters <= Fakes.DISSENT * len(group)
                and _are_strangers(choices, group, item)
            ):
                fakes[group] = True
                # Having found them, do not hold their other votes against honest company.
                standing[group] = 1
    return fakes


def _telling(scale: Scale, scores: csr_array) -> Bools:
    """The ratings that can tell a person from a padded profile."""
    items, top = scores.indices, scores.data >= scale.high
    shared = np.bincount(items) > 1
    bandwagon = np.bincount(items[top], minlength=len(shared)) >= Fakes.BANDWAGON
    telling: Bools = shared[items] & ~(top & bandwagon[items])
    return telling


def _ticks(scores: csr_array, keep: Bools) -> csr_array:
    ticks = csr_array((keep, scores.indices, scores.indptr), scores.shape, np.float32, copy=True)
    ticks.eliminate_zeros()
    return ticks


def _standing(choices: csr_array, scores: Floats) -> Floats:
    """Each member's rank by how much like a person they rate, from 0 (oddest) to 1."""
    counts = np.diff(choices.indptr)
    judged = np.flatnonzero(counts >= Fakes.FEWEST_RATINGS)
    evidence = _evidence_in_choices(choices) + _evidence_in_scores(choices, scores)
    oddest_first = judged[np.argsort(evidence[judged] / counts[judged])]
    standing = np.ones(len(counts))
    standing[oddest_first] = np.linspace(0, 1, len(judged))
    return standing


def _evidence_in_choices(choices: csr_array) -> Floats:
    """Log odds that a member's items come from a taste, and not by lot or by popularity.

    The tastes are a mixture of multinomials; a member's own ratings are left out of theirs.
    """
    members = np.arange(choices.shape[0])
    counts, raters = np.diff(choices.indptr), choices.sum(axis=0)
    popularity = np.maximum(raters - 1, 0) + 0.5
    popularity /= popularity.sum()
    padding = (Fakes.SMOOTHING * choices.nnz / Fakes.TASTES + 1) * popularity[:, None]
    random = np.random.default_rng(0)
    taste = random.integers(Fakes.TASTES, size=len(members))
    for _ in range(Fakes.ROUNDS):
        chosen = choices.T @ np.eye(Fakes.TASTES, dtype=np.float32)[taste]
        totals = chosen.sum(axis=0, dtype=float) + padding.sum()
        fit = choices @ np.log((chosen + padding) / totals, dtype=np.float32)
        own = choices @ np.log(np.maximum(chosen - 1, 0) + padding)
        fit[members, taste] = own[members, taste] - counts * np.log(totals[taste] - counts)
        # If all moved at once, like-minded members would swap places for ever.
        taste = np.where(random.random(len(members)) < 0.7, fit.argmax(axis=1), taste)
    by_lot = -counts * np.log(np.count_nonzero(raters))
    odds: Floats = fit.max(axis=1) - np.maximum(by_lot, choices @ np.log(popularity))
    return odds


def _evidence_in_scores(choices: csr_array, scores: Floats) -> Floats:
    """Log odds that a member's scores follow the consensus with a generosity of their own.

    A padded profile either ignores the items' means or copies them with no leaning at all.
    """

    def by_member(values: Floats) -> Floats:
        totals: Floats = csr_array((values, items, choices.indptr), choices.shape).sum(axis=1)
        return totals

    items, counts = choices.indices, np.diff(choices.indptr)
    scores = (scores - scores.mean()) / scores.std()
    totals = np.bincount(items, scores).astype(scores.dtype)
    surprise = scores - (totals[items] - scores) / (choices.sum(axis=0) + 2)[items]
    leaning, squares = by_member(surprise), by_member(surprise**2)
    explained = leaning**2 / np.maximum(counts, 1)
    noise = max((squares - explained).sum() / np.maximum(counts - 1, 1).sum(), 0.05)
    generosity = max(squares.sum() / len(scores) - noise, 0.02)
    copied = counts * np.log(noise) + squares / noise
    personal = (
        copied
        + np.log1p(counts * generosity / noise)
        - leaning**2 * generosity / (noise * (noise + counts * generosity))
    )
    odds: Floats = (np.minimum(copied, by_member(scores**2)) - personal) / 2
    return odds


def _crowded_items(votes: csr_array, standing: Floats) -> Iterator[tuple[int, float]]:
    """Items with too many odd voters for chance, each with the odd share that shows it best.

    The worst comes first, and `standing` is read afresh after each.
    """
    everyone = votes.sum(axis=0).astype(int)
    unseen = everyone >= Fakes.SMALLEST_GROUP
    tests = unseen.sum() * len(Fakes.ODD_SHARES)
    for _ in range(min(Fakes.MOST_INQUIRIES, unseen.sum())):
        odd = (
            votes.T @ (standing[:, None] < np.array(Fakes.ODD_SHARES)).astype(np.float32)
        ).astype(int)
        items, usual = np.flatnonzero(unseen), _usual_shares(odd, everyone)[unseen]
        # An honest item may well draw odd members at twice the usual odds.
        chance = bdtrc(odd[items] - 1, everyone[items, None], 2 * usual / (1 + usual))
        if chance.min() * tests > Fakes.FALSE_ALARM:
            return
        worst, share = np.unravel_index(chance.argmin(), chance.shape)
        unseen[items[worst]] = False
        yield int(items[worst]), float(Fakes.ODD_SHARES[share])


def _usual_shares(odd: Ints, everyone: Ints) -> Floats:
    """For each item, the share of odd votes on other items that are about as popular."""
    bands = np.log2(everyone + 1).astype(int)
    in_band = np.column_stack([np.bincount(bands, column) for column in odd.T])
    overall = odd.sum(axis=0) / everyone.sum()
    others = np.bincount(bands, everyone)[bands] - everyone
    shares: Floats = (in_band[bands] - odd + 100 * overall) / (others[:, None] + 100)
    return shares


def _dividing_line(standings: Floats, widest: float) -> float:
    """The standing at which a crowd of odd voters most likely gives way to honest ones."""
    lines = np.sort(standings).clip(1e-3, widest)
    below = np.arange(1, len(lines) + 1)
    above = len(lines) - below
    likelihood = xlogy(below, below / lines) + xlogy(above, above / (1 - lines))
    return float(lines[np.where(lines < widest, likelihood, -np.inf).argmax()])


def _are_strangers(choices: csr_array, group: Ints, item: int) -> bool:
    """Whether, the one item apart, they share no more than people picked by chance would."""
    theirs = np.delete(choices[group].sum(axis=0, dtype=float), item)
    everyones = np.delete(choices.sum(axis=0, dtype=float), item)
    counts = np.diff(choices.indptr)[group].astype(float)
    pairs = counts.sum() ** 2 - counts @ counts
    by_chance = pairs * (everyones @ (everyones - 1)) / everyones.sum() ** 2
    return bool(theirs @ (theirs - 1) <= by_chance + 3 * np.sqrt(2 * by_chance))
