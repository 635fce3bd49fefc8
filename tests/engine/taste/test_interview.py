import numpy as np

from engine.taste import Wanted
from tests.engine.taste.communities import fit, genre_of, starter_items, two_camps


def test_a_new_installation_asks_of_the_famous_across_genres():
    community = fit({}, starter_items())
    survey = community.questions(1, Wanted(), count=50)
    assert survey[:6] == [1, 2, 3, 4, 5, 6]
    assert len(set(survey)) == 50
    assert max(survey) <= 60
    assert community.questions(2, Wanted(), count=50) == survey


def test_picked_genres_lead():
    survey = fit({}, starter_items()).questions(1, Wanted(liked_genres=[5]), count=6)
    assert [genre_of(item) for item in survey].count(5) >= 4


def test_members_are_steered_to_what_others_have_rated():
    community = fit({}, starter_items())
    for member in range(2, 8):
        community.rate_many(member, {40: member, 41: 9 - member})
    assert set(community.questions(1, Wanted(), count=2)) == {40, 41}


def test_seeds_come_first_and_nothing_answered_comes_back():
    community = fit({1: {1: 5, 30: 6}}, starter_items())
    survey = community.questions(
        1, Wanted(), unknown=[2, 31], seeds=[30, 31, 55, 55, 101], count=60
    )
    assert survey[0] == 55
    assert sorted(survey) == sorted(set(range(1, 61)) - {1, 2, 30, 31})


def test_not_knowing_one_scene_turns_the_questions_to_another():
    scores = {
        member: {item: 1 + member * item % 7 for item in range(1 + member % 2, 41, 2)}
        for member in range(1, 81)
    }
    community = fit(scores)
    assert [item % 2 for item in community.questions(99, Wanted(), [1, 3], count=5)] == [0] * 5
    assert [item % 2 for item in community.questions(99, Wanted(), [2, 4], count=5)] == [1] * 5


def test_a_long_interview_asks_everything_once_and_follows_each_change():
    community = fit(two_camps(items=500, each=150))
    asked = list(community.scores(1))

    def ask(wanted):
        [item] = community.questions(1, wanted)
        community.rate(1, item, 4)
        asked.append(item)
        return item

    for _ in range(5):
        ask(Wanted())
    unasked = [item for item in range(1, 501) if item not in asked]
    assert ask(Wanted(known=unasked[:1])) == unasked[0]
    assert ask(Wanted(np.arange(501) == unasked[1])) == unasked[1]
    community.add_item(501)
    while community.questions(1, Wanted()):
        ask(Wanted())
    assert sorted(asked) == list(range(1, 502))
