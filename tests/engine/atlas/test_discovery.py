"""What a member gets from the atlas, through the service."""

from pathlib import Path

import pytest

import engine.atlas
from engine.service.ratings import Mark
from engine.service.recommend.advice import Wish
from engine.tallies import Chart
from engine.taste import Depth, Match, Reason
from tests.engine.atlas.editions import write
from tests.engine.installation import installed

STYLES = ("rap", "metal", "jazz", "techno", "rock")
SIZE = 30


def band(style, place):
    return f"{style} {place + 10}"


@pytest.fixture
async def place(tmp_path):
    """Five styles of thirty artists. Each is linked to the next three, and has two albums."""
    scenes, artists, albums = [], [], []
    for style in STYLES:
        names = [band(style, at) for at in range(SIZE)]
        scenes.append(f"= {style} scene | {style}\n{';'.join(names)}")
        for at, name in enumerate(names):
            fame = 4 - at // 8 + (style == "rock")
            artists.append(f"{name} | {fame} | {';'.join(names[at + 1 : at + 4])}")
            albums.append(f"{name} | 1990 Best *5; 1994 Worst *2")
    files = {"styles": STYLES, "scenes": scenes, "artists": artists, "albums": albums}
    atlas = write(tmp_path / "atlas", **{kind: "\n".join(rows) for kind, rows in files.items()})
    async with installed(tmp_path, atlas=atlas) as place:
        yield place


async def picks(place, page=0, **wish):
    found = await place.ringo.advice.suggest(await place.viewer(1), Wish(place.music, **wish), page)
    return found.picks


async def loves(place, style, places, account=1, score=7):
    await place.bring(account, "".join(f"music,{band(style, at)},,{score}\n" for at in places))


def styles_of(found):
    return [pick.item.styles[0] for pick in found]


async def test_nine_rappers_lead_to_rappers_for_reasons_that_are_true(place):
    await loves(place, "rap", range(9))
    found = await picks(place)
    assert styles_of(found) == ["rap"] * 8
    for pick in found:
        apart = int(pick.item.name[-2:]) - int(pick.because.name[-2:])
        assert pick.because.styles == ("rap",)
        assert (pick.reason, pick.scene) == (
            (Reason.SIMILAR_TO, "") if apart <= 3 else (Reason.SCENE, "rap scene")
        )
    assert len({pick.match for pick in found}) > 1


async def test_favourites_steer_picks_and_cover_a_smaller_taste_without_being_scores(place):
    names = [band("metal", at) for at in range(8)] + [band("jazz", at) for at in range(2)]
    loved = [await place.find(1, name) for name in names]
    await place.ringo.interview.add_favourites(await place.viewer(1), loved)
    found = await picks(place)
    assert set(styles_of(found)) == {"metal", "jazz"}
    assert not {pick.item.name for pick in found} & set(names)
    assert await place.scores(1) == {}


async def test_what_is_tied_to_a_few_favourites_is_no_long_shot(place):
    loved = [await place.find(1, band("jazz", at)) for at in (0, 9)]
    await place.ringo.interview.add_favourites(await place.viewer(1), loved)
    assert Match.LONG_SHOT not in {pick.match for pick in await picks(place)}
    assert {pick.match for pick in await picks(place, genre="metal")} == {Match.LONG_SHOT}


async def test_the_first_screenful_spans_the_styles_and_the_next_follows_the_ticks(place):
    viewer, interview, wish = await place.viewer(1), place.ringo.interview, Wish(place.music)
    first = (await interview.screenful(viewer, wish, 10)).items
    assert {item.styles[0] for item in first} == set(STYLES)
    known = [item.id for item in first if item.styles == ("jazz",)]
    await interview.tick(viewer, [item.id for item in first], known)
    assert (await interview.questions(viewer, wish)).items[0].id in known
    second = (await interview.screenful(viewer, wish, 10)).items
    assert second[0].styles == ("jazz",)
    assert not set(first) & set(second)


