from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine.scale import Scale
from engine.taste import Hints, ItemTable, Ratings, Wanted
from engine.taste.data.atlas_map import AtlasMap
from engine.taste.data.fake_accounts import says
from engine.taste.data.influence import Influence
from engine.taste.data.items import Items
from engine.taste.data.matrix import RatingMatrix
from engine.taste.tuning import Blocs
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


@cache
def community(members):
    """Members of six genres, who mostly rate the better-known items of their own."""
    random = np.random.default_rng(members)
    profiles = []
    for member in range(members):
        interest = FAME * np.where(np.arange(ITEMS) % 6 == member % 6, 8, 1)
        items = random.choice(ITEMS, random.integers(15, 60), False, interest / interest.sum())
        profiles.append(honest_profile(random, items))
    return np.array(profiles)


def fakes(count, padding, size=20, vote=7):
    random = np.random.default_rng(size)
    profiles, shared = np.zeros((count, ITEMS)), random.choice(ITEMS, size, replace=False)
    for profile in profiles:
        items = shared if padding == "shared" else random.choice(ITEMS, size, replace=False)
        centre = 4.2 if padding in ("random", "bandwagon") else QUALITY[items]
        profile[items] = random.normal(centre, 1.2, size).round().clip(1, 7)
    if padding == "bandwagon":
        profiles[:, :8] = 7
    profiles[:, TARGET] = vote
    return profiles


def matrix_of(*groups):
    """From profiles in which 0 is unrated. Members and items are numbered from 1."""
    profiles = np.vstack(groups)
    members, items = profiles.nonzero()
    ratings = Ratings(members + 1, items + 1, profiles[members, items])
    return RatingMatrix(SCALE, ratings, Items(ItemTable.flat(ratings.items), ratings.items))


def atlas_of(matrix, links=()):
    return AtlasMap(matrix.items, replace(Hints.none(), links=np.array(links, int).reshape(-1, 2)))


def says_of(*groups, links=()):
    matrix = matrix_of(*groups)
    return says(matrix, atlas_of(matrix, links))[matrix.member_ids.argsort()]


def fitted(*groups):
    profiles = enumerate(np.vstack(groups), 1)
    return fit({m: {i: s for i, s in enumerate(row, 1) if s} for m, row in profiles})


@pytest.mark.parametrize("vote", [1, 7])
@pytest.mark.parametrize(("members", "count"), [(30, 10), (400, 30)])
@pytest.mark.parametrize(
    ("padding", "size"),
    [("random", 0), ("random", 3), ("random", 20), ("average", 60), ("bandwagon", 20)],
)
def test_strangers_who_push_an_item_keep_a_small_part_of_their_say(
    members, count, padding, size, vote
):
    say = says_of(community(members), fakes(count, padding, size, vote))
    assert say[members:].mean() < 0.15
    assert say[:members].mean() > 0.95


@pytest.mark.parametrize("count", [10, 20, 40])
def test_accounts_that_share_their_padding_gain_nothing_by_their_number(count):
    say = says_of(community(400), fakes(count, "shared"))[400:]
    assert 3 < say.sum() < 8
    assert say.min() > Blocs.SET_ASIDE


@pytest.mark.parametrize("vote", [1, 7])
def test_a_push_barely_reaches_the_members_of_a_small_server(vote):
    def predictions(community):
        return np.concatenate([community.forecasts(m, [TARGET + 1]).scores for m in range(1, 31)])

    server = community(30).copy()
    server[:3, TARGET] = 4
    pushed = fitted(server, fakes(7, "average", vote=vote))
    assert abs(np.mean(predictions(pushed) - predictions(fitted(server)))) < 0.3
    picks = [pick.item for member in range(1, 31) for pick in pushed.suggest(member, Wanted())]
    assert TARGET + 1 not in picks


def test_the_community_names_those_it_sets_aside_until_they_are_forgotten():
    pushed = fitted(community(150), fakes(20, "random", 0))
    assert pushed.distrusted().tolist() == list(range(151, 171))
    pushed.forget(151)
    assert pushed.distrusted().tolist() == list(range(152, 171))


def test_a_member_who_is_set_aside_keeps_their_scores_and_gets_answers():
    pushed = fitted(community(150), fakes(20, "random", 0))
    pushed.rate(151, 1, 2)
    assert 151 in pushed.distrusted()
    assert pushed.scores(151) == {1: 2, TARGET + 1: 7}
    assert np.isfinite(pushed.forecasts(151, [2, 3]).scores).all()
    assert len(pushed.suggest(151, Wanted())) == 8


