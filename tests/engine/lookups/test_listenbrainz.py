import pytest

from engine.errors import RingoError
from engine.lookups.listenbrainz import ListenBrainz, SimilarArtist
from engine.lookups.plays import Played
from tests.engine.lookups.services import new_mbid


@pytest.mark.parametrize("username", ["listener", "a/b ?#%é"])
async def test_top_artists_are_fetched_afresh(services, web, username):
    low = new_mbid()
    services.listeners[username] = [("Can", None, 3), ("Low", low, 40)]
    expected = [Played("Low", low, 40), Played("Can", None, 3)]
    assert await ListenBrainz(web).top_artists(username) == expected
    services.listeners[username] = []
    assert await ListenBrainz(web).top_artists(username) == []


@pytest.mark.parametrize(
    ("username", "cause"), [("nobody", "no user"), ("..", "no user"), ("new", "not worked out")]
)
async def test_a_user_without_statistics(services, web, username, cause):
    services.listeners["new"] = None
    with pytest.raises(RingoError, match=cause):
        await ListenBrainz(web).top_artists(username)


async def test_similar_artists_are_ranked_against_the_closest(services, web):
    low, can, wire = new_mbid(), services.add_artist("Can", "German"), services.add_artist("Wire")
    services.similar[low] = [(can, 200), (None, 900), (new_mbid(), 5), (wire, 800), (can, None)]
    assert await ListenBrainz(web).similar_artists(low) == [
        SimilarArtist(wire, "Wire", "", 1),
        SimilarArtist(can, "Can", "German", 0.25),
    ]