async def test_not_interested_covers_an_artists_albums_alone_and_together(place):
    viewer, wish = await place.viewer(1), Wish(place.music, albums=True)
    for account in (1, 2):
        await loves(place, "jazz", range(4), account)
    members = [viewer.member, (await place.viewer(2)).member]

    async def artists():
        together = await place.ringo.groups.pick(viewer.channel, wish, members)
        return [a.artist.id for a in together], [
            p.item.artist.id for p in await picks(place, albums=True)
        ]

    before = await artists()
    refused = {before[0][0], before[1][0]}
    for artist in place.ringo.state.memory.catalogue.each(refused):
        await place.ringo.ratings.mark(viewer, artist, Mark.NEVER)
    assert all(after and refused.isdisjoint(after) for after in await artists())


async def test_more_gives_eight_new_picks_even_after_a_rating(place):
    await loves(place, "techno", range(5))
    first = await picks(place)
    await place.rate(1, band("metal", 0), 7)
    later = [*await picks(place, 1), *await picks(place, 2)]
    assert len({pick.item.id for pick in (*first, *later)}) == 24


async def test_a_lone_collector_gets_personal_picks_mostly_by_new_artists(place):
    liked = [band("metal", at) for at in range(12)]
    rows = [f"music,{name},Worst,6\n" for name in liked]
    await place.bring(
        1, "".join(rows) + "".join(f"music,{band('jazz', at)},Worst,2\n" for at in range(6))
    )
    found = await picks(place, albums=True)
    assert styles_of(found) == ["metal"] * 8
    assert all(pick.forecast.personal for pick in found)
    assert sum(pick.item.artist.name in liked for pick in found) <= 2


async def test_acclaim_sets_a_prediction_until_ratings_outweigh_it(place):
    name, viewer = band("rock", 0), await place.viewer(1)
    albums = place.ringo.state.memory.catalogue.albums(await place.find(1, name))

    async def lead_of_the_acclaimed():
        await place.ringo.refit()
        best, worst = await place.ringo.advice.forecast(viewer, "music", [a.id for a in albums])
        return best.score - worst.score

    assert await lead_of_the_acclaimed() > 0.5
    for account in range(2, 14):
        await place.bring(account, f"music,{name},Best,2\nmusic,{name},Worst,7\n")
    assert await lead_of_the_acclaimed() < -0.5


@pytest.mark.parametrize("is_open", [True, False])
async def test_a_close_neighbours_rarity_is_picked_and_they_are_named_only_if_open(place, is_open):
    for account in (1, 2):
        await loves(place, "metal", range(6), account)
    await place.bring(2, "music,Cellar Band,,7\n")
    friend, rarity = await place.viewer(2), await place.find(2, "Cellar Band")
    await place.ringo.reviews.write(friend, rarity, "Hear the demo.", signed=True)
    await place.ringo.members.set_open(friend, is_open)
    [pick] = [pick for pick in await picks(place) if pick.item.id == rarity.id]
    assert [review.text for review in pick.reviews] == ["Hear the demo."]
    assert (pick.reason, pick.neighbor) == (
        (Reason.ONE_NEIGHBOR, "Member 2") if is_open else (Reason.OTHER, "")
    )


async def test_sharing_a_few_famous_names_does_not_bring_in_strangers_tastes(place):
    for account, style in enumerate(("jazz", *("metal", "techno", "rap") * 2), 1):
        await loves(place, style, range(9), account)
        await loves(place, "rock", range(3), account, score=4)
    await place.ringo.refit()
    assert styles_of(await picks(place)) == ["jazz"] * 8


async def test_one_persons_other_albums_are_not_like_an_album_that_only_they_rated(place):
    for account in range(2, 40):
        await place.bring(account, f"music,{band('rock', account % SIZE)},Best,6\n")
    rated = (("jazz", 3), ("metal", 0), ("techno", 0))
    await place.bring(40, "".join(f"music,{band(*one)},Best,7\n" for one in rated))
    await place.ringo.refit()
    album = await place.find(1, f"{band('jazz', 3)} - Best")
    dossier = await place.ringo.dossiers.dossier(await place.viewer(1), album)
    liked = [pick.item for pick in await picks(place, like=album, albums=True)]
    assert [item.styles for item in (*dossier.related, *liked)] == [("jazz",)] * 14