def test_far_apart_tastes_that_the_atlas_knows_may_all_hate_one_item():
    fans = np.zeros((12, ITEMS))
    for place, fan in enumerate(fans):
        fan[6 * place : 6 * place + 6] = 6
    fans[:5, TARGET] = 1
    links = [(item, item + 1) for item in range(1, 72) if item % 6]
    assert says_of(fans)[:5].max() < 0.5
    assert (says_of(fans, links=links) == 1).all()
    assert says_of(fans, fakes(8, "random", 3), links=links)[12:].max() < 0.1


def test_nobody_is_set_aside_on_a_small_server():
    say = says_of(community(30), fakes(20, "random", 0))[30:]
    assert ((say > 0) & (say < Blocs.SET_ASIDE)).all()


@pytest.mark.parametrize("added", [1, 500])
def test_rating_more_does_not_lift_the_bound_before_the_next_fit(added):
    matrix = matrix_of(community(30), fakes(6, "random", 0))
    say, row = says(matrix, atlas_of(matrix)), matrix.row(31)
    influence = Influence(matrix, say)
    for change in matrix.rate(
        31, matrix.item_ids[:added], np.resize([2.0, 6.0], added)[: matrix.width]
    ):
        influence.note(change)
    influence.judge(row)
    assert influence.credence[row] <= say[row] < 0.2
    raters = matrix.raters(np.arange(matrix.width))
    heard = np.bincount(raters.places, influence.reach[raters.rows])
    assert influence.audiences() == pytest.approx(heard, abs=1e-4)


def test_a_huge_import_of_top_scores_does_not_cover_for_a_push():
    profiles = np.vstack([community(30), fakes(10, "random")])
    junk = np.repeat([0, 7], [ITEMS, 5000])
    assert says_of(np.pad(profiles, ((0, 0), (0, 5000))), junk)[30:40].mean() < 0.15


def test_odd_accounts_that_push_nothing_are_left_alone():
    assert says_of(community(400), fakes(30, "random", 40, vote=0)).min() == 1


@pytest.mark.parametrize("members", [3, 10, 30, 150, 400])
def test_an_honest_community_is_left_alone(members):
    assert says_of(community(members)).min() == 1


def test_established_members_may_all_adore_one_album():
    profiles = community(400).copy()
    profiles[:40, TARGET] = 7
    assert says_of(profiles)[:40].mean() > 0.97


def test_newcomers_who_rate_well_known_names_may_adore_one_album():
    random = np.random.default_rng(1)
    newcomers = np.array([honest_profile(random, random.choice(40, 10, False)) for _ in range(30)])
    newcomers[:, TARGET] = 7
    assert says_of(community(400), newcomers)[400:].mean() > 0.97


@pytest.mark.parametrize("members", [5, 12, 30])
def test_a_new_server_may_have_one_favourite(members):
    random = np.random.default_rng(members)
    profiles = np.array(
        [honest_profile(random, random.choice(ITEMS, 5, False)) for _ in range(members)]
    )
    profiles[:, TARGET] = 7
    assert says_of(profiles).min() == 1


def test_a_dozen_newcomers_with_nothing_in_common_are_left_alone():
    assert says_of(np.kron(np.eye(12), [7.0, 7, 7, 6, 4, 1])).min() == 1


def test_a_whole_server_may_give_the_clubs_album_the_top_score():
    profiles = community(30).copy()
    profiles[:, TARGET] = 7
    assert says_of(profiles).min() == 1


@pytest.mark.parametrize(("count", "least"), [(3, 1), (10, 0.3)])
def test_friends_with_a_taste_of_their_own_are_still_heard(count, least):
    random = np.random.default_rng(count)
    friends = np.array(
        [honest_profile(random, TARGET - random.choice(25, 20, False)) for _ in range(count)]
    )
    friends[:, TARGET] = 7
    assert says_of(community(30), friends)[30:].min() >= least


@pytest.mark.parametrize("scores", [np.full((80, 9), 7), np.full((80, 9), 4), np.eye(80) * 3])
def test_a_community_with_nothing_to_tell_apart_is_left_alone(scores):
    assert says_of(scores.astype(float)).min() == 1


@pytest.mark.filterwarnings("error")
@given(
    arrays(np.int8, st.tuples(st.integers(1, 90), st.integers(1, 8)), elements=st.integers(0, 7))
)
def test_at_least_half_of_any_community_count_in_full(scores):
    say = says_of(scores.astype(float))
    assert ((say > 0) & (say <= 1)).all()
    assert 2 * np.count_nonzero(say == 1) >= len(say)
