import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine.scale import Scale
from engine.taste import ItemTable, Ratings
from engine.taste.data.fake_accounts import suspects
from engine.taste.data.items import Items
from engine.taste.data.matrix import RatingMatrix
from tests.engine.taste.communities import fit

SCALE = Scale(1, 7)
ITEMS = 600
TARGET = ITEMS - 1
QUALITY = np.random.default_rng(0).normal(4.2, 0.8, ITEMS)
FAME = 1 / (np.arange(ITEMS) + 15)


def honest_profile(random, items):
    profile = np.zeros(ITEMS)
    scores = QUALITY[items] + random.normal(0, 0.6) + random.normal(0, 1, len(items))
    profile[items] = scores.round().clip(1, 7)
    return profile


def community(members):
    """Members of six genres, who mostly rate the better-known items of their own."""
    random = np.random.default_rng(members)
    profiles = []
    for member in range(members):
        interest = FAME * np.where(np.arange(ITEMS) % 6 == member % 6, 8, 1)
        items = random.choice(ITEMS, random.integers(15, 60), False, interest / interest.sum())
        profiles.append(honest_profile(random, items))
    return np.array(profiles)


def fakes(kind, fillers, vote=7):
    random = np.random.default_rng(fillers)
    profiles = np.zeros((30, ITEMS))
    for profile in profiles:
        items = random.choice(ITEMS, fillers, replace=False)
        centre = QUALITY[items] if kind == "average" else 4.2
        profile[items] = random.normal(centre, 1.2, fillers).round().clip(1, 7)
    if kind == "bandwagon":
        profiles[:, :8] = 7
    profiles[:, TARGET] = vote
    return profiles


def flagged(*groups):
    """For each profile, in which 0 is unrated, whether it is suspected."""
    profiles = np.vstack(groups)
    members, items = profiles.nonzero()
    ratings = Ratings(members + 1, items + 1, profiles[members, items])
    matrix = RatingMatrix(SCALE, ratings, Items(ItemTable.flat(ratings.items), ratings.items))
    return np.isin(np.arange(len(profiles)) + 1, matrix.member_ids[suspects(matrix)])


@pytest.fixture(scope="module")
def crowd():
    return community(800)


@pytest.mark.parametrize("fillers", [20, 60, 150])
@pytest.mark.parametrize("kind", ["random", "average", "bandwagon"])
def test_accounts_that_push_an_item_are_found(crowd, kind, fillers):
    found = flagged(crowd, fakes(kind, fillers))
    assert found[-30:].sum() >= 27
    assert found[:-30].sum() <= 3


def test_accounts_that_bury_an_item_are_found(crowd):
    assert flagged(crowd, fakes("average", 40, vote=1))[-30:].sum() >= 27


def test_the_community_names_those_it_distrusts_until_they_are_forgotten(crowd):
    table = np.vstack([crowd, fakes("random", 60)])
    fitted = fit(
        {m: {i: s for i, s in enumerate(row, 1) if s} for m, row in enumerate(table, 1)}, quick=True
    )
    first, *rest = fitted.distrusted().tolist()
    assert sum(member > len(crowd) for member in rest) >= 26
    fitted.forget(first)
    assert fitted.distrusted().tolist() == rest


def test_odd_accounts_that_push_nothing_are_left_alone(crowd):
    assert not flagged(crowd, fakes("random", 40, vote=0)).any()


@pytest.mark.parametrize("members", [10, 30, 60, 150, 800])
def test_an_honest_community_is_left_alone(members):
    assert not flagged(community(members)).any()


@pytest.mark.parametrize("members", [60, 800])
def test_a_club_may_adore_its_album(members):
    profiles = community(members)
    profiles[:40, TARGET] = 7
    assert not flagged(profiles).any()


@pytest.mark.parametrize("questions", [range(20), range(0, 500, 25)])
def test_newcomers_may_take_one_interview_and_adore_one_album(crowd, questions):
    random = np.random.default_rng(1)
    newcomers = np.array(
        [honest_profile(random, random.choice(questions, 15, replace=False)) for _ in range(30)]
    )
    newcomers[:, TARGET] = 7
    assert not flagged(crowd, newcomers).any()


@pytest.mark.parametrize("scores", [np.full((80, 9), 7), np.full((80, 9), 4), np.eye(80) * 3])
def test_a_community_with_nothing_to_tell_apart_is_left_alone(scores):
    assert not flagged(scores.astype(float)).any()


@pytest.mark.filterwarnings("error")
@given(
    arrays(np.int8, st.tuples(st.integers(1, 90), st.integers(1, 8)), elements=st.integers(0, 7))
)
def test_a_handful_of_items_is_never_evidence(scores):
    assert not flagged(scores.astype(float)).any()
