import asyncio

import pytest

from engine.lookups.listenbrainz import ListenBrainz
from engine.lookups.musicbrainz import MusicBrainz
from engine.lookups.web import LARGEST_REPLY, Busy
from tests.engine.lookups.services import Fault, new_mbid


def search(web, name="Low"):
    return MusicBrainz(web).search_artists(name)


async def test_a_passing_fault_is_retried(services, web):
    services.add_artist("Low")
    services.faults += [Fault(503, headers={"Retry-After": "soon"}), Fault(502)]
    assert [artist.name for artist in await search(web)] == ["Low"]


@pytest.mark.parametrize(
    ("fault", "state", "requests"),
    [
        (Fault(503), "busy", 3),
        (Fault(429), "busy", 3),
        (Fault(500), "down", 3),
        (Fault(404), "down", 1),
        (Fault(401), "refusing", 1),
        (Fault(301, headers={"Location": "/ws/2/artist"}), "refusing", 4),
        (Fault(200, body=b"<html>Maintenance</html>"), "cannot read", 1),
        (Fault(200, body=b'{"artists": [{"id": 3}]}'), "cannot read", 1),
        (Fault(200, body=b" " * (LARGEST_REPLY + 1)), "too large", 1),
    ],
)
async def test_a_lasting_fault_is_named_and_not_remembered(services, web, fault, state, requests):
    services.outage = fault
    with pytest.raises(Busy, match=f"MusicBrainz is .*{state}"):
        await search(web)
    assert len(services.requests) == requests
    services.outage = None
    assert await search(web) == []


@pytest.mark.parametrize("pace", [{"timeout": 0.02}, {"deadline": 0.02}])
async def test_a_stall_is_given_up_on(services, pace):
    services.outage = Fault(stall=30)
    async with services.web(**pace) as web:
        with pytest.raises(Busy, match="busy or slow"):
            await search(web)


async def test_a_server_that_is_gone(services, web):
    await services.stop()
    with pytest.raises(Busy, match="out of reach"):
        await search(web)


@pytest.mark.parametrize(
    "fault",
    [
        Fault(503, headers={"Retry-After": "3600"}),
        Fault(headers={"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-In": "50"}),
    ],
)
async def test_a_service_that_asks_for_a_rest_gets_one(services, web, fault):
    services.faults.append(fault)
    await asyncio.gather(search(web), return_exceptions=True)
    with pytest.raises(Busy, match="busy"):
        await search(web, "Wire")
    assert len(services.requests) == 1


async def test_each_service_has_one_pace_and_a_bounded_queue(services):
    async with services.web(interval=60, queue=1) as web:
        await search(web)
        waiting = asyncio.create_task(search(web, "Wire"))
        await asyncio.sleep(0)
        with pytest.raises(Busy, match="is busy just now"):
            await search(web, "Can")
        assert await ListenBrainz(web).similar_artists(new_mbid()) == []
        assert [request.path.split("/")[1] for request in services.requests] == ["ws", "labs"]
        waiting.cancel()


@pytest.mark.parametrize(
    ("pace", "requests"), [({}, 2), ({"cache_life": 0}, 3), ({"cache_bytes": 700}, 3)]
)
async def test_the_cache_is_bounded_in_time_and_size(services, pace, requests):
    async with services.web(**pace) as web:
        for name in ("Low", "Can", "Low"):
            await search(web, name)
    assert len(services.requests) == requests