async def test_what_is_like_a_disliked_style_is_not_made_up_from_other_styles(place):
    await loves(place, "jazz", range(0, SIZE, 2), score=1)
    for account in range(1, 7):
        await loves(place, "metal", range(account, account + 9), account)
        await loves(place, "jazz", [1], account, score=2)
    await place.ringo.refit()
    found = await picks(place, like=await place.find(1, band("jazz", 1)))
    assert set(styles_of(found)) <= {"jazz"}


async def test_a_collector_who_agrees_about_jazz_passes_on_only_their_jazz(place):
    for account in (1, 2):
        await loves(place, "jazz", range(20, 26), account)
        await loves(place, "rock", range(3), account, score=3)
    await loves(place, "jazz", [27], 2, score=6)
    for style in ("metal", "techno", "rap"):
        await loves(place, style, range(0, SIZE, 2), 2)
        await loves(place, style, range(1, SIZE, 2), 2, score=5)
    await place.bring(2, "music,Cellar Band,,7\n")
    await place.ringo.members.set_open(await place.viewer(2), True)
    await place.ringo.refit()
    found = await picks(place)
    assert [pick.item.styles for pick in found] == [("jazz",)] * 8
    assert [p.item.name for p in found if p.reason is Reason.ONE_NEIGHBOR] == [band("jazz", 27)]


async def test_an_entry_outside_the_atlas_is_listed_under_the_style_of_those_who_love_it(place):
    await loves(place, "jazz", range(9), 2)
    await place.bring(2, "music,Cellar Trio,,7\n")
    await place.ringo.refit()
    for genre in ("jazz", "metal"):
        found = [
            p for page in (0, 1) for p in await picks(place, page, genre=genre, depth=Depth.OBSCURE)
        ]
        assert ("Cellar Trio" in {pick.item.name for pick in found}) == (genre == "jazz")


async def test_what_five_people_hate_is_at_the_bottom_of_its_style_and_not_the_top(place):
    for account in range(2, 7):
        await loves(place, "rap", [0], account, score=1)
    viewer = await place.viewer(1)

    async def chart(which, genre):
        found = await place.ringo.dossiers.chart(
            viewer, Wish(place.music, genre=genre), which, here=False
        )
        return [item.name for item, _ in found]

    assert await chart(Chart.BOTTOM, "rap") == [band("rap", 0)]
    assert await chart(Chart.TOP, "rap") == await chart(Chart.BOTTOM, "jazz") == []


@pytest.mark.slow
async def test_the_shipped_atlas_leads_from_death_metal_to_death_metal(tmp_path):
    async with installed(tmp_path, atlas=Path(engine.atlas.__file__).parent) as place:
        for name in ("Morbid Angel", "Obituary", "Entombed"):
            await place.rate(1, name, 7)
        styles = place.ringo.state.atlases["music"].styles
        assert sum("death metal" in styles.covering(p.item.styles) for p in await picks(place)) >= 7


@pytest.mark.slow
async def test_one_favourite_of_four_gets_a_pick_however_far_it_is_from_the_rest(tmp_path):
    async with installed(tmp_path, atlas=Path(engine.atlas.__file__).parent) as place:
        names = ("Morbid Angel", "Carcass", "Obituary", "Taylor Swift")
        loved = [await place.find(1, name) for name in names]
        await place.ringo.interview.add_favourites(await place.viewer(1), loved)
        found, styles = await picks(place), place.ringo.state.atlases["music"].styles
        assert sum("death metal" in styles.covering(pick.item.styles) for pick in found) >= 6
        assert sum("pop" in styles.covering(pick.item.styles) for pick in found) == 1
