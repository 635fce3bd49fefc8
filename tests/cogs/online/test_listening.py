"""/link, /unlink and /np, and what the digest makes of them."""

import asyncio
import json
import logging
import time
from datetime import UTC, datetime, timedelta

import pytest

from bot.logs import Redacting
from engine.errors import RingoError
from engine.lookups.web import Service
from tests.engine.lookups.services import KEY, Fault, album, fresh, new_mbid

EITHER = pytest.mark.parametrize("service", ["listenbrainz", "lastfm"])


@pytest.fixture(autouse=True)
def listener(services):
    services.listeners["ann"] = [("Slowdive", None, 300), ("Zzyzx", None, 90), ("ABBA", None, 2)]
    services.played_albums["ann"] = [
        ("Radiohead", "OK Computer (Remastered)", 40),
        ("Zzyzx", "Demo", 30),
    ]


def stored(stage):
    return [stage.db.value(f"SELECT count(*) FROM {t}") for t in ("listening_accounts", "plays")]


@EITHER
async def test_what_is_played_is_offered_for_rating_and_is_no_score(stage, me, service):
    card = await me.run("link", **{service: "ann"})
    assert card.options == ["Slowdive", "Zzyzx", "Radiohead – OK Computer (1997)"]
    assert "Slowdive · 300 plays" in card
    assert stage.db.value("SELECT count(*) FROM ratings") == 0
    question = await me.run("rate")
    assert question.title == "Slowdive"
    assert (await me.press(question, "6")).title == "Zzyzx"
    assert "Slowdive" not in (await me.run("link")).options


async def test_what_is_played_is_not_suggested_until_the_link_goes(stage, services, me):
    await me.has_rated({"Radiohead": 7, "Portishead": 7})
    first = (await me.run("suggest")).options[0]
    services.listeners["ann"] = [(first, None, 50)]
    await me.run("link", listenbrainz="ann")
    assert first not in (await me.run("suggest")).options
    assert "forgotten" in await me.run("unlink")
    assert first in (await me.run("suggest")).options
    assert stored(stage) == [0, 0]
    assert "no listening account" in await me.run("unlink")


@EITHER
async def test_now_playing_can_be_rated_and_shared_without_the_score(services, server, me, service):
    label = {"listenbrainz": "Link ListenBrainz", "lastfm": "Link Last.fm"}[service]
    await me.fill(await me.press(await me.run("np"), label), username="ann")
    assert "nothing playing" in await me.run("np")
    services.playing["ann"] = ("Lucky @everyone", "Radiohead", "OK Computer")
    await me.press(await me.run("np"), "7")
    card = await me.run("np")
    assert (card.title, "Your score" in card) == ("Radiohead – OK Computer (1997)", True)
    assert "@everyone" not in card
    await me.press(card, "Share here")
    assert "Now playing for me" in server.posts[-1]
    assert not any(secret in server.posts[-1] for secret in ("score", "ann"))

    services.playing["ann"] = ("Track", "Radiohead", "Brand New")
    card = await me.run("np")
    assert card.title == "Radiohead"
    assert (await me.press(card, "Add Radiohead – Brand New")).title == "Radiohead – Brand New"


async def test_each_failure_is_one_true_sentence_and_keeps_the_old_link(services, me):
    await me.run("link", listenbrainz="ann")
    services.listeners["shy"] = []
    services.private.add("shy")
    assert "Last.fm has no user called" in await me.run("link", lastfm="nobody")
    assert "private" in await me.run("link", lastfm="shy")
    assert "one link" in await me.run("link", lastfm="ann", listenbrainz="ann")
    for reply, words in (
        ({"error": 29}, "Last.fm is busy"),
        ({"topartists": {"artist": [], "@attr": {"user": "bob"}}}, "wrong listener"),
        ({"surprise": 1}, "cannot read"),
    ):
        services.faults.append(Fault(200, body=json.dumps(reply).encode()))
        assert words in await me.run("link", lastfm="ann")
    services.outage = Fault(502)
    assert "ListenBrainz is down" in await me.run("np")
    assert "ListenBrainz as ann" in await me.run("link")


@pytest.mark.parametrize(("lastfm_key", "words"), [("", "set no key"), ("stale", "refuses")])
async def test_a_missing_or_bad_key(me, lastfm_key, words):
    assert words in await me.run("link", lastfm="ann")
    assert ("Link Last.fm" in (await me.run("link")).buttons) == bool(lastfm_key)


