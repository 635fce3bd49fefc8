"""What a link to a music site says by itself. Nothing here opens one."""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, unquote_plus, urlsplit

from engine.catalogue.addresses import addresses_in

SITES = "Spotify, Apple Music, Bandcamp, YouTube, Deezer, RateYourMusic, Last.fm and MusicBrainz"

_WHOLE = re.compile(r"<?(?:https?://|www\.|spotify:)\S+", re.IGNORECASE)
_BARE = re.compile(r"(?<![^\s<])(?=www\.|[\w.-]+\.[a-z]+(?:[/\s]|$))")
_URI = re.compile(r"\bspotify:(artist|album|track):(\w+)")
_LANGUAGE = r"(?:/[a-z]{2}(?:-[a-z]{2})?)?"
_SPOTIFY = re.compile(r"(?:/intl-[\w-]+)?(?:/embed)?/(artist|album|track)/([A-Za-z0-9]+)")
_APPLE = re.compile(r"(?:/([a-z]{2}))?/(artist|album|song)/(?:([^/]+)/)?(?:id)?([0-9]+)")
_DEEZER = re.compile(rf"{_LANGUAGE}/(artist|album|track)/([0-9]+)")
_BANDCAMP = re.compile(r"(?:/(album|track)/([^/]+)|/music|/releases)?")
_YOUTUBE = re.compile(r"/(?:watch|playlist|shorts/[\w-]+|channel/[\w-]+|@[^/]+)")
_RYM = re.compile(r"/artist/([^/]+)|/(release/[^/]+|song)/([^/]+)/([^/]+)(?:/.*)?")
_LASTFM = re.compile(rf"{_LANGUAGE}/music(?:/\+noredirect)?/([^/]+)(?:/([^/]+))?(?:/.*)?")
_MUSICBRAINZ = re.compile(
    r"/(artist|release-group|release|recording)/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?:/.*)?"
)
# These say nothing until they are opened, which Discord does for its preview.
_SHORT = (
    "spotify.link",
    "spotify.app.link",
    "deezer.page.link",
    "link.deezer.com",
    "dzr.page.link",
)


class Mention(NamedTuple):
    """An artist or one of their albums, as something outside Ringo calls it."""

    artist: str
    album: str = ""
    artist_mbid: str | None = None
    album_mbid: str | None = None


class MusicLink(NamedTuple):
    # In the one spelling under which MusicBrainz files it.
    address: str
    mention: Mention | None = None
    # The mention has the very names, and not a slug made from them.
    exact: bool = False
    # For a page of MusicBrainz's own: the kind of thing, and its id.
    entity: tuple[str, str] | None = None
    # Whether MusicBrainz could know the address.
    filed: bool = True


def is_link(typed: str) -> bool:
    """Whether a link was typed where a name might have been, or a share button's words with one."""
    return bool(_WHOLE.fullmatch(typed.strip()) or music_links(typed))


def music_links(text: str) -> list[MusicLink]:
    """Each link to an artist, an album or a track, once, in order."""
    text = _URI.sub(r"https://open.spotify.com/\1/\2", text)
    text = _BARE.sub("https://", text)
    found = filter(None, map(_read, addresses_in(text)))
    return list({link.address: link for link in found}.values())


def _read(address: str) -> MusicLink | None:
    parts = urlsplit(address)
    host, path = re.sub(r"^(?:www|m|beta|geo|play)\.", "", parts.netloc), parts.path
    if host in ("open.spotify.com", "spotify.com") and (found := _SPOTIFY.fullmatch(path)):
        return MusicLink(f"https://open.spotify.com/{found[1]}/{found[2]}")
    if host in ("music.apple.com", "itunes.apple.com") and (found := _APPLE.fullmatch(path)):
        country, kind, slug, number = found.groups("")
        named = {"artist": Mention(_words(slug)), "album": Mention("", _words(slug))}
        filed = f"https://music.apple.com/{country or 'us'}/{kind}/{number}"
        return MusicLink(filed, named.get(kind) if slug else None)
    if host == "deezer.com" and (found := _DEEZER.fullmatch(path)):
        return MusicLink(f"https://www.deezer.com/{found[1]}/{found[2]}")
    if host.endswith(".bandcamp.com") and (found := _BANDCAMP.fullmatch(path)):
        album = _words(found[2]) if found[1] == "album" else ""
        mention = Mention(_words(host.removesuffix(".bandcamp.com")), album)
        return MusicLink(f"https://{host}{path if found[1] else '/'}", mention)
    if host in ("youtube.com", "music.youtube.com") and _YOUTUBE.fullmatch(path):
        key = {"/watch": "v", "/playlist": "list"}.get(path, "")
        query = "".join(f"?{key}={value}" for value in parse_qs(parts.query).get(key, [])[:1])
        site = "www.youtube.com" if key == "v" or host == "youtube.com" else host
        return MusicLink(f"https://{site}{path}{query}")
    if host == "rateyourmusic.com" and (found := _RYM.fullmatch(path)):
        artist, kind, by, title = found.groups("")
        album = "" if kind in ("song", "release/single") else _words(title)
        filed = f"https://{host}{path}" if artist else f"https://{host}/{kind}/{by}/{title}/"
        return MusicLink(filed, Mention(_words(artist or by), album))
    if host == "last.fm" and (found := _LASTFM.fullmatch(path)):
        artist, album = found.groups("")
        # "_" stands for no album, and "+" starts the name of a tab.
        album = "" if album == "_" or album.startswith("+") else album
        mention = Mention(*(unquote(unquote_plus(name)) for name in (artist, album)))
        return MusicLink(f"https://www.last.fm{path}", mention, exact=True, filed=False)
    if host == "musicbrainz.org" and (found := _MUSICBRAINZ.fullmatch(path.lower())):
        return MusicLink(f"https://{host}/{found[1]}/{found[2]}", entity=(found[1], found[2]))
    return MusicLink(address, filed=False) if host in _SHORT and path else None


def _words(slug: str) -> str:
    return " ".join(re.sub(r"[-_]", " ", unquote(slug)).split())
