"""What is shown rests only on the scores that the viewer may use."""

from dataclasses import astuple

import numpy as np
import pytest

from engine.taste import ALGORITHMS, Wanted
from tests.engine.taste.communities import albums_of, fit, seen_in, slow, starter_items, two_camps

VIEWER, FRIEND = 1, 3
MINE = {1: 7, 2: 6, 3: 1}


def server():
    """Twelve members who rate artists and their first albums. The viewer leaves artist 5 alone."""
    scores = two_camps(members=12, items=40, each=32)
    for own in scores.values():
        own |= {albums_of(artist)[0]: score for artist, score in list(own.items())[::2]}
    for item in (5, *albums_of(5)):
        scores[VIEWER].pop(item, None)
    scores[VIEWER] |= {7: 6, 107: 7}
    scores[FRIEND][9] = 6
    for item in (5, 105, 7, 107):
        scores[FRIEND].pop(item, None)
    return scores


def shown(community, items, seen):
    forecasts = community.forecast(VIEWER, items, seen)
    evidence = [community.evidence(VIEWER, item, seen) for item in items]
    figures = [figure for one in forecasts for figure in astuple(one)]
    return figures + [figure for one in evidence for figure in (one.figure, one.neighbors)]


@pytest.mark.parametrize("algorithm", [*ALGORITHMS[:2], *slow(ALGORITHMS[2:])])
@pytest.mark.parametrize(
    "item",
    [5, 105, 305, 7, 107, 9],
    ids=["artist", "album", "first rating", "mine too", "album of mine", "changed"],
)
def test_an_unreleased_score_shows_in_nothing_about_the_item_or_its_family(algorithm, item):
    scores = server()
    community, seen = fit(scores, starter_items(), algorithm=algorithm), seen_in(scores)
    asked = [item % 100, *albums_of(item % 100)] if algorithm == "ringo" else [item]
    before = shown(community, asked, seen)
    for score in (1, 7):
        community.rate(FRIEND, item, score)
        # A published method's weights rest on all that two members share, and move a little.
        assert shown(community, asked, seen) == pytest.approx(
            before, abs=0.004 if algorithm == "ringo" else 0.04
        )


def test_an_unreleased_score_hardly_shows_after_a_refit():
    scores = server()
    seen, said = seen_in(scores), {}
    for score in (1, 7):
        community = fit(scores | {FRIEND: scores[FRIEND] | {105: score}}, starter_items())
        said[score] = [community.forecast(VIEWER, [105], way)[0].score for way in (None, seen)]
    plain, guarded = np.subtract(said[7], said[1])
    assert plain > 0.5
    assert abs(guarded) < plain / 4


def test_a_pick_shows_the_guarded_forecast():
    scores = server()
    community, wanted = (
        fit(scores, starter_items()),
        Wanted(np.arange(6) == 5, seen=seen_in(scores)),
    )
    (before,) = community.suggest(VIEWER, wanted)
    community.rate(FRIEND, 5, 1)
    (after,) = community.suggest(VIEWER, wanted)
    assert (after.reason, after.because) == (before.reason, before.because)
    assert astuple(after.forecast) == pytest.approx(astuple(before.forecast), abs=0.004)


def test_seeing_everything_gives_nearly_the_plain_forecast():
    scores = server()
    community, items = fit(scores, starter_items()), [*range(1, 41), *range(101, 141)]
    plain, guarded = (
        np.array([one.score for one in community.forecast(VIEWER, items, seen)])
        for seen in (None, seen_in(scores))
    )
    assert np.abs(plain - guarded).mean() < 0.1


def test_with_nothing_to_see_nothing_is_personal_or_mainstream():
    community, nothing = fit(two_camps()), seen_in({})
    assert not any(one.personal for one in community.forecast(1, range(1, 61), nothing))
    stats = community.stats(1, nothing)
    assert (stats.correlation, stats.mainstream) == (None, None)
    assert community.evidence(1, 5, nothing).neighbors == 0


@pytest.mark.parametrize(
    ("private", "expected"),
    [
        ((), (pytest.approx(4.6), 5, False)),
        ((5, 6), (pytest.approx(20 / 3), 3, False)),
        ((4, 5, 6), (5, 2, True)),
        ((2, 3, 4, 5, 6), (5, 0, True)),
    ],
)
def test_the_neighbours_figure_takes_private_scores_three_or_more_at_a_time(private, expected):
    given = {2: 7, 3: 7, 4: 6, 5: 2, 6: 1}
    scores = {1: MINE} | {member: MINE | {9: score} for member, score in given.items()}
    evidence = fit(scores).evidence(1, 9, seen_in(scores, private))
    assert (evidence.figure, evidence.neighbors, evidence.rounded) == expected


def test_private_neighbours_count_equally_however_close_they_are():
    distant = {1: 7, 2: 3, 3: 2}
    scores = {1: MINE, 2: MINE | {9: 7}, 3: distant | {9: 1}, 4: distant | {9: 1}}
    community = fit(scores)
    assert community.evidence(1, 9).figure > 4
    assert community.evidence(1, 9, seen_in(scores, (2, 3, 4))).figure == 3


def test_an_artists_figure_uses_seen_albums_and_keeps_them_private():
    scores = {1: MINE} | {member: MINE | {109: 6, 209: 5.2} for member in (2, 3, 4)}
    community = fit(scores, starter_items())
    assert community.evidence(1, 9, seen_in(scores)).figure == pytest.approx(5.6)
    assert community.evidence(1, 9, seen_in(scores, (2, 3, 4))).figure == 6
    assert community.evidence(1, 9, seen_in(scores, (2,))).figure is None
