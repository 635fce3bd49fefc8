"""`ringo starter listenbrainz` against a loopback file server."""

import asyncio
import csv
import random
from collections import defaultdict
from dataclasses import replace
from types import SimpleNamespace

import pytest

from bot.settings import Settings
from engine.atlas.distilling import Audience
from engine.lookups.plays import Played
from engine.service.recommend.advice import Wish
from tests.bot.terminal import Terminal
from tests.engine.installation import installed
from tests.engine.lookups.dumps import ARCHIVE, dump, line, publish
from tests.engine.lookups.services import Services, new_mbid

COMMAND = ("starter", "listenbrainz")
ZZYZX = new_mbid()
FANS = [[("Radiohead", None, 90), ("Zzyzx", ZZYZX, 40), (f"Demo {n}", None, 9)] for n in range(6)]
OTHERS = [[("ABBA", None, 50), ("Qwxyz", None, 20), ("[traditional]", None, 7)]] * 5
STATE = "SELECT id, name, (SELECT links FROM measured WHERE item = id) FROM items"


@pytest.fixture
async def services():
    async with Services() as services:
        publish(services, dump(FANS + OTHERS))
        yield services


@pytest.fixture
def ringo(services, data_folder, monkeypatch):
    """The command line, in a thread, so that the server can answer it."""
    terminal, online = Terminal(data_folder.parent, monkeypatch), Settings.online
    monkeypatch.setenv("RINGO_CONTACT", "ops@example.org")
    monkeypatch.setattr(
        Settings, "online", lambda *given: replace(online(*given), addresses=services.addresses)
    )
    return SimpleNamespace(
        run=lambda *more, **typed: asyncio.to_thread(terminal.run, *COMMAND, *more, **typed),
        refusal=lambda *more, **typed: asyncio.to_thread(
            terminal.refusal, *COMMAND, *more, **typed
        ),
        names=lambda: {name for _, name, links in terminal.query(STATE) if links is not None},
        terminal=terminal,
    )


def noisy(count):
    """Listeners whose lines do not compress."""
    dice = random.Random(1)
    return [
        [*FANS[0], *((dice.randbytes(40).hex(), None, 1) for _ in range(40))] for _ in range(count)
    ]


async def test_listeners_extend_the_picks_and_leave_no_history(ringo, services, data_folder):
    assert "Nothing was read" in await ringo.refusal(typed="n\n")
    assert not services.requests
    said = await ringo.run(typed="y\n")
    assert "CC0" in said
    assert "4 artists, from 11 listeners" in said
    assert ringo.names() == {"Radiohead", "Zzyzx", "ABBA", "Qwxyz"}
    assert ringo.terminal.query("SELECT * FROM members") == []
    assert "(loaded)" in await asyncio.to_thread(ringo.terminal.run, "starter")
    async with installed(data_folder) as there:
        await there.rate(1, "Radiohead", 7)
        picks = (await there.ringo.advice.suggest(await there.viewer(1), Wish(there.music))).picks
    assert "Zzyzx" in [pick.item.name for pick in picks]


async def test_a_refresh_or_removal_keeps_what_members_use(ringo, services, data_folder):
    await ringo.run("--yes")
    async with installed(data_folder) as there:
        rated = await there.rate(1, "Zzyzx", 7)
    publish(services, dump([[("ABBA", None, 5), ("Qwxyz", None, 4), ("Vvvvx", None, 3)]] * 5))
    assert "in place of the 4" in await ringo.run("--yes")
    assert ringo.names() == {"ABBA", "Qwxyz", "Vvvvx"}
    await ringo.run("--remove")
    left = {name: number for number, name, _ in ringo.terminal.query(STATE)}
    assert (left["Zzyzx"], left.keys() & {"Qwxyz", "Vvvvx", "ABBA"}) == (rated.id, {"ABBA"})
    assert "Nothing from" in await ringo.refusal("--remove")


async def test_a_broken_stream_changes_nothing(ringo, services):
    await ringo.run("--yes")
    before, whole = ringo.terminal.query(STATE), dump(noisy(400))
    for archive, fault in (
        (whole[: len(whole) // 2], "cut short"),
        (b"<html>Sorry</html>", "another format"),
        (dump([*FANS, line(7, FANS[0])[:30] + b"\n"]), "damaged"),
        (dump(FANS, file="other.jsonl"), "no list of artists"),
        (dump(FANS[:4]), "too little in common"),
    ):
        publish(services, archive)
        assert fault in await ringo.refusal("--yes")
    publish(services, whole)
    services.dropped.add(ARCHIVE)
    assert "broke off" in await ringo.refusal("--yes")
    del services.files[ARCHIVE]
    assert "HTTP 404" in await ringo.refusal("--yes")
    services.files.clear()
    assert "not listed" in await ringo.refusal("--yes")
    assert ringo.terminal.query(STATE) == before


@pytest.mark.slow
async def test_reading_stops_at_the_cap_or_the_end_of_a_partial_file(ringo, services, monkeypatch):
    publish(services, archive := dump(noisy(900) + OTHERS))
    await ringo.run("--yes", "--megabytes", 1)
    assert ringo.names() == {"Radiohead", "Zzyzx", "Demo 0"}
    monkeypatch.setenv("RINGO_OFFLINE", "1")
    assert "--from" in await ringo.refusal("--yes")
    start = ringo.terminal.file(archive[:400_000], "start.tar.zst")
    assert "for 3 artists" in await ringo.run("--yes", "--from", start)
    assert "Cannot read" in await ringo.refusal("--yes", "--from", "missing")


def test_rows_without_an_id_count_for_the_best_known_namesake():
    audience, big, small = Audience(), new_mbid(), new_mbid()
    for name, mbid, count in (("Low", small, 5), ("Low", big, 6), ("LOW feat. Can", None, 14)):
        for _ in range(count):
            audience.add([Played(name, mbid, 1)])
    assert [(one.mbid, one.fame) for one in audience.distil()] == [(big, 1), (small, 0.5)]


@pytest.mark.parametrize("seed", range(5))
def test_links_are_ordered_and_rest_on_several_listeners(seed):
    dice, audience = random.Random(seed), Audience()
    histories = [{f"A{int(dice.paretovariate(0.5))}" for _ in range(12)} for _ in range(60)]
    for history in histories:
        audience.add([Played(name, None, 1) for name in history])
    artists = audience.distil()
    assert artists[0].links
    for artist in artists:
        strengths = [strength for _, strength in artist.links]
        assert strengths == sorted(strengths, reverse=True)
        assert strengths[:1] in ([], [1])
        for other, _ in artist.links:
            pair = {artist.name, artists[other].name}
            assert len(pair) == 2
            assert sum(pair <= history for history in histories) >= 3


async def test_real_listeners_give_links_that_a_listener_would_accept(ringo, services, shared):
    def rows(name):
        with (shared / "data" / "lastfm-2k" / name).open(encoding="utf-8") as file:
            return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]

    names, listeners = {row[0]: row[1] for row in rows("artists.dat")}, defaultdict(list)
    for listener, artist, plays in rows("user_artists.dat"):
        listeners[listener].append((names[artist], None, int(plays)))
    publish(services, dump(listeners.values()))
    assert "from 1,892 listeners" in await ringo.run("--yes")
    entries = ringo.terminal.query(STATE)
    called = {number: name for number, name, _ in entries}
    [links] = [links for _, name, links in entries if name == "Megadeth"]
    assert {"Metallica", "Iron Maiden"} <= {called[int(n) >> 8] for n in links.split(",")}
