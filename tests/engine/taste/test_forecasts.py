import numpy as np
import pytest

from engine.taste import Confidence, Hints, Wanted
from tests.engine.taste.communities import albums_of, fit, starter_items, two_camps

ODD_FAN = {item: 7 if item % 2 else 1 for item in range(1, 11)}


@pytest.mark.parametrize("quick", [False, True])
def test_a_new_member_is_placed_in_their_camp_before_any_refit(quick):
    community = fit(two_camps(), quick=quick)
    assert not community.forecast(99, [21])[0].personal
    community.rate_many(99, ODD_FAN)
    loved, hated = community.forecast(99, [21, 22])
    assert loved.personal
    assert loved.score > 5.3
    assert hated.score < 2.7


def test_the_range_holds_about_four_in_five_held_out_scores():
    scores = two_camps(members=150, each=40)
    held = {m: {i: own.pop(i) for i in list(own)[:8]} for m, own in scores.items()}
    community = fit(scores)
    inside = [
        forecast.low <= score <= forecast.high
        for member, own in held.items()
        for forecast, score in zip(community.forecast(member, list(own)), own.values(), strict=True)
    ]
    assert 0.72 < np.mean(inside) < 0.9


def test_a_new_item_is_learnt_and_suggested_before_any_refit():
    community = fit(two_camps(members=20, items=30, each=15))
    community.add_item(500)
    (before,) = community.forecast(1, [500])
    assert before.confidence is Confidence.LOW
    for member in range(3, 21):
        community.rate(member, 500, 7 if member % 2 else 1)
    assert community.forecast(1, [500])[0].score > 5.5
    assert community.forecast(2, [500])[0].score < 2.5
    assert 500 in [pick.item for pick in community.suggest(1, Wanted())]


def test_a_members_own_score_is_left_out_of_its_forecast():
    scores = two_camps()
    community, forecasts = fit(scores | {1: scores[1] | {61: 4}}), []
    for score in (1, 7):
        community.rate(1, 61, score)
        forecasts.append(community.forecast(1, [61])[0].score)
    assert forecasts[0] == pytest.approx(forecasts[1], abs=1e-3)


def test_an_artist_known_only_through_albums_is_predicted_from_them():
    scores = {
        member: {album: score for artist, score in own.items() for album in albums_of(artist)[:2]}
        for member, own in two_camps().items()
    }
    community = fit(scores, starter_items())
    community.rate_many(99, ODD_FAN)
    artist, other, unrated_album, other_album = community.forecast(99, [21, 22, 321, 322])
    assert artist.score > other.score + 2
    assert unrated_album.score > other_album.score + 1


def test_the_ratings_named_as_weighing_most_move_the_forecast_most():
    community = fit({}, starter_items())
    community.rate_many(1, {1: 7, 2: 4, 3: 5, 4: 4, 5: 3})
    (most, *_) = community.evidence(1, 101).because
    assert most == (1, 7)
    before = community.forecast(1, [101])[0].score
    community.rate(1, 1, None)
    assert community.forecast(1, [101])[0].score < before - 1


def test_listeners_never_change_a_score():
    hints = Hints(np.arange(1000, 1040).repeat(2), np.tile([1, 2], 40), np.zeros((0, 2), int))
    plain, hinted = (fit(two_camps(), hints=h).forecast(1, range(1, 61)) for h in (None, hints))
    assert plain == hinted


def test_a_published_figure_is_not_shown_when_it_is_one_neighbours_score():
    strangers = {member: {8: 2, 9: 3, 20: 2} for member in (3, 4)}
    scores = {1: ODD_FAN, 2: ODD_FAN | {20: 6.3}} | strangers
    community = fit(scores, algorithm="constrained-pearson")
    assert community.forecasts(1, [20]).scores[0] == pytest.approx(6.3)
    assert community.forecast(1, [20])[0].score is None


def test_even_ten_members_are_seen_to_split_into_camps():
    scores = two_camps(members=10, items=20, each=12)
    community = fit(scores)
    for member, own in scores.items():
        unrated = [item for item in range(1, 21) if item not in own]
        liked = [forecast.score > 4 for forecast in community.forecast(member, unrated)]
        assert liked == [item % 2 == member % 2 for item in unrated]


def test_asking_about_a_member_does_not_change_their_forecast():
    community = fit({}, starter_items())
    community.rate_many(2, {1: 2, 2: 6, 13: 4})
    community.rate_many(1, ODD_FAN)
    before = community.forecast(1, [13, 101])
    community.evidence(1, 13)
    community.stats(1)
    community.suggest(1, Wanted())
    assert community.forecast(1, [13, 101]) == before
