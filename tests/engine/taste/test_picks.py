from collections import Counter

import numpy as np
import pytest

from engine.taste import ALGORITHMS, Hints, Reason, Wanted
from tests.engine.taste.communities import albums_of, fit, genre_of, starter_items, two_camps

# Loves genre 2, hates genre 3, and is lukewarm about genre 4.
LONER = {1: 7, 7: 7, 13: 6, 2: 1, 8: 2, 3: 4}


def items_of(picks):
    return [pick.item for pick in picks]


@pytest.mark.parametrize("algorithm", [name for name in ALGORITHMS if name != "average"])
def test_opposite_camps_get_opposite_lists(algorithm):
    scores = two_camps()
    community = fit(scores, algorithm=algorithm)
    for member in (1, 2):
        loves, hates = (
            items_of(ask(member, Wanted())) for ask in (community.suggest, community.avoid)
        )
        assert [item % 2 for item in loves] == [member % 2] * 8
        assert [item % 2 for item in hates] == [1 - member % 2] * 8
        assert not scores[member].keys() & {*loves, *hates}


def test_a_pick_shows_its_own_forecast_and_a_liked_item_as_its_reason():
    scores = two_camps()
    community = fit(scores)
    picks = community.suggest(1, Wanted())
    for pick, forecast in zip(picks, community.forecast(1, items_of(picks)), strict=True):
        assert pick.forecast.score == pytest.approx(forecast.score, abs=1e-4)
    reasons = [pick.because for pick in picks if pick.reason is Reason.SIMILAR_TO]
    assert reasons
    assert all(scores[1][item] > 4 for item in reasons)


def test_a_lone_seven_is_not_suggested_and_a_list_is_never_padded_with_dislikes():
    scores = two_camps()
    scores[3][61] = 7
    community = fit(scores)
    assert 61 not in items_of(community.suggest(1, Wanted()))
    assert community.suggest(1, Wanted(allowed=np.arange(61) % 2 == 0)) == []
    assert community.avoid(1, Wanted(allowed=np.arange(61) % 2 == 1)) == []


def test_the_only_member_gets_picks_from_the_genres_they_rated_well():
    community = fit({1: LONER}, starter_items())
    for picks, genre in (community.suggest(1, Wanted()), 2), (community.avoid(1, Wanted()), 3):
        assert {(p.reason, p.genre, genre_of(p.item)) for p in picks[:4]} == {
            (Reason.GENRE, genre, genre)
        }


def test_albums_are_varied_and_follow_a_loved_artist():
    picks = fit({1: LONER}, starter_items()).suggest(1, Wanted(albums=True))
    assert len(picks) == 8
    assert max(Counter(pick.item % 100 for pick in picks).values()) == 2
    assert picks[0].reason is Reason.SAME_ARTIST
    assert picks[0].item in albums_of(picks[0].because)


def test_options_steer_the_list():
    community = fit({1: LONER}, starter_items())

    def genres(**options):
        return {genre_of(item) for item in items_of(community.suggest(1, Wanted(**options)))}

    assert genres(genre=5) == {5}
    assert genres(like=4) == {genre_of(4)}
    assert genres(adventurous=True) <= {1, 5, 6}
    assert {genre_of(item) for item in community.related(4, None)} == {genre_of(4)}
    assert sorted(items_of(community.suggest(1, Wanted(allowed=np.arange(26) > 23)))) == [24, 25]


@pytest.mark.parametrize(
    "hints",
    [
        Hints(np.arange(1000, 1040).repeat(2), np.tile([1, 58], 40), np.zeros((0, 2), int)),
        Hints(np.zeros(0, int), np.zeros(0, int), np.array([[1, 58]])),
    ],
    ids=["listeners", "links"],
)
def test_outsiders_lead_to_what_no_member_has_rated(hints):
    community = fit({1: LONER}, starter_items(), hints)
    (first, *_) = community.suggest(1, Wanted())
    assert (first.item, first.reason, first.because) == (58, Reason.SIMILAR_TO, 1)
    assert community.related(1, None)[0] == 58


def test_what_one_of_a_group_would_hate_does_not_win_on_the_average():
    scores = two_camps()
    for member in range(9, 61):
        scores[member][61] = 5
    group = [1, 3, 5, 7, 2]
    picks = fit(scores).together(group, Wanted())
    assert (picks[0].item, picks[0].heard) == (61, 0)
    assert all(scores[2].get(pick.item, 7) > 2 for pick in picks)


@pytest.mark.parametrize(("given", "praised"), [((4, 4, 3), False), ((6, 5, 6), True)])
def test_a_pick_is_called_well_liked_only_if_its_raters_liked_it(given, praised):
    scores = {member: {1: score, 2: 7} for member, score in enumerate(given, 1)}
    [pick] = fit(scores).suggest(9, Wanted(allowed=np.arange(3) == 1))
    assert (pick.reason is Reason.POPULAR) == praised
