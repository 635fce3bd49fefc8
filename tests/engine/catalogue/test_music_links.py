import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.music_links import Mention, is_link, music_links
from engine.catalogue.previews import Preview, guesses


@pytest.mark.parametrize(
    ("pasted", "filed"),
    [
        ("<https://open.spotify.com/intl-de/album/Ab1?si=x>", "open.spotify.com/album/Ab1"),
        ("open.spotify.com/album/Ab1", "open.spotify.com/album/Ab1"),
        ("try low.bandcamp.com today", "low.bandcamp.com/"),
        ("spotify:track:Ab1", "open.spotify.com/track/Ab1"),
        ("https://music.apple.com/gb/album/kid-a/12?i=34", "music.apple.com/gb/album/12"),
        ("https://music.apple.com/us/artist/657515", "music.apple.com/us/artist/657515"),
        ("hear www.deezer.com/fr/album/7!", "www.deezer.com/album/7"),
        ("https://low.bandcamp.com/album/hey-what?from=x", "low.bandcamp.com/album/hey-what"),
        ("https://low.bandcamp.com/music", "low.bandcamp.com/"),
        ("https://youtu.be/abc?t=3", "www.youtube.com/watch?v=abc"),
        ("https://music.youtube.com/watch?v=abc&list=L", "www.youtube.com/watch?v=abc"),
        ("https://rateyourmusic.com/release/ep/low/x/buy/", "rateyourmusic.com/release/ep/low/x/"),
    ],
)
def test_a_link_is_spelt_as_musicbrainz_files_it(pasted, filed):
    assert [link.address for link in music_links(pasted)] == [f"https://{filed}"]


@pytest.mark.parametrize(
    ("path", "names"),
    [
        ("de/music/Bj%C3%B6rk/Post/Hyperballad", ("Björk", "Post")),
        ("music/AC%2FDC/_/T.N.T", ("AC/DC",)),
        ("music/Florence+%252B+the+Machine/+wiki", ("Florence + the Machine",)),
    ],
)
def test_a_lastfm_link_holds_the_very_names(path, names):
    [link] = music_links(f"https://www.last.fm/{path}")
    assert (link.mention, link.exact) == (Mention(*names), True)


@pytest.mark.parametrize(
    "pasted",
    [
        "https://open.spotify.com/playlist/1",
        "https://open.spotify.com.example.org/album/1",
        "https://www.last.fm/user/someone",
        "https://musicbrainz.org/artist/not-an-id",
    ],
)
def test_other_pages_are_not_music(pasted):
    assert music_links(pasted) == []


@pytest.mark.parametrize("name", ["will.i.am", "moe.", "Mt. Joy", "AC/DC", "dot.com/bust"])
def test_a_name_with_dots_is_not_a_link(name):
    assert not is_link(name)


@pytest.mark.parametrize(
    ("title", "description", "author", "album"),
    [
        ("Trust", "Low · Album · 2002 · 13 songs", "", "Trust"),
        ("Trust", "Listen to Trust on Spotify. Album · Low · 2002 · 13 songs.", "", "Trust"),
        ("Canada", "Low · Trust · Song · 2002", "", "Trust"),
        ("Canada", "Low · Song · 2002", "", ""),
        ("Low", "Artist · 1.2M monthly listeners.", "", ""),
        ("\u200eTrust by Low on Apple\xa0Music", "Album · 2002 · 13 Songs", "", "Trust"),
        ("Canada, by Low", "from the album Trust", "", "Trust"),
        ("Trust by Low (Album, Slowcore): Reviews, Ratings, Credits", "", "", "Trust"),
        ("Low - Trust [Full Album]", "", "a fan", "Trust"),
        ("Canada", "Provided to YouTube by X\n\nCanada · Low\n\nTrust\n\n", "Low - Topic", "Trust"),
        ("Canada (Official Video)", "", "LowVEVO", ""),
        ("", "[Canada](https://example.org/a)\n**Low** • *Trust*", "Now playing", "Trust"),
        ("Canada", "Artist: Low\nAlbum: Trust", "", "Trust"),
    ],
)
def test_the_first_guess_at_a_preview(title, description, author, album):
    assert guesses(Preview("", title, description, author))[0] == Mention("Low", album)


PIECES = [" · ", " by ", " - ", "**", "Song", "Album", "\n", "%", "/", "+", "[", "(", "é", " "]
SITES = ["www.last.fm/music/", "a.bandcamp.com/album/", "rateyourmusic.com/artist/", "youtu.be/"]


@given(st.sampled_from(SITES), st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_can_be_read(site, text):
    assert all(link.address.startswith("https://") for link in music_links(f"https://{site}{text}"))
    assert all(guess.artist for guess in guesses(Preview("", text, text, text)))
