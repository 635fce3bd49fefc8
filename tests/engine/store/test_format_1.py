"""A database that the first release wrote opens whole, and all that it could undo still can."""

import csv
import gzip
import io
import json
from contextlib import closing
from pathlib import Path

import pytest

from engine import RingoError
from engine.periods import DAY
from engine.service.ratings import Mark
from engine.store.connection import connect
from engine.store.maintenance.restore import restore
from tests.engine.installation import SERVER, installed, present

FIXTURE = Path(__file__).with_name("format_1")
FACTS = json.loads((FIXTURE / "facts.json").read_text("utf-8"))
NUMBERS = FACTS["numbers"]
WRITTEN_AT = 1_780_000_000


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old.db").write_bytes(gzip.decompress((FIXTURE / "ringo.db.gz").read_bytes()))
    return tmp_path / "old.db"


@pytest.fixture(params=["upgraded", pytest.param("restored", marks=pytest.mark.slow)])
async def home(request, old, tmp_path):
    database = tmp_path / "data" / "ringo.db"
    database.parent.mkdir()
    if request.param == "upgraded":
        database.write_bytes(old.read_bytes())
    else:
        restore(database, old, 0)
    async with installed(database.parent, now=lambda: WRITTEN_AT + 8 * DAY) as installation:
        yield installation


async def reviews(home, account):
    return {r.item.name: r.text for r in await home.ringo.reviews.own(await home.viewer(account))}


async def test_every_opinion_and_setting_is_there(home):
    for account, sheet in FACTS["sheets"].items():
        before = list(csv.DictReader(io.StringIO(sheet)))
        # The first release left a removed entry's score out of the export.
        now = [row for row in await home.exported(int(account)) if row["name"] != "Madonna"]
        assert [
            {column: row[column] for column in old} for old, row in zip(before, now, strict=True)
        ] == before
    assert home.rows("PRAGMA foreign_key_check") == []
    assert home.column("SELECT given_at FROM history ORDER BY id")[-1] > WRITTEN_AT
    assert home.rows("SELECT days FROM subscriptions") == [(30,)]
    assert home.rows("SELECT genre FROM liked_genres") == [("jazz",)]
    assert home.ringo.servers.domain_in(902).name == "films"
    dossier = await home.ringo.dossiers.dossier(await home.viewer(1), await home.find(1, "Prince"))
    assert (dossier.tally.mean, dossier.tally.ratings, dossier.notes) == (
        6,
        5,
        ["From Minneapolis."],
    )
    [report] = await home.ringo.reports.queue(await home.operator())
    assert (report.words, report.review) == ("Rude words.", NUMBERS["review"])
    gathering = await home.ringo.groups.attend(
        await home.viewer(2), NUMBERS["gathering"], coming=True
    )
    assert len(gathering.guests) == 2
    meeting = await home.ringo.clubs.claim(present)
    assert (meeting.club.server, meeting.verdict.pick.item.id) == (SERVER, NUMBERS["club pick"])
    assert meeting.club.picker == "ringo"


async def test_someone_who_was_visible_is_private_and_asked_once(home):
    members, was_visible, was_not = home.ringo.members, await home.viewer(2), await home.viewer(3)
    assert not members.open_in(was_visible)
    asked = [
        await members.take_question(v, joining=False) for v in (was_visible, was_visible, was_not)
    ]
    assert asked == [True, False, False]


@pytest.mark.parametrize(("first", "second"), [(3, 4), (4, 3)])
async def test_reactions_unwind(home, first, second):
    posts = home.ringo.posts
    await posts.unreact(await posts.get(501), 1, first)
    assert await home.scores(1) == {"Queen": second, "Blur": 5}
    await posts.unreact(await posts.get(501), 1, second)
    await posts.unreact(await posts.get(502), 1, 5)
    assert await home.scores(1) == {"Queen": 7}
    blur = await home.ringo.ratings.opinion(await home.viewer(1), await home.find(1, "Blur"))
    assert blur.mark is Mark.NEVER


@pytest.mark.parametrize(
    ("first", "second", "between"),
    [("second", "first", (2, "Cold.")), ("first", "second", (4, "Warmer."))],
)
async def test_stacked_imports_unwind(home, first, second, between):
    viewer = await home.viewer(2)
    await home.ringo.imports.undo(viewer, NUMBERS[f"{first} import"])
    assert ((await home.scores(2))["Björk"], (await reviews(home, 2))["Björk"]) == between
    await home.ringo.imports.undo(viewer, NUMBERS[f"{second} import"])
    assert [(row["name"], row["score"], row["review"]) for row in await home.exported(2)] == [
        ("Björk", "7", ""),
        ("Prince", "7", ""),
    ]
    with pytest.raises(RingoError):
        await home.find(2, "Harbour Lights")
    [seeding] = await home.ringo.imports.past(viewer, 4)
    assert (await home.ringo.imports.undo(viewer, seeding.number))["seed"] == 2


async def test_the_merge_is_undone(home):
    outsiders = """SELECT label, name, tenths FROM ratings JOIN members ON members.id = member
                   JOIN items ON items.id = item WHERE label NOT NULL ORDER BY 1, 2"""
    assert home.rows(outsiders) == [("a", "Radiohead", 70), ("b", "Radiohead", 40)]
    await home.ringo.moderation.undo(await home.operator(), NUMBERS["merge"])
    assert await home.scores(3) == {"Prince": 6, "Radiohead": 6, "Radiohed": 3}
    assert await home.scores(4) == {"Prince": 5, "Radiohed": 3}
    assert await home.scores(5) == {"Prince": 6}
    assert await reviews(home, 3) == {
        "Radiohead": "On the survivor.",
        "Radiohed": "On the duplicate.",
    }
    assert home.rows(outsiders) == [
        ("a", "Radiohead", 70),
        ("a", "Radiohed", 10),
        ("b", "Radiohed", 40),
    ]


async def test_sanctions_and_corrections_hold_until_they_are_undone(home):
    async def effects():
        prince = await home.find(1, "Prince")
        offered = await home.ringo.names.complete(await home.viewer(1), home.music, "oasis")
        return (
            [
                review.text
                for review in await home.ringo.reviews.of(await home.viewer(1), prince, 3)
            ],
            "Oasis" in [item.name for item in offered],
            (await home.scores(4)).get("Madonna"),
            (await home.find(1, "U2")).name,
        )

    assert await effects() == ([], False, None, "U Two")
    for action in ("block", "hide", "remove", "rename"):
        await home.ringo.moderation.undo(await home.operator(), NUMBERS[action])
    assert await effects() == (["Rude words."], True, 2, "U2")


async def test_its_backup_publishes_nothing_that_the_first_release_saw_withdrawn(old, tmp_path):
    database = tmp_path / "data" / "ringo.db"
    database.parent.mkdir()
    database.write_bytes(old.read_bytes())
    with closing(connect(database)) as db:
        db.run("DELETE FROM reviews WHERE id = ?", NUMBERS["review"])
    restore(database, old, 0)
    async with installed(database.parent) as home:
        assert await reviews(home, 6) == {}
        assert await reviews(home, 3) == {"Radiohead": "On the duplicate."}
