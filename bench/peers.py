"""The other libraries. A predictor is fitted to a split, and gives a function for its test rows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import surprise
from implicit.cpu.als import AlternatingLeastSquares
from lenskit import predict, recommend, topn_pipeline
from lenskit.als import BiasedMFScorer, ImplicitMFScorer
from lenskit.data import ItemList, from_interactions_df
from lenskit.knn import ItemKNNScorer, UserKNNScorer
from lenskit.pipeline import predict_pipeline
from lenskit.training import TrainingOptions
from myfm import MyFMRegressor, RelationBlock
from scipy import sparse

from engine.evaluation.splits import Split, by_member
from engine.evaluation.trials import PICKS, Picks
from engine.taste import Floats, Ints, Ratings

Predict = Callable[[], Floats]


def frame(ratings: Ratings) -> pd.DataFrame:
    return pd.DataFrame(
        {"user_id": ratings.members, "item_id": ratings.items, "rating": ratings.scores}
    )


def fit_surprise(make: Callable[[], surprise.AlgoBase], split: Split) -> Predict:
    reader = surprise.Reader(rating_scale=(split.scale.low, split.scale.high))
    model = make().fit(
        surprise.Dataset.load_from_df(frame(split.train), reader).build_full_trainset()
    )
    asked = list(zip(split.test.members.tolist(), split.test.items.tolist(), strict=True))
    return lambda: np.array([model.predict(member, item).est for member, item in asked])


def fit_lenskit(split: Split) -> Predict:
    """Biased ALS, which falls back on the biases alone."""
    pipeline, test = predict_pipeline(BiasedMFScorer()), split.test
    pipeline.train(from_interactions_df(frame(split.train)), TrainingOptions(rng=0))

    def scores() -> Floats:
        scores = np.empty(len(test.scores))
        for member, rows in by_member(test):
            scores[rows] = predict(pipeline, member, ItemList(test.items[rows])).scores()
        return scores.clip(split.scale.low, split.scale.high)

    return scores


def fit_myfm(split: Split) -> Predict:
    """Bayesian SVD++ with implicit features on both sides: rank 10, 200 sweeps."""
    train, test, count = split.train, split.test, len(split.train.scores)
    _, members = np.unique(np.append(train.members, test.members), return_inverse=True)
    _, items = np.unique(np.append(train.items, test.items), return_inverse=True)
    height, width = members.max() + 1, items.max() + 1
    rated = sparse.csr_array((np.ones(count), (members[:count], items[:count])), (height, width))
    by_member, by_item = _with_implicit(rated), _with_implicit(rated.T)

    def blocks(rows: slice) -> list[RelationBlock]:
        return [RelationBlock(members[rows], by_member), RelationBlock(items[rows], by_item)]

    model = MyFMRegressor(rank=10, random_seed=0).fit(
        None,
        train.scores,
        blocks(slice(count)),
        n_iter=200,
        group_shapes=[height, width, width, height],
    )
    ends = split.scale.low, split.scale.high
    return lambda: model.predict(None, blocks(slice(count, None))).clip(*ends)


def _with_implicit(rated: sparse.csr_array) -> sparse.csr_matrix:
    """Each row's own indicator, then what it rated over the root of how much."""
    scaled = sparse.diags_array(np.maximum(rated.sum(axis=1), 1) ** -0.5) @ rated
    return sparse.csr_matrix(sparse.hstack([sparse.eye_array(rated.shape[0]), scaled]))


PREDICTORS: dict[str, Callable[[Split], Predict]] = {
    "Surprise biases": partial(fit_surprise, partial(surprise.BaselineOnly, verbose=False)),
    "Surprise kNN": partial(
        fit_surprise,
        lambda: surprise.KNNBaseline(
            sim_options={"name": "pearson_baseline", "user_based": False}, verbose=False
        ),
    ),
    "Surprise SVD": partial(fit_surprise, partial(surprise.SVD, random_state=0)),
    "Surprise SVD++": partial(
        fit_surprise, partial(surprise.SVDpp, random_state=0, cache_ratings=True)
    ),
    "LensKit ALS": fit_lenskit,
    "myFM": fit_myfm,
}


class Setting(NamedTuple):
    """Of implicit's ALS, on who rated what or on their favourites alone."""

    factors: int
    ridge: float
    alpha: float
    favourites_only: bool = False


def fit_implicit(split: Split, setting: Setting, seed: int = 0) -> Callable[[Ints], Picks]:
    """Gives a function for some members' picks, among which is nothing that they rated."""
    train, shape = split.train, (split.members.max() + 1, len(split.parents))
    cells = (train.members.astype(np.int32), train.items.astype(np.int32))
    taught = rated = sparse.csr_matrix((np.ones(len(train.scores), np.float32), cells), shape)
    if setting.favourites_only:
        liked = train.scores >= split.scale.favourite
        taught = sparse.csr_matrix((liked, cells), shape, np.float32)
        taught.eliminate_zeros()
    model = AlternatingLeastSquares(*setting[:3], num_threads=1, random_state=seed)
    model.fit(taught, show_progress=False)

    def picks(members: Ints) -> Picks:
        items, _ = model.recommend(members, rated[members], PICKS)
        return dict(zip(members.tolist(), items.tolist(), strict=True))

    return picks


def lenskit_picks(split: Split, members: list[int]) -> Iterator[tuple[str, Picks]]:
    """From each of three scorers of who chose what."""
    chosen = from_interactions_df(frame(split.train).drop(columns="rating"))
    for scorer in (
        ItemKNNScorer(feedback="implicit"),
        UserKNNScorer(feedback="implicit"),
        ImplicitMFScorer(),
    ):
        pipeline = topn_pipeline(scorer, n=PICKS)
        pipeline.train(chosen)
        yield (
            type(scorer).__name__,
            {m: recommend(pipeline, m, PICKS).ids().tolist() for m in members},
        )
