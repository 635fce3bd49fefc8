"""Erasing, undoing, merging, exporting and restoring reach the tables beyond opinions."""

import json

import pytest

from engine.service.clubs.meetings import Change
from engine.store import identifiers, members, plays
from engine.store.maintenance.backups import back_up
from engine.store.maintenance.restore import restore
from tests.engine.installation import SERVER, installed
from tests.engine.store import damage

ACCOUNT = ("ListenBrainz", "a-listener", 0)


async def link(home, viewer, item):
    account = plays.Account(viewer.member, *ACCOUNT)
    await home.ringo.state.db.write(plays.link, account, {item.id: 40})


async def favour(home, viewer, album):
    await home.ringo.favourites.keep(viewer, [album])


async def recommend(home, viewer, album):
    await home.ringo.recommendations.send(viewer, album, (await home.viewer(3)).member, "")


async def nominate(home, viewer, album):
    _, club = await home.ringo.clubs.schedule(await home.operator(), 50, home.music, Change())
    await home.ringo.nominations.nominate(viewer, club, album)


async def have_picked(home, viewer, album):
    await nominate(home, viewer, album)
    await home.ringo.clubs.adjourn(await home.ringo.clubs.claim(viewer.roll_call))


async def imported_album(home):
    await home.bring(1, "music,Zzyzx Quartet,Dry Lake,6,,,,,,,\n")
    artist = await home.find(1, "Zzyzx Quartet")
    return await home.ringo.names.find_album(await home.viewer(1), artist, "Dry Lake")


async def test_a_name_that_was_only_played_goes_with_its_member(home):
    viewer = await home.viewer(1)
    await link(home, viewer, await home.ringo.names.add(viewer, home.music, "Zzyzx Quartet"))
    await home.ringo.erasure.forget(viewer)
    assert home.column("SELECT name FROM items WHERE NOT confirmed") == []


@pytest.mark.parametrize("use", [favour, recommend, nominate, have_picked])
async def test_a_name_stays_for_as_long_as_someone_else_has_a_use_for_it(home, use):
    album, heir = await imported_album(home), await home.viewer(2)
    await use(home, heir, album)
    await home.ringo.erasure.forget(await home.viewer(1))
    used = album.artist if use is favour else album
    assert (await home.ringo.names.get(await home.viewer(3), used.id)).name == used.name
    await home.ringo.erasure.forget(heir)
    assert home.column("SELECT name FROM items WHERE NOT confirmed") == []


@pytest.mark.parametrize("use", [link, recommend, nominate, have_picked])
async def test_undoing_an_import_keeps_a_name_that_its_member_has_since_used(home, use):
    album, viewer = await imported_album(home), await home.viewer(1)
    await use(home, viewer, album)
    await home.ringo.imports.undo(viewer, *home.column("SELECT id FROM uploads"))
    assert (await home.ringo.names.get(await home.viewer(3), album.id)).name == "Dry Lake"
    await home.ringo.erasure.forget(viewer)
    assert home.column("SELECT name FROM items WHERE NOT confirmed") == []


async def test_two_favourites_that_are_merged_are_listed_once(home):
    ringo, viewer = home.ringo, await home.viewer(1)
    both = [await ringo.names.add(viewer, home.music, name) for name in ("Zzyzx", "Dry Lakers")]
    await ringo.favourites.keep(viewer, both)
    await ringo.curation.merge(await home.operator(), *both)
    assert len(await ringo.interview.favourites(viewer, home.music)) == 1


async def test_an_export_has_the_ids_that_the_members_imports_brought(home):
    album = await imported_album(home)
    [upload] = home.column("SELECT id FROM uploads")
    await home.ringo.state.db.write(identifiers.save, upload, [("rym:12", album.id)])
    for account, expected in ((1, [("rym:12", "Dry Lake")]), (2, [])):
        tables = json.loads(await home.ringo.exports.record(await home.viewer(account)))
        assert [(row["identifier"], row["album"]) for row in tables["identifiers"]] == expected


@pytest.mark.parametrize("lost", [False, True], ids=["over the database", "with it lost"])
async def test_a_restore_undoes_no_unlinking_leaving_or_refusing(tmp_path, lost):
    folder, copy = tmp_path / "data", tmp_path / "copy.db"
    async with installed(folder) as home:
        ringo, item = home.ringo, await home.find(1, "Prince")
        sender, told, muting, off, leaver, stays = [await home.viewer(n) for n in range(1, 7)]
        sent = [
            (await ringo.recommendations.send(sender, item, one.member, "A note."))[0]
            for one in (told, muting, stays)
        ]
        for viewer in (leaver, stays):
            await link(home, viewer, item)
            await ringo.members.set_open(viewer, True)
        back_up(home.database, copy)
        await ringo.recommendations.withdraw(sender, sent[0])
        await ringo.recommendations.mute_sender(muting, sent[1])
        await ringo.recommendations.set_taking(off, False)
        await ringo.listening.unlink(leaver)
        await ringo.state.db.write(members.leave, leaver.member, SERVER)
    if lost:
        damage.overwrite(home.database)
    restore(home.database, copy, 0)
    async with installed(folder) as home:
        for table in ("listening_accounts", "plays", "memberships WHERE open"):
            assert home.column(f"SELECT member FROM {table}") == [stays.member]
        letters = home.ringo.recommendations
        assert [len(await letters.waiting(one)) for one in (told, muting, stays)] == [0, 0, 1]
        choices = [await letters.choices(one) for one in (muting, off, stays)]
        assert choices == [(True, 1), (False, 0), (True, 0)]
