import pytest


async def test_a_near_miss_is_offered_and_never_applied(me):
    await me.run("add", name="Jibbs")
    picker = await me.run("rate", name="Gibbs", score="6", review="Kept through the picker.")
    assert "Jibbs" in picker.options
    assert await me.score("Jibbs") is None
    await me.press(picker, "Add it as a new artist")
    assert (await me.score("Gibbs"), await me.score("Jibbs")) == (6, None)
    [review] = await me.stage.ringo.reviews.own(await me.viewer())
    assert (review.item.name, review.text) == ("Gibbs", "Kept through the picker.")


async def test_a_missing_space_is_a_near_miss(me):
    await me.run("add", name="Tiny Monster")
    picker = await me.run("rate", name="TINYMONSTER", score="3")
    assert await me.score("Tiny Monster") is None
    await me.choose(picker, "Tiny Monster")
    assert await me.score("Tiny Monster") == 3


@pytest.mark.parametrize(
    ("typed", "proper"),
    [
        ("beatles", "The Beatles"),
        ("Beatles, The", "The Beatles"),
        ("The The", "The The"),
        ("Gabriel, Peter", "Peter Gabriel"),
        ("tyler, the creator", "Tyler, The Creator"),
        ("bjork", "Björk"),
        ("mo", "MØ"),
        ("El\u2010P", "El-P"),
        ("坂本 龍一", "Ryuichi Sakamoto"),
        ("坂本龍一", "Ryuichi Sakamoto"),
        ("simon and garfunkel", "Simon & Garfunkel"),
        ("!!!", "!!!"),
        ("John Williams (film composer)", "John Williams (film composer)"),
    ],
)
async def test_spellings_that_resolve_directly(me, typed, proper):
    assert (await me.run("rate", name=typed)).title == proper


async def test_names_that_only_look_alike_stay_apart(me):
    for name in ("ゴム", "コム", "Die Happy", "+/-"):
        card = await me.run("add", name=name)
        if "No, add it as typed" in card.buttons:
            await me.press(card, "No, add it as typed")
    assert (await me.item("ゴム")) is not (await me.item("コム"))
    assert (await me.item("die happy")).name == "Die Happy"
    assert "does not know" in await me.run("rate", name="Happy")


async def test_namesakes_get_a_picker_with_what_tells_them_apart(me):
    picker = await me.run("rate", name="John Williams", score="7")
    assert len(picker.options) == 2
    await me.choose(picker, "John Williams (classical guitarist)")
    assert await me.score("John Williams (classical guitarist)") == 7
    assert await me.score("John Williams (film composer)") is None


async def test_a_namesake_can_be_added(me):
    already = await me.run("add", name="nirvana")
    assert "already in the catalogue" in already
    card = await me.fill(await me.press(already, "Add another with this name"), note="1960s, UK")
    assert card.title == "Nirvana (1960s, UK)"
    picker = await me.run("rate", name="Nirvana", score="5")
    await me.choose(picker, "Nirvana (1960s, UK)")
    assert await me.score("Nirvana (1960s, UK)") == 5


async def test_adding_shows_likely_duplicates_first(me):
    picker = await me.run("add", name="Radiohed")
    assert "Radiohead" in picker.options
    assert "does not know" in await me.run("rate", name="Radiohed")


async def test_a_new_artist_and_album_are_added_in_one_step(me):
    card = await me.run("add", name="Zzyzx Quartet, The", album="First Light (2021)")
    assert card.title == "The Zzyzx Quartet – First Light (2021)"
    form = await me.press(await me.run("albums", name="zzyzx quartet"), "Add an album")
    await me.fill(form, title="Dusk")
    assert len((await me.run("albums", name="zzyzx quartet")).options) == 2


async def test_an_album_title_given_as_the_name_is_offered(me):
    picker = await me.run("rate", name="OK Computer", score="7")
    await me.choose(picker, "Radiohead – OK Computer")
    assert await me.score(("Radiohead", "OK Computer")) == 7


async def test_an_unknown_album_can_be_added_from_the_picker(me):
    picker = await me.run("rate", name="Queen", album="Flash Gordon", score="2")
    await me.press(picker, "Add it as a new album")
    assert await me.score(("Queen", "Flash Gordon")) == 2


@pytest.mark.parametrize(("name", "cause"), [("\u200b", "empty"), ("x" * 301, "up to 300")])
async def test_an_impossible_name_is_refused(me, name, cause):
    assert cause in await me.run("add", name=name)


async def test_autocomplete_leads_to_the_very_item(me):
    [first, *_] = await me.complete("rate", "name", "beat")
    assert first["name"] == "The Beatles"
    albums = await me.complete("rate", "album", "hel", name=first["value"])
    assert [album["name"] for album in albums] == ["Help! (1965)"]
    await me.run("rate", name=first["value"], album=albums[0]["value"], score="6")
    assert await me.score(("The Beatles", "Help!")) == 6


async def test_autocomplete_stays_within_discords_limits(me):
    await me.run("add", name="Qz" + "😀" * 250)
    for typed in ("", "a", "Qz", "radiohaed", "\n", "x" * 500):
        choices = await me.complete("predict", "name", typed)
        assert len(choices) <= 25
        assert all(1 <= len(choice["name"].encode("utf-16-le")) // 2 <= 100 for choice in choices)
    assert (await me.complete("predict", "name", "radiohaed"))[0]["name"] == "Radiohead"
    assert await me.complete("predict", "name", "a", domain="no such") == []
    assert [c["name"] for c in await me.complete("suggest", "genre", "hip")] == ["hip hop"]
    assert [c["name"] for c in await me.complete("suggest", "domain", "fi")] == ["films"]


async def test_a_picker_lasts_an_hour_whoever_runs_the_chores(stage, me):
    """The demo runs them outside SimCord, whose monotonic clock is not the machine's."""
    picker = await me.run("rate", name="Radiohed", score="6")
    stage.bot.dispatcher.pending.expire()
    assert "Your score" in await me.choose(picker, "Radiohead")
    picker = await me.run("rate", name="Radiohed", score="5")
    await stage.pass_time(seconds=3_600)
    assert "expired" in await me.choose(picker, "Radiohead")


async def test_a_picker_from_before_a_restart_says_so(stage, me):
    picker = await me.run("rate", name="Radiohed", score="6")
    await stage.restart()
    assert "expired" in await me.choose(picker, "Radiohead")


async def test_an_albums_label_resolves_as_its_value_would(me):
    [choice] = await me.complete("rate", "name", "abbey road")
    assert (await me.run("rate", name=choice["name"])).title == choice["name"]
    assert (await me.run("rate", name="beatles - abbey road")).title == choice["name"]
    assert "does not go with" in await me.run(
        "rate", name="Queen", album=choice["value"], score="1"
    )
    assert "does not go with" in await me.run("rate", name=choice["value"], domain="films")
