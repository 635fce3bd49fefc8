"""The first minute: favourites, and the picks that follow."""

import pytest

from tests.cogs.conftest import RAP, ROCK


async def favourites(person):
    ringo = person.stage.ringo
    kept = await ringo.interview.favourites(await person.viewer(), ringo.domains["music"])
    return [item.name for item in kept]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("I like queen, bjork and the Who\n2. U2 etc.", ["Queen", "Björk", "The Who", "U2"]),
        ("Earth, Wind and Fire, Simon & Garfunkel", ["Earth, Wind & Fire", "Simon & Garfunkel"]),
        ("ok computer; Help! by the Beatles", ["Radiohead", "The Beatles"]),
        ("queen pink floyd slayer", ["Queen", "Pink Floyd", "Slayer"]),
    ],
)
async def test_favourites_are_typed_any_way_and_picks_follow_at_once(me, typed, meant):
    card = await me.join(typed)
    assert await favourites(me) == meant
    assert all(name in card.embed.description for name in meant)
    assert len(card.embed.fields) == 8
    assert not set(card.options) & set(meant)
    assert card.question


async def test_favourites_are_no_scores_and_are_asked_about_first(me):
    card = await me.press(await me.join("Slayer, Björk"), "Rate some artists")
    assert await me.score("Slayer") is None
    assert (card.title, (await me.press(card, "7")).title) == ("Slayer", "Björk")


async def test_a_near_match_waits_for_the_members_word(me):
    card = await me.join("radiohed, Earth, Wind and Fier, Zzyzx")
    assert await favourites(me) == []
    assert "Nothing has been saved" in card
    card = await me.choose(card, "Radiohead")
    assert len(card.embed.fields) == 8
    card = await me.choose(await me.choose(card, "Earth, Wind & Fire"), "Add “Zzyzx”")
    assert set(await favourites(me)) == {"Radiohead", "Earth, Wind & Fire", "Zzyzx"}
    assert "Left out" not in card


async def test_a_member_who_is_due_a_request_for_a_review_can_join_again(me):
    await me.has_rated(dict.fromkeys([*ROCK, *RAP], 7))
    card = await me.join("Björk, radiohed")
    assert (len(card.message.components), "Left out" in card) == (5, True)
    assert "Your turn" in await me.run("suggest")


async def test_a_surname_offers_the_artist_first(me):
    assert (await me.join("coltrane")).options[0] == "John Coltrane"


async def test_a_namesake_can_take_the_place_of_the_best_known(stage, me):
    music = stage.ringo.domains["music"]
    await stage.ringo.names.add(await me.viewer(), music, "Nirvana", note="sixties duo")
    card = await me.choose(await me.join("nirvana"), "Nirvana (sixties duo)")
    assert "Nirvana (sixties duo)" in await me.press(card, "My favourites")
    assert await favourites(me) == ["Nirvana"]


async def test_a_style_is_a_favourite_too_and_favourites_can_be_taken_off(me):
    card = await me.run("join", favourites="jazz, Queen, Slayer")
    assert "Queen, Slayer and jazz" in card
    await me.choose(await me.press(card, "My favourites"), "Queen")
    assert await favourites(me) == ["Slayer"]


async def test_a_shared_list_keeps_favourites_and_typed_words_to_itself(server, me):
    await me.press(await me.join("Slayer, Metallica, radiohed, @everyone"), "Share here")
    assert not any(word in server.posts[-1] for word in ("Slayer", "radiohed", "everyone"))
    assert len(server.posts[-1].menus) == 1


async def test_too_long_a_list_changes_nothing(me):
    assert "up to 40 favourites" in await me.join("U2," * 41)
    assert await favourites(me) == []


async def test_a_file_in_the_form_is_previewed(me):
    file = ("mine.csv", b"Artist,Score (1-7)\nQueen,6\n")
    preview = await me.fill(await me.run("join"), file=file)
    assert preview.question
    await me.press(preview, "Import")
    assert await me.score("Queen") == 6


async def test_joining_by_text_leads_to_the_form(me):
    [welcome] = await me.write("join")
    form = await me.in_dm.press(welcome, "Name my favourites")
    assert len((await me.in_dm.fill(form, favourites="Queen")).options) == 8


async def test_only_the_ticked_names_of_a_screenful_are_asked_about(me):
    first = await me.join()
    second = await me.press(first, "None of these")
    passed, names = ([option.label for option in s.menus[0].options] for s in (first, second))
    assert len(names) == 25
    assert not set(names) & set(passed)
    third = await me.choose(second, names[3], names[20])
    card = await me.press(await me.press(third, "None of these"), "None of these")
    following = await me.press(card, "5")
    assert {card.title, following.title} == {names[3], names[20]}
    more = await me.press(following, "5")
    assert more.title == first.title
    assert not set(more.options) & {*names, *passed}
    assert (await me.press(more, "Undo")).title == following.title


async def test_a_newcomers_interview_opens_with_names_to_tick_and_they_can_cut_that_short(me):
    first = await me.run("rate")
    name = first.menus[0].options[0].label
    second = await me.choose(first, name)
    assert second.title == first.title == "Which of these artists do you know?"
    assert "Your last answer\nYou know 1 of those" in second
    assert (await me.press(second, "Ask me one at a time")).title == name


async def test_a_favourite_that_has_been_rated_is_counted_once(me):
    await me.join("Queen, U2 and Nas")
    await me.has_rated({"Queen": 7})
    assert "Picked from 1 rating and 2 favourites" in await me.run("suggest")
