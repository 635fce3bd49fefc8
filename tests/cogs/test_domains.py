import pytest

from engine.errors import RingoError
from engine.service.ringo import Ringo
from tests.cogs.stage import staged

RESTAURANTS = """
[restaurants]
noun = "restaurant"
plural = "restaurants"
scores = ["Never again", "Fine", "Worth a journey"]
"""


async def test_films_have_their_own_scale_nouns_and_ratings(me):
    await me.has_rated({"Queen": 7})
    card = await me.run("rate", name="Alien", domain="Films")
    assert {"10", "Must see"} <= set(card.buttons)
    await me.press(card, "10")
    assert await me.score("Alien", "films") == 10
    assert "1 rating and" in await me.run("profile", domain="films")
    assert "1 rating and" in await me.run("profile")
    assert "from 1 to 5" in await me.run("rate", name="Dune", score="6", domain="books")
    assert "no domain called" in await me.run("suggest", domain="cheese")


async def test_two_films_may_share_a_title(me):
    assert len((await me.run("rate", name="Solaris", score="9", domain="films")).options) == 2
    await me.run("rate", name="Solaris (1972)", score="9", domain="films")
    assert await me.score("Solaris (2002)", "films") is None
    picker = await me.run("add", name="Solaris (1968)", domain="films")
    assert (await me.press(picker, "No, add it as typed")).title == "Solaris (1968)"
    assert len((await me.run("rate", name="Solaris", domain="films")).options) == 3


async def test_a_channels_domain_is_the_default_there_and_an_option_overrides_it(stage, server, me):
    await server.member("mod", moderator=True).run("mod channel", domain="books")
    await stage.restart()
    assert (await me.run("suggest")).title == "Books for you"
    assert (await me.run("suggest", domain="music")).title == "Artists for you"
    assert (await me.in_dm.run("suggest")).title == "Artists for you"


async def test_the_operators_own_domain_runs_through_the_same_commands(tmp_path):
    (tmp_path / "domains.toml").write_text(RESTAURANTS)
    async with staged(tmp_path) as stage:
        me = stage.server().member("me")
        assert "/add" in await me.run("rate", domain="restaurants")
        card = await me.run("add", name="The Corner Cafe", domain="restaurants")
        assert card.buttons[:6] == ["1", "2", "3", "I know it", "Don't know", "Must try"]
        await me.write("domain restaurants\n3 corner cafe")
        assert await me.score("Corner Cafe", "restaurants") == 3
        for command in ("suggest", "avoid", "charts", "profile", "neighbors", "queue", "together"):
            assert (await me.run(command, domain="restaurants")).title


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[restaurants", "cannot be used"),
        ('noun = "x"', "needs a heading"),
        (RESTAURANTS.replace("plural", "plurl"), "under \\[restaurants\\], plural"),
        (RESTAURANTS.replace("[restaurants]", "[films]"), "built in"),
    ],
)
async def test_a_mistake_in_the_domains_file_is_named(tmp_path, text, cause):
    (tmp_path / "domains.toml").write_text(text)
    with pytest.raises(RingoError, match=cause):
        await Ringo.open(tmp_path)


async def test_a_domain_cannot_change_its_scale_under_its_ratings(tmp_path):
    (tmp_path / "domains.toml").write_text(RESTAURANTS)
    await (await Ringo.open(tmp_path)).close()
    (tmp_path / "domains.toml").write_text(RESTAURANTS.replace('"Fine", ', ""))
    with pytest.raises(RingoError, match="created with scores from 1 to 3"):
        await Ringo.open(tmp_path)


async def test_a_link_is_one_item_however_it_is_written(me):
    await me.run(
        "rate", name="http://WWW.Example.org/Page/?utm_source=x#top", score="5", domain="links"
    )
    assert await me.score("example.org/Page", "links") == 5
    assert "does not know" in await me.run("rate", name="example.org/page", domain="links")
    assert "not a web address" in await me.run(
        "rate", name="javascript:x", score="5", domain="links"
    )


async def test_a_right_click_puts_stars_beside_each_link_and_stores_none(stage, server, me):
    for number in range(4):
        reader = server.member(f"reader-{number}")
        await reader.run("rate", name="example.org/good", score="5", domain="links")
        await reader.run("rate", name="example.org/bad", score="1", domain="links")
    await stage.refit("links")
    text = "See <https://example.org/good>, https://example.org/bad and (https://example.org/new)."
    card = await me.right_click("Predict links", await me.actor.send(server.channel, text))
    good, bad, new = (field.value for field in card.embed.fields)
    assert good.count("★") > bad.count("★")
    assert "nobody here has rated it" in new
    assert len(stage.ringo.state.memory.catalogue.items("links")) == 2
    await me.press(await me.choose(card, "https://example.org/new"), "4")
    assert await me.score("example.org/new", "links") == 4
    plain = await me.actor.send(server.channel, "no links")
    assert "no links" in await me.right_click("Predict links", plain)
