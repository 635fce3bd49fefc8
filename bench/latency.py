"""One member's top eight just after a new rating, beside LensKit."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from lenskit import recommend, topn_pipeline
from lenskit.als import BiasedMFScorer, ImplicitMFScorer
from lenskit.data import ItemList, RecQuery, from_interactions_df
from lenskit.knn import ItemKNNScorer, UserKNNScorer
from lenskit.pipeline import Component

from bench.datasets import Data
from bench.measure import new_ratings, rate_and_suggest, table, timed, verdict
from bench.peers import frame
from engine.evaluation.splits import Split
from engine.evaluation.trials import PICKS, fit

ASKED = 300


def run(data: Data) -> Iterator[str]:
    split = data.split("ml-100k")
    news, community = new_ratings(split, ASKED), fit(split)
    ours = np.median([timed(partial(rate_and_suggest, community, *new))[1] for new in news])
    scorers = {
        "biased ALS": BiasedMFScorer(),
        "implicit ALS": ImplicitMFScorer(),
        "item kNN": ItemKNNScorer(save_nbrs=200),
        "user kNN": UserKNNScorer(),
    }
    rows = [["Ringo", f"{ours * 1000:.2f} ms", "", ""]]
    for name, scorer in scorers.items():
        theirs, goal = _lenskit_seconds(scorer, split, news), 5 if name == "user kNN" else 2
        met = f"{goal}×: {verdict(theirs >= goal * ours)}"
        rows.append([f"LensKit {name}", f"{theirs * 1000:.2f} ms", f"{theirs / ours:.1f}×", met])
    yield table("Top eight after a new rating", ["ml-100k u1", "Median", "Ratio", "Target"], rows)


def _lenskit_seconds(scorer: Component, split: Split, news: list[tuple[int, int, float]]) -> float:
    """The query, which carries the new rating, is built before the clock starts."""
    train, pipeline = split.train, topn_pipeline(scorer, n=PICKS)
    pipeline.train(from_interactions_df(frame(train)))
    seconds = []
    for member, item, score in news:
        own = train.members == member
        history = ItemList(
            item_ids=np.append(train.items[own], item), rating=np.append(train.scores[own], score)
        )
        query = RecQuery(user_id=member, user_items=history)
        seconds.append(timed(partial(recommend, pipeline, query, PICKS))[1])
    return float(np.median(seconds))
