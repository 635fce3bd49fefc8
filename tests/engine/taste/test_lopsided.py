"""No one person's import makes others' answers worse."""

from functools import cache

import numpy as np
import pytest

from bench import shapes
from bench.lopsided import after_imports, every_choice, judge
from engine.evaluation import trials
from engine.evaluation.splits import Split, pick, shuffled_places
from engine.taste import ItemTable, Ratings, Wanted
from tests.engine.taste.communities import MUSIC, fit, two_camps

ITEMS = 150
QUALITY = np.random.default_rng(0).normal(0, 0.6, ITEMS + 1)


def honest(members, items, random):
    scores = random.normal(4.5 + QUALITY[items], 0.9).round().clip(1, 7)
    return Ratings(members, items, scores)


@cache
def light_server():
    """Nine members with 25 ratings each, who are judged on all the rest."""
    members, items = np.indices((9, ITEMS)).reshape(2, -1) + 1
    ratings = honest(members, items, np.random.default_rng(1))
    known = shuffled_places(ratings) < 25
    return Split(MUSIC, ItemTable.flat(items), pick(ratings, known), pick(ratings, ~known))


def error(server):
    return judge(trials.fit(server), server)[0]


@pytest.mark.parametrize(
    "junk",
    [
        pytest.param(junk, id=name, marks=[pytest.mark.slow] * (len(junk.items) > 10_000))
        for name, junk in shapes.junk(light_server())
    ],
)
def test_junk_moves_nobody_elses_error_before_or_after_a_refit(junk):
    server = light_server()
    before = error(server)
    for community in after_imports(server, [junk]):
        assert judge(community, server)[0] == pytest.approx(before, abs=0.01)


def test_an_honest_library_helps_before_and_after_a_refit():
    server, items = light_server(), np.arange(1, ITEMS + 1)
    library = honest(np.full(ITEMS, 50), items, np.random.default_rng(2))
    for community in after_imports(server, [library]):
        assert judge(community, server)[0] < error(server) - 0.005


def test_a_collector_who_takes_sides_informs_their_own_camp():
    scores = two_camps(members=12, items=40, each=20)
    scores[21] = {item: 6 if item % 2 else 2 for item in range(1, 201)}
    loved, hated = fit(scores).forecast(1, [101, 102])
    assert loved.score > hated.score + 1


def test_invented_names_stay_out_of_others_picks():
    scores = two_camps(members=10, items=60, each=20)
    junk = dict.fromkeys(range(1, 5000), 7)
    live = fit(scores)
    before = {pick.item for pick in live.suggest(1, Wanted())}
    live.rate_many(99, junk)
    for community in (live, fit(scores | {99: junk})):
        picked = {pick.item for pick in community.suggest(1, Wanted())}
        assert max(picked) <= 60
        assert len(picked & before) >= 6


def test_a_harsh_collector_does_not_sink_what_a_fan_would_love():
    """Tastes far apart: three collectors of one genre each, and light raters who know few names."""
    random, artists = np.random.default_rng(0), np.arange(1, 901)
    ids = np.arange(1, 3601)
    families = (ids - 1) % 900 + 1
    table = ItemTable(
        ids, np.where(ids > 900, families, 0), np.column_stack([ids, 1 + families % 3]), 0.0 * ids
    )
    scores = {
        member: {
            int(artist): float(
                np.clip(random.normal(6 - 2 * ((artist - member) % 3 > 0), 0.8), 1, 7)
            )
            for artist in random.choice(artists[:90], 25, replace=False)
        }
        for member in range(1, 10)
    }
    for genre, level in enumerate((2.5, 4, 5.5)):
        albums = ids[(ids > 900) & (families % 3 == genre)].tolist()
        scores[20 + genre] = {album: float(np.clip(random.normal(level), 1, 7)) for album in albums}
    unrated = [artist for artist in artists.tolist() if artist % 3 == 0 and artist not in scores[3]]
    said = fit(scores, table).forecasts(3, unrated).scores
    assert said.min() > 4
    assert said.mean() > 4.7


@pytest.mark.slow
def test_planted_tastes_are_found():
    assert error(shapes.planted()) < 0.763


@pytest.mark.slow
@pytest.mark.parametrize("pool", [shapes.music, shapes.films])
def test_no_one_to_three_real_libraries_make_light_raters_worse(shared, pool):
    people = pool(shared / "data")
    server = people.server(0)
    before = error(server)
    for libraries in every_choice(people):
        assert error(shapes.with_imports(server, *libraries)) < before + 0.005


@pytest.mark.slow
@pytest.mark.parametrize("pool", [shapes.music, shapes.films])
def test_the_range_holds_for_light_raters_beside_collectors(shared, pool):
    """Over several servers, as nine people's share varies by five points from luck alone."""
    people = pool(shared / "data")
    servers = [
        shapes.with_imports(people.server(seed), *libraries)
        for seed, libraries in enumerate(every_choice(people)[-6:])
    ]
    assert 0.77 <= np.mean([judge(trials.fit(server), server)[1] for server in servers]) <= 0.85
