import asyncio
import itertools
from dataclasses import replace

import numpy as np
import pytest

from engine import RingoError, Wish
from engine.service.posts import Post
from engine.tallies import Chart
from tests.engine.installation import SERVER, installed
from tests.engine.service.probes import Server

PROBES = ("watching", "subtracting", "copying")


@pytest.fixture
async def home(data_folder):
    async with installed(data_folder) as installation:
        yield installation


async def tally(home, name, account=99, server=SERVER, here=False):
    viewer = await home.viewer(account, server)
    found = await home.ringo.dossiers.tally(viewer, await home.find(99, name), here=here)
    return found and (found.ratings, round(found.mean, 2))


async def rated(home, name, scores, first=1):
    for account, score in enumerate(scores, first):
        await home.rate(account, name, score)


async def test_scores_given_at_once_make_a_batch_and_are_undone_singly(home):
    item, viewers = await home.find(99, "Prince"), [await home.viewer(n) for n in range(1, 5)]
    ratings = (home.ringo.ratings.rate(one, item, n) for n, one in enumerate(viewers, 1))
    versions = await asyncio.gather(*ratings)
    assert await tally(home, "Prince") == (4, 2.5)
    await home.ringo.history.undo(viewers[1], versions[1])
    scores = [(await home.ringo.ratings.opinion(one, item)).score for one in viewers]
    assert scores == [1, None, 3, 4]
    assert await tally(home, "Prince") is None


async def test_private_scores_enter_tallies_charts_and_predictions_four_at_a_time(home):
    for name, score in (("Queen", 7), ("Blur", 2), ("Nas", 5), ("Low", 6), ("Slint", 3)):
        await home.rate(99, name, score)
    viewer, seen = await home.viewer(99), []
    for account in range(1, 10):
        item = await home.rate(account, "Prince", 7)
        chart = await home.ringo.dossiers.chart(viewer, Wish(home.music), Chart.TOP, here=False)
        predicted = (await home.ringo.advice.predict(viewer, item)).forecast.score
        seen.append(
            (await tally(home, "Prince"), [s.ratings for _, s in chart], round(predicted, 1))
        )
    assert [len(list(same)) for _, same in itertools.groupby(seen)] == [3, 4, 2]
    assert [view[:2] for view in seen[2::3]] == [(None, []), ((4, 7), [4]), ((8, 7), [8])]


async def test_a_change_waits_for_three_more_and_a_cleared_score_takes_its_batch_with_it(home):
    await rated(home, "Prince", [2, 2, 2, 2, 6, 6, 6, 6])
    await rated(home, "Prince", [3, 3, 3])
    assert await tally(home, "Prince") == (8, 4)
    await home.rate(9, "Prince", 7)
    assert await tally(home, "Prince") == (9, 4.67)
    await home.rate(5, "Prince", None)
    assert await tally(home, "Prince") == (5, 3.6)
    await rated(home, "Prince", [4, 4, 4], first=10)
    assert await tally(home, "Prince") == (5, 3.6)
    await home.rate(13, "Prince", 4)
    assert (await tally(home, "Prince"))[0] == 12


async def test_an_erasure_takes_its_batch_with_it(home):
    await rated(home, "Prince", [1, 2, 3, 4, 6, 6, 6, 6])
    await home.ringo.erasure.forget(await home.viewer(2))
    assert await tally(home, "Prince") == (4, 6)


async def test_reactions_count_at_once_and_give_no_cover(home):
    await home.ringo.posts.keep(post := Post(1, 1, SERVER, (await home.find(1, "Prince")).id))
    for account in (1, 2, 3):
        await home.ringo.posts.react(post, account, 7)
    await home.rate(4, "Prince", 1)
    assert await tally(home, "Prince", here=True) == (3, 7)
    assert await tally(home, "Prince", server=901) is None


async def test_a_reaction_does_not_give_away_the_private_score_that_it_replaces(home):
    await rated(home, "Prince", [1, 5, 5, 5])
    await home.ringo.posts.keep(post := Post(1, 1, SERVER, (await home.find(1, "Prince")).id))
    await home.ringo.posts.react(post, 1, 7)
    assert await tally(home, "Prince") == (1, 7)


