"""One member's top eight just after a new rating, beside LensKit."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from lenskit import recommend, topn_pipeline
from lenskit.als import BiasedMFScorer, ImplicitMFScorer
from lenskit.data import ItemList, RecQuery, from_interactions_df
from lenskit.knn import ItemKNNScorer, UserKNNScorer
from lenskit.pipeline import Component

from bench.datasets import Data
from bench.measure import new_ratings, rate_and_suggest, table, timed
from bench.peers import frame
from engine.evaluation.splits import Split
from engine.evaluation.trials import PICKS, fit
from engine.taste import Community, Wanted

ASKED, ROUNDS = 300, 10

# Given a new rating, prepares the work that is to be timed.
Entrant = Callable[[int, int, float], Callable[[], object]]


def run(data: Data) -> Iterator[str]:
    sets = {name: _medians(split) for name, split in data.splits()}
    entrants = next(iter(sets.values()))
    rows = [[who, *(f"{one[who] * 1000:.2f}" for one in sets.values())] for who in entrants]
    fastest = (min(t for who, t in one.items() if "LensKit" in who) for one in sets.values())
    ratios = (f"{t / one['Ringo']:.1f}×" for t, one in zip(fastest, sets.values(), strict=True))
    rows.append(["LensKit's fastest ÷ Ringo", *ratios])
    yield table("Top eight after a new rating: median, in ms", ["", *sets], rows)


def _medians(split: Split) -> dict[str, float]:
    """The entrants take turns, so that a change in the machine's load falls on all of them."""
    entrants: dict[str, Entrant] = {
        "LensKit biased ALS": _lenskit(BiasedMFScorer(), split),
        "LensKit implicit ALS": _lenskit(ImplicitMFScorer(), split),
        "LensKit item kNN": _lenskit(ItemKNNScorer(save_nbrs=200), split),
        "LensKit user kNN": _lenskit(UserKNNScorer(), split),
        "Ringo": partial(partial, rate_and_suggest, fit(split)),
        "Ringo, with a reason for each": partial(partial, _rate_and_explain, fit(split)),
    }
    news = new_ratings(split, min(ASKED, len(np.unique(split.train.members))))
    seconds: dict[str, list[float]] = {who: [] for who in entrants}
    for turn in range(ROUNDS):
        for who, prepare in entrants.items():
            works = [prepare(*new) for new in news[turn::ROUNDS]]
            seconds[who] += [timed(work)[1] for work in works]
    return {who: float(np.median(own)) for who, own in seconds.items()}


def _rate_and_explain(community: Community, member: int, item: int, score: float) -> object:
    community.rate(member, item, score)
    return community.suggest(member, Wanted(), PICKS)


def _lenskit(scorer: Component, split: Split) -> Entrant:
    """The query, which carries the new rating, is built before the clock starts."""
    train, pipeline = split.train, topn_pipeline(scorer, n=PICKS)
    pipeline.train(from_interactions_df(frame(train)))

    def prepare(member: int, item: int, score: float) -> Callable[[], object]:
        own = train.members == member
        history = ItemList(
            item_ids=np.append(train.items[own], item), rating=np.append(train.scores[own], score)
        )
        return partial(recommend, pipeline, RecQuery(user_id=member, user_items=history), PICKS)

    return prepare
