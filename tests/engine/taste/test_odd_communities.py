"""Whatever the community, every question gets a labelled, finite answer."""

import pytest

from engine.taste import ALGORITHMS, Confidence, ItemTable, Reason, Wanted
from tests.engine.taste.communities import MUSIC, fit, seen_in, slow, starter_items

ODD = {
    "no ratings": {},
    "one rating": {1: {1: 7}},
    "one member": {1: {item: 1 + item % 7 for item in range(1, 11)}},
    "all sevens": {member: dict.fromkeys(range(member, member + 9), 7) for member in range(1, 9)},
    "all neutral": {member: dict.fromkeys(range(member, member + 9), 4) for member in range(1, 9)},
}
WANTS = [
    Wanted(),
    Wanted(albums=True),
    Wanted(genre=2, liked_genres=(1, 999)),
    Wanted(like=3),
    Wanted(like=99_999, albums=True),
    Wanted(adventurous=True),
    Wanted(albums=True, seen=seen_in({})),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("algorithm", [ALGORITHMS[0], *slow(ALGORITHMS[-3:])])
@pytest.mark.parametrize(
    "item_table", [ItemTable.flat([]), starter_items()], ids=["bare", "starter"]
)
@pytest.mark.parametrize("name", ODD)
def test_every_question_is_answered_without_false_confidence(name, item_table, algorithm):
    community = fit(ODD[name], item_table, algorithm=algorithm)
    for member in (0, 1):
        forecasts = community.forecast(member, [0, 1, 12, 12, 10**7])
        forecasts += community.forecast(member, [0, 1, 12, 10**7], seen_in(ODD[name]))
        for wanted in WANTS:
            picks = community.suggest(member, wanted) + community.avoid(member, wanted)
            forecasts += [pick.forecast for pick in picks]
            assert not {pick.item for pick in picks} & community.scores(member).keys()
            assert len(community.questions(member, wanted, [5, 10**7], [0, 10**7], 3)) <= 3
            assert len(community.together([member, 2], wanted)) <= 8
        for forecast in forecasts:
            assert not forecast.personal
            assert forecast.confidence is Confidence.LOW
            if algorithm == "ringo" or forecast.score is not None:
                assert MUSIC.low <= forecast.low <= forecast.score <= forecast.high <= MUSIC.high
        assert community.stats(member).correlation is None
        assert community.evidence(member, 10**7).figure is None
        assert community.evidence(member, 10**7, seen_in(ODD[name])).figure is None
        assert community.stats(member, seen_in(ODD[name])).correlation is None
        assert community.compare(member, 77).similarity is None
        assert member not in [n.member for n in community.neighbors(member).neighbors]
        assert 1 not in community.related(1, None)
        assert community.forecast(member, [], seen_in({})) == []


def test_nothing_personal_is_claimed_across_groups_with_nothing_in_common():
    scores = {
        member: {first + k: 1 + (k * 3 + member % 2) % 7 for k in range(12) if k != member % 12}
        for first, members in ((1, range(1, 21)), (101, range(21, 41)))
        for member in members
    }
    ours, theirs = fit(scores).forecast(1, [2, 105])
    assert ours.personal
    assert not theirs.personal
    assert theirs.confidence is Confidence.LOW


def test_a_stranger_on_a_new_installation_is_offered_the_famous():
    picks = fit({}, starter_items()).suggest(1, Wanted())
    assert [pick.item for pick in picks] == list(range(1, 9))
    assert {pick.reason for pick in picks} == {Reason.FAMOUS}


@pytest.mark.parametrize("algorithm", ["ringo", "average"])
def test_a_newcomer_cannot_read_off_a_lone_score(algorithm):
    others = {member: dict.fromkeys(range(3, 9), 2 + member) for member in (2, 3, 4)}
    community = fit({1: {1: 7, 2: 1}} | others, algorithm=algorithm)
    loved, hated = community.forecast(9, [1, 2])
    assert loved.score == hated.score
