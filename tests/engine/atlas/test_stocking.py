import pytest

from engine.errors import RingoError
from engine.service.catalogue.stocking import Measurement
from engine.service.recommend.advice import Wish
from tests.engine.atlas.editions import MUSIC, write
from tests.engine.installation import installed


@pytest.fixture
def opened(tmp_path):
    (tmp_path / "data").mkdir()
    return lambda **files: installed(tmp_path / "data", atlas=write(tmp_path / "atlas", **files))


def named(place, name):
    return place.ringo.state.memory.catalogue.named("music", name)


async def picks(place, account=1, **wish):
    found = await place.ringo.advice.suggest(await place.viewer(account), Wish(place.music, **wish))
    return {pick.item.name for pick in found.picks}


async def test_members_entries_are_adopted_with_their_ids_and_scores(opened):
    async with opened() as place:
        rows = "music,slowdive,,7\nmusic,slowdive,souvlaki,6\nmusic,きのこ帝国,,5\n"
        rows += "music,Lush,,4,,a joke\n"
        await place.bring(1, rows)
        before = [(await place.find(1, name)).id for name in ("slowdive", "きのこ帝国")]
    async with opened(**MUSIC) as place:
        assert [(await place.find(2, name)).id for name in ("Slowdive", "Kinoko Teikoku")] == before
        assert await place.scores(1) == {
            "Slowdive": 7,
            "Souvlaki": 6,
            "Kinoko Teikoku": 5,
            "Lush": 4,
        }
        assert (await place.find(2, "Slowdive")).genres == ("shoegaze",)
        assert {(one.note, one.confirmed) for one in named(place, "Lush")} == {
            ("", True),
            ("a joke", False),
        }


@pytest.mark.parametrize("from_the_first_release", [False, True])
async def test_the_operators_changes_outlast_a_new_edition(opened, from_the_first_release):
    async with opened(**MUSIC) as place:
        operator, curation = await place.operator(), place.ringo.curation
        await curation.merge(operator, *named(place, "Deicide"), *named(place, "Obituary"))
        await curation.rename(operator, *named(place, "Atheist"), "R.A.V.A.G.E.", None)
        await curation.remove(operator, *named(place, "Slowdive"))
        if from_the_first_release:
            place.rows("DELETE FROM atlas_entries")
        [count] = place.column("SELECT count(*) FROM items")
    async with opened(scenes=MUSIC["scenes"] + "Oeil") as place:
        assert [one.name for one in named(place, "Deicide")] == ["Obituary"]
        assert [one.name for one in named(place, "Atheist")] == ["R.A.V.A.G.E."]
        assert not named(place, "Slowdive")
        assert place.column("SELECT count(*) FROM items") == [count + 1]


async def test_an_entry_that_an_edition_drops_stays_only_if_it_is_used(opened):
    async with opened(**MUSIC) as place:
        await place.rate(1, "Obituary", 6)
    async with opened(scenes=MUSIC["scenes"].replace("Obituary; Deicide; ", "")) as place:
        assert named(place, "Obituary")
        assert not named(place, "Deicide")


async def test_a_namesake_with_another_note_is_known_by_their_album(opened):
    files = {"scenes": "= a | metal\nAsh; Ash {%s}", "albums": "Ash {%s} | 1990 Ember *3"}
    async with opened(**{kind: text % "Danish" for kind, text in files.items()}) as place:
        before = {one.id for one in named(place, "Ash")}
        await place.ringo.ratings.rate(await place.viewer(1), named(place, "Ash")[1], 5)
    async with opened(**{kind: text % "from Denmark" for kind, text in files.items()}) as place:
        assert {one.id for one in named(place, "Ash")} == before
        assert {one.note for one in named(place, "Ash")} == {"", "from Denmark"}


async def test_picks_keep_to_a_style_a_place_an_era_or_a_scene(opened):
    async with opened(**MUSIC) as place:
        florida = {"Death", "Morbid Angel", "Obituary", "Deicide", "Atheist"}
        assert await picks(place, genre="metal") == florida
        assert await picks(place, scenes=("Florida death metal",)) == florida
        assert await picks(place, places=("Japan",)) == {
            "Kinoko Teikoku",
            "Tokyo Shoegazer",
            "Ride",
        }
        nineties = await picks(place, styles=("shoegaze",), years=(1990, 1999))
        assert nineties == {"Slowdive", "Ride", "Lush", "Chapterhouse"}
        assert await picks(place, albums=True, years=(1995, 1995)) == {"Symbolic", "Pygmalion"}
        assert place.ringo.names.genre(place.music, "DM") == "death metal"


async def test_measurements_extend_the_atlas_and_can_be_removed(opened):
    async with opened(**MUSIC) as place:
        stocking = place.ringo.stocking
        measured = [
            Measurement("death", 1, [(1, 1)]),
            Measurement("Newcomer", 0.2),
            Measurement("Kept", 0.1),
        ]
        assert await stocking.measure(place.music, measured) == 3
        assert "Newcomer" in await picks(place, like=await place.find(1, "Death"))
        await place.rate(1, "Kept", 5)
        await stocking.measure(place.music, [])
        assert [len(named(place, name)) for name in ("Death", "Newcomer", "Kept")] == [1, 0, 1]
        assert await stocking.measured(place.music) == 0


async def test_an_entry_outside_the_atlas_is_tagged_once_and_a_moderator_can_undo_it(opened):
    async with opened(**MUSIC) as place:
        await place.bring(1, "music,Garage Band,,5\n")
        viewer, item = await place.viewer(2), await place.find(2, "Garage Band")
        with pytest.raises(RingoError, match="no style"):
            await place.ringo.styles.tag(viewer, item, ["nonsense"])
        action = await place.ringo.styles.tag(viewer, item, ["dm"])
        assert "Garage Band" in await picks(place, 2, genre="metal")
        with pytest.raises(RingoError, match="already"):
            await place.ringo.styles.tag(viewer, item, ["indie"])
        await place.ringo.moderation.undo(await place.operator(), action)
        assert "Garage Band" not in await picks(place, 2, genre="metal")