async def test_the_key_is_kept_out_of_the_log(services):
    record = logging.makeLogRecord({"msg": f"GET /2.0/?user=a&api_key={KEY}&format=json failed"})
    assert KEY not in Redacting("token").format(record) + repr(services.online())


async def test_plays_are_read_again_daily_and_outlast_an_outage(stage, services, me):
    services.listeners["new"] = None
    assert "not worked out" in await me.run("link", listenbrainz="new")
    listening = stage.ringo.listening
    assert not await listening.refresh_next()
    services.listeners["new"] = [("Prince", None, 9)]
    stage.skipped += 86_500
    assert await listening.refresh_next()
    services.outage = Fault(503)
    stage.skipped += 86_500
    assert [await listening.refresh_next() for _ in range(2)] == [True, False]
    card = await me.run("link")
    assert (card.options, "ListenBrainz is busy" in card) == (["Prince"], True)


async def test_a_slow_service_holds_up_nothing_and_cannot_undo_an_unlink(stage, services, me):
    await me.run("link", listenbrainz="ann")
    stage.skipped += 86_500
    services.faults.append(Fault(stall=0.5))
    reading = asyncio.create_task(stage.ringo.listening.refresh_next())
    while services.faults:  # noqa: ASYNC110 (the server has no event to wait on)
        await asyncio.sleep(0.01)
    assert await stage.ringo.listening.unlink(await me.viewer()) is Service.LISTENBRAINZ
    await reading
    assert stored(stage) == [0, 0]


async def test_export_and_forget_cover_the_link(stage, me):
    await me.run("link", lastfm="ann")
    record = json.loads(await stage.ringo.exports.record(await me.viewer()))
    assert record["listening_accounts"][0]["username"] == "ann"
    assert {row["name"]: row["plays"] for row in record["plays"]}["Zzyzx"] == 90
    await me.press(await me.run("forget"), "Erase everything")
    assert stored(stage) == [0, 0]
    with pytest.raises(RingoError, match="does not know"):
        await me.item("Zzyzx")


@EITHER
async def test_join_reads_either_name_once(stage, me, service):
    card = await me.run("join", **{service: "ann"})
    assert "3 most played artists" in card
    assert stored(stage) == [0, 0]


async def test_new_releases_are_by_loved_artists_and_come_once(stage, services, me):
    today = datetime.now(UTC).date()
    recent = today - timedelta(2)
    prince = services.add_artist("Prince", albums=[album("Purple Rain", "1984")])
    await me.has_rated({"Prince": 7})
    await stage.ringo.lookups.fill_in_next()
    await me.has_rated({("Radiohead", "OK Computer"): 6, "ABBA": 5})
    services.fresh += [
        fresh("Radiohead", "Wanted", recent),
        fresh("Prince & Friends", "Joint", recent, [new_mbid(), prince]),
        fresh("Prince", "By a namesake", recent),
        fresh("Radiohead", "A single", recent, kind="Single"),
        fresh("Radiohead", "Old", today - timedelta(20)),
        fresh("ABBA", "Not loved", recent),
    ]
    services.requests.clear()
    releases, viewer, music = stage.ringo.releases, await me.viewer(), stage.ringo.domains["music"]
    assert [one.title for one in (await releases.since(viewer, music, None)).found] == [
        "Joint",
        "Wanted",
    ]
    assert (await releases.since(viewer, music, time.time())).found == []
    assert len(services.requests) == 1
    stage.skipped += 86_400
    services.outage = Fault(500)
    assert "ListenBrainz is down" in (await releases.since(viewer, music, None)).trouble


async def test_the_digest_has_new_releases_and_what_is_played(stage, services, me):
    await me.has_rated(dict.fromkeys(("Prince", "Queen", "Nas", "Nirvana", "Slowdive"), 7))
    await me.run("link", listenbrainz="ann")
    services.fresh.append(fresh("Nas", "[x](y)", datetime.now(UTC).date() - timedelta(2)))
    # Fetched now, since SimCord's clock would race past the request's deadline.
    await stage.ringo.releases.since(await me.viewer(), stage.ringo.domains["music"], None)
    await me.run("subscribe")
    await stage.pass_time()
    [digest] = me.dms
    assert r"Nas – \[x\](y)" in digest
    assert "Zzyzx · 90 plays\nRadiohead – OK Computer (1997) · 40 plays" in digest
    assert "Radiohead – OK Computer (1997)" in digest.options
