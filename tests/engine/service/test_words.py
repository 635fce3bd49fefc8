"""Whose words reach whom, and what they give away."""

from dataclasses import replace

import pytest

from tests.engine.installation import SERVER, installed

ELSEWHERE = SERVER + 1


@pytest.fixture
async def home(data_folder):
    async with installed(data_folder) as installation:
        yield installation


async def test_those_who_signed_their_own_reviews_are_no_cover_for_an_unsigned_one(home):
    ringo, reader = home.ringo, await home.viewer(9)

    async def joins(account, signed=None):
        viewer = await home.viewer(account)
        await ringo.members.set_open(viewer, True)
        item = await home.rate(account, "Prince", 6)
        if signed is not None:
            await ringo.reviews.write(viewer, item, "Some words.", signed)
        return item

    async def unsigned():
        return sum(not review.signature for review in await ringo.reviews.of(reader, item, 5))

    item = await joins(1, signed=False)
    await joins(2, signed=True)
    await joins(3, signed=True)
    assert await unsigned() == 0
    assert await ringo.reviews.is_held_back(await home.viewer(1), item)
    await joins(4)
    await joins(5)
    assert await unsigned() == 1


@pytest.mark.parametrize("server", [SERVER, None], ids=["from another server", "from a DM"])
async def test_a_tag_is_logged_in_a_server_that_has_the_name(home, server):
    ringo, adder = home.ringo, await home.viewer(1, ELSEWHERE)
    item = await ringo.names.add(adder, home.music, "Zzyzx Quartet")
    await home.viewer(2), await home.viewer(2, ELSEWHERE)
    await ringo.styles.tag(await home.viewer(2, server), item, ["jazz"])
    for place, expected in ((SERVER, []), (ELSEWHERE, ["Zzyzx Quartet"])):
        moderator = replace(await home.viewer(3, place), moderator=True)
        assert [one.detail for one in await ringo.moderation.log(moderator, 0, 5)] == expected


async def test_an_unsigned_review_is_not_moved_up_for_a_neighbour_who_is_open_elsewhere(home):
    ringo, reader = home.ringo, await home.viewer(9)
    await home.viewer(9, ELSEWHERE)
    await ringo.members.set_open(await home.viewer(1, ELSEWHERE), True)
    for account in (1, 9):
        for name, score in (("Queen", 7), ("Blur", 1), ("Nas", 7), ("Madonna", 2)):
            await home.rate(account, name, score)
    item = await home.find(9, "Prince")
    await ringo.reviews.write(await home.viewer(1), item, "Unsigned.")
    await ringo.reviews.write(await home.viewer(2), item, "Signed.", signed=True)
    for viewer in (reader, replace(reader, server=ELSEWHERE)):
        assert [one.text for one in await ringo.reviews.of(viewer, item, 1)] == ["Signed."]


async def test_a_reported_review_goes_to_a_server_that_has_its_entry(home):
    ringo, adder = home.ringo, await home.viewer(1, ELSEWHERE)
    item = await ringo.names.add(adder, home.music, "Zzyzx Quartet")
    await home.viewer(2, ELSEWHERE), await home.viewer(3, ELSEWHERE)
    await ringo.reviews.write(await home.viewer(2), item, "Some words.")
    [review] = await ringo.reviews.of(reader := await home.viewer(3), item, 1)
    await ringo.reports.submit(reader, "It is rude.", review=review.id)
    for place, expected in ((SERVER, 0), (ELSEWHERE, 1)):
        moderator = replace(await home.viewer(4, place), moderator=True)
        assert len(await ringo.reports.queue(moderator)) == expected
