"""`ringo doctor --online` and set-up's offer, with every outside service on a loopback port."""

import pytest

from tests.bot.loopback import refusals
from tests.bot.loopback.payloads import SERVER, category_of, channel_of
from tests.bot.loopback.server import TOKEN
from tests.engine.lookups.dumps import dump, publish
from tests.engine.lookups.services import KEY, Fault, Services, album, fresh, link, new_mbid

pytestmark = pytest.mark.slow
CHANNEL = str(channel_of(SERVER))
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
        "doctor", "--online", "--channel", CHANNEL, prelude=prelude, LASTFM_KEY=KEY
    )
    assert doctor.status == 0, doctor.output
    assert {request.match_info.route.resource for request in services.requests} == services.kinds
    assert doctor.output.count("Last.fm:") == 3
    [card] = discord.channels.deleted
    assert list(discord.channels.reactions[card]) == ["7\ufe0f\u20e3"]
    assert "It lacks" not in doctor.output


@pytest.mark.parametrize(
    ("denied", "words", "code"),
    [
        ("view_channel", "give it View Channel there", refusals.NO_ACCESS),
        ("send_messages", "post a card; it needs Send Messages there", refusals.NO_PERMISSION),
        ("embed_links", "post a card; it needs Embed Links there", refusals.NO_PERMISSION),
        ("attach_files", "post a card; it needs Attach Files there", refusals.NO_PERMISSION),
        ("add_reactions", "a card; it needs Add Reactions there", refusals.NO_PERMISSION),
        ("read_message_history", "it needs Read Message History there", refusals.NO_PERMISSION),
        ("create_public_threads", "It lacks Create Public Threads there", None),
    ],
)
async def test_the_doctor_names_the_one_missing_permission(host, discord, denied, words, code):
    await discord.deny(denied)
    doctor = await host.ringo("doctor", "--online", "--channel", CHANNEL)
    assert words in doctor.output
    assert (doctor.status, discord.take_refusals()) == ((1, [code]) if code else (0, []))
    assert not discord.channels.messages


async def test_the_doctor_tries_a_thread_by_its_channels_permissions(host, discord):
    discord.channels.threads[77] = channel_of(SERVER)
    await discord.deny("send_messages")
    assert (await host.ringo("doctor", "--channel", "77")).status == 0
    await discord.deny("send_messages_in_threads")
    doctor = await host.ringo("doctor", "--channel", "77")
    assert "it needs Send Messages in Threads there" in doctor.output
    assert discord.take_refusals() == [refusals.NO_PERMISSION]


async def test_the_doctor_says_when_an_id_is_not_a_text_channel(host, discord):
    assert "no channel 55" in (await host.ringo("doctor", "--channel", "55")).output
    assert discord.take_refusals() == [refusals.UNKNOWN_CHANNEL]
    doctor = await host.ringo("doctor", "--channel", str(category_of(SERVER)))
    assert "takes no messages" in doctor.output


async def test_the_doctor_names_each_fault_and_never_the_key(host, discord, services, prelude):
    services.faults.append(Fault(200, body=b'{"artists": 1}'))
    await discord.deny("add_reactions")
    doctor = await host.ringo(
        "doctor", "--online", "--channel", CHANNEL, prelude=prelude, LASTFM_KEY="stale-key"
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
    assert len(discord.channels.deleted) == 1
    assert discord.take_refusals() == [refusals.NO_PERMISSION]


async def test_setup_offers_the_listeners_and_goes_on_without_them(host, services, prelude):
    declined = await host.ringo("setup", typed=f"{TOKEN}\n", prelude=prelude)
    assert (declined.status, services.requests) == (0, [])
    assert "`ringo starter listenbrainz` does it later" in declined.output
    accepted = await host.ringo("setup", typed=f"{TOKEN}\n\ny\n", prelude=prelude)
    assert "2 artists, from 5 listeners" in accepted.output
    assert "Add the bot to your server" in accepted.output
