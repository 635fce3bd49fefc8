"""`ringo doctor --online` and set-up's offer, with every outside service on a loopback port."""

import pytest

from tests.bot.loopback.server import TOKEN
from tests.engine.lookups.dumps import dump, publish
from tests.engine.lookups.services import KEY, Fault, Services, album, fresh, link, new_mbid

pytestmark = pytest.mark.slow
SPOTIFY = "https://open.spotify.com/artist/R"


@pytest.fixture
async def services():
    async with Services() as services:
        record = album("Pablo Honey", "1993")
        mbid = services.add_artist("Radiohead", albums=[record], links=[link(SPOTIFY)])
        services.urls[SPOTIFY] = ("artist", mbid)
        services.releases[new_mbid()] = record["id"]
        services.recordings[new_mbid()] = (mbid, [record["id"]])
        services.similar[mbid] = [(services.add_artist("Blur"), 5)]
        services.fresh.append(fresh("Blur", "New", "2026-01-01"))
        for user in ("rob", "rj"):
            services.listeners[user] = [("Blur", None, 9), ("Radiohead", mbid, 8)]
            services.played_albums[user] = [("Blur", "13", 9)]
        publish(services, dump([services.listeners["rob"]] * 5))
        services.files |= {"lastfm": b"", "movielens": b""}
        yield services


@pytest.fixture
def prelude(services):
    return f"""
import os
from dataclasses import replace
from bot.settings import Settings
from engine.lookups.downloads import PANELS
from engine.lookups.web import Addresses, Pace
online, loopback = Settings.online, dict(addresses={services.addresses!r}, pace=Pace(0.001))
Settings.online = lambda *given: replace(online(*given), **loopback)
PANELS |= {{n: replace(p, address={services.file_address("")!r} + n) for n, p in PANELS.items()}}
os.environ["RINGO_OFFLINE"] = "0"
"""


async def test_the_doctor_tries_every_kind_of_request_and_a_card(host, discord, services, prelude):
    doctor = await host.ringo(
        "doctor", "--online", "--channel", "55", prelude=prelude, LASTFM_KEY=KEY
    )
    assert doctor.status == 0, doctor.output
    assert {request.match_info.route.resource for request in services.requests} == services.kinds
    assert (doctor.output.count("Last.fm:"), len(discord.deleted)) == (3, 1)


async def test_the_doctor_names_each_fault_and_never_the_key(host, discord, services, prelude):
    services.faults.append(Fault(200, body=b'{"artists": 1}'))
    discord.forbidden.add("PUT")
    doctor = await host.ringo(
        "doctor", "--online", "--channel", "55", prelude=prelude, LASTFM_KEY="stale-key"
    )
    assert doctor.status == 1
    for words in (
        "cannot read",
        "refuses this Ringo's key",
        "Add Reactions",
        "ok     ListenBrainz",
    ):
        assert words in doctor.output
    assert "stale-key" not in doctor.output
    assert len(discord.deleted) == 1


async def test_setup_offers_the_listeners_and_goes_on_without_them(host, services, prelude):
    declined = await host.ringo("setup", typed=f"{TOKEN}\n", prelude=prelude)
    assert (declined.status, services.requests) == (0, [])
    assert "`ringo starter listenbrainz` does it later" in declined.output
    accepted = await host.ringo("setup", typed=f"{TOKEN}\n\ny\n", prelude=prelude)
    assert "2 artists, from 5 listeners" in accepted.output
    assert "Add the bot to your server" in accepted.output