async def test_an_open_score_shows_at_once_in_that_server_alone_and_gives_no_cover(home):
    await home.viewer(1, 901)
    await home.ringo.members.set_open(await home.viewer(1), True)
    await rated(home, "Prince", [7, 2, 2, 2])
    assert [await tally(home, "Prince", server=s) for s in (SERVER, 901, None)] == [
        (1, 7),
        None,
        (1, 7),
    ]


async def test_a_batch_is_hidden_again_once_its_members_have_become_open(home):
    await rated(home, "Prince", [7, 7, 7, 1])
    for account in (1, 2, 3):
        await home.ringo.members.set_open(await home.viewer(account), True)
    assert await tally(home, "Prince") == (3, 7)


async def test_nobody_can_be_compared_with_or_counted_as_a_neighbour_until_they_are_open(home):
    for name, score in (("Queen", 7), ("Blur", 1), ("Nas", 6)):
        await rated(home, name, [score, score])
    profiles, viewer = home.ringo.profiles, await home.viewer(1)
    with pytest.raises(RingoError, match="not chosen to be open"):
        await home.ringo.comparisons.compare(viewer, home.music, (await home.viewer(2)).member)
    assert await profiles.neighbors(viewer, home.music) == []
    await home.ringo.members.set_open(await home.viewer(2), True)
    assert [one.name for one in await profiles.neighbors(viewer, home.music)] == ["Member 2"]
    assert await profiles.neighbors(await home.viewer(1, 901), home.music) == []


@pytest.mark.parametrize("seed", range(4))
async def test_no_two_views_differ_by_fewer_than_three_private_scores(home, seed):
    """In any scope, whatever is rated, changed or cleared between them."""
    dice, item = np.random.default_rng(seed), await home.find(1, "Prince")
    members = [await home.viewer(account, SERVER + account % 2) for account in range(1, 25)]
    watchers = [await home.viewer(99, server) for server in (SERVER, SERVER + 1)]
    visibility, views = home.ringo.dossiers.visibility, set()
    for _ in range(120):
        score = None if dice.random() < 0.1 else dice.integers(10, 71) / 10
        await home.ringo.ratings.rate(members[dice.integers(len(members))], item, score)
        for watcher, here in itertools.product(watchers, (False, True)):
            sight = visibility.sight(watcher, here=here)
            usable = await home.ringo.state.models.ask(
                "music", lambda m, s=sight: m.tallies.usable(s)
            )
            views.add(frozenset(zip(usable.members.tolist(), usable.tenths.tolist(), strict=True)))
    assert len(views) > 10
    assert min(len({m for m, _ in a ^ b}) for a, b in itertools.combinations(views, 2)) >= 3


@pytest.mark.slow
async def test_the_probes_do_find_open_members_scores(home):
    server = await Server(home, 5).settle(is_open=True)
    for probe, gain in zip(PROBES, (0.5, 0.5, 0.1), strict=True):
        without, probed = (await getattr(server, probe)(80)).exact()
        assert probed > without + gain, probe


@pytest.mark.slow
@pytest.mark.parametrize("probe", PROBES)
@pytest.mark.parametrize("size", [5, 12, 500])
async def test_probing_finds_a_private_score_little_more_often_than_guessing(home, size, probe):
    server = await Server(home, size).settle()
    without, probed = (await getattr(server, probe)(600)).exact()
    assert probed <= without + 0.1


async def test_a_strangers_wording_does_not_take_the_place_of_a_leavers(home):
    names = home.ringo.names
    await names.add(await home.viewer(1, 901), home.music, "HARBOUR LIGHTS")
    item = await names.add(await home.viewer(2), home.music, "Harbour Lights")
    await home.ringo.ratings.rate(await home.viewer(3), item, 6)

    async def without_the_adder(server, account):
        return None if account == 2 else "Someone"

    viewer = replace(await home.viewer(3), roll_call=without_the_adder)
    assert (await names.get(viewer, item.id)).name == "Harbour Lights"
