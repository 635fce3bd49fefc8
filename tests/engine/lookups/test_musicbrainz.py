import pytest

from engine.errors import RingoError
from engine.lookups.musicbrainz import Artist, MusicBrainz, cover_url
from tests.engine.lookups.services import album, link, new_mbid


@pytest.mark.parametrize(
    "name", ["AC/DC", "!!!", "+/-", "Sunn O)))", 'a "b" \\', "Now AND Then", "坂本龍一", "M&M #1%"]
)
async def test_punctuation_is_searched_for_literally(services, web, name):
    mbid = services.add_artist(name)
    services.add_artist("Somebody Else")
    assert await MusicBrainz(web).search_artists(name) == [Artist(mbid, name)]


async def test_namesakes_are_offered_and_placeholders_are_not(services, web):
    first = services.add_artist("John Williams", "film composer", country="US", type="Person")
    second = services.add_artist("John Williams", "guitarist", aliases=["J. Williams"])
    services.stray_hits = [
        services.add_artist("Various Artists", mbid="89ad4ac3-39f7-470e-963a-56509c546377"),
        services.add_artist("[traditional]"),
    ]
    assert await MusicBrainz(web).search_artists("john williams") == [
        Artist(first, "John Williams", "film composer", (), "US", "Person"),
        Artist(second, "John Williams", "guitarist", ("J. Williams",)),
    ]


async def test_a_merged_id_leads_to_the_survivor_and_its_live_listening_links(services, web):
    links = [
        link("https://example.org/a", "bandcamp"),
        link("https://example.org/b", "renamed", "769085a1-c2f7-4c24-a532-2375a77693bd"),
        link("https://example.org/closed", ended=True),
        link("https://example.org/biography", "wikidata"),
        link("spotify:artist:1"),
    ]
    old, survivor = new_mbid(), services.add_artist("Low", aliases=["Low", "LOW"], links=links)
    services.merged[old] = survivor
    assert await MusicBrainz(web).artist(old) == Artist(
        survivor, "Low", aliases=("LOW",), links=("https://example.org/a", "https://example.org/b")
    )
    assert await MusicBrainz(web).artist(new_mbid()) is None


async def test_studio_albums_are_gathered_from_every_page(services, web):
    others = [album(f"Night {n}", "1999", ["Live"]) for n in range(205)]
    others += [album("Single", primary="Single"), album("Bootleg", official=False)]
    albums = [album("Undated"), album("Later", "2002-09"), *others, album("First", "1994-02-18")]
    found = await MusicBrainz(web).studio_albums(services.add_artist("Low", albums=albums))
    assert [(a.title, a.year) for a in found] == [
        ("First", 1994),
        ("Later", 2002),
        ("Undated", None),
    ]
    assert len(services.requests) == 3
    assert cover_url(found[0].mbid).endswith(f"/release-group/{albums[-1]['id']}/front-250")


async def test_nothing_malformed_is_sent(services, web):
    assert await MusicBrainz(web).search_artists("  ") == []
    with pytest.raises(RingoError, match="not a MusicBrainz id"):
        await MusicBrainz(web).artist("Low")
    assert not services.requests
