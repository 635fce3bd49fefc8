"""Fills in artists from MusicBrainz and ListenBrainz, when the operator allows it."""

from collections.abc import Sequence

from engine.catalogue.candidates import Finder, certain
from engine.catalogue.item import Item, Wording
from engine.catalogue.likeness import Likeness, likeness
from engine.catalogue.match_rules import is_telling
from engine.catalogue.names import fold
from engine.domains import DEFAULT_DOMAIN, Domain
from engine.errors import RingoError
from engine.lookups.lastfm import LastFm
from engine.lookups.listenbrainz import ListenBrainz
from engine.lookups.musicbrainz import Album, Artist, MusicBrainz
from engine.lookups.plays import Scrobbler
from engine.lookups.web import Online, Service, Web
from engine.periods import DAY
from engine.service.access.rate_limits import Limit
from engine.service.access.viewer import Viewer
from engine.service.catalogue.enrichment import Enrichment
from engine.service.catalogue.gate import Gate
from engine.service.part import Core, Part
from engine.service.transfer.imports import Imports
from engine.store import lookups

LOOKED_UP_AGAIN_AFTER = 60 * DAY
# Each namesake costs a request, so a very common name is left for a member to settle.
NAMESAKES_COMPARED = 4


class Lookups(Part):
    def __init__(self, core: Core, gate: Gate, imports: Imports, online: Online | None) -> None:
        super().__init__(core)
        self._imports = imports
        self._enrichment = Enrichment(core, gate)
        self._web = online and Web(online.contact, online.addresses, online.pace)
        self._lastfm_key = online.lastfm_key if online else ""

    @property
    def musicbrainz(self) -> MusicBrainz:
        return MusicBrainz(self._online())

    @property
    def listenbrainz(self) -> ListenBrainz:
        return ListenBrainz(self._online())

    @property
    def _finder(self) -> Finder:
        return Finder(self.catalogue, self.domains[DEFAULT_DOMAIN], typed=True)

    @property
    def scrobblers(self) -> list[Service]:
        """The services at which this Ringo can read a member's listening."""
        if not self._web:
            return []
        return (
            [Service.LISTENBRAINZ, Service.LASTFM] if self._lastfm_key else [Service.LISTENBRAINZ]
        )

    def scrobbler(self, service: Service) -> Scrobbler:
        if service is not Service.LASTFM:
            return self.listenbrainz
        web = self._online()
        if not self._lastfm_key:
            raise RingoError(
                "This Ringo cannot read Last.fm, as its operator has set no key for it."
            )
        return LastFm(web, self._lastfm_key)

    def covers(self, domain: Domain) -> bool:
        return self._web is not None and domain.name == DEFAULT_DOMAIN

    async def real_artists(self, viewer: Viewer, name: str) -> list[Artist]:
        """Artists that a new name may mean, for the member to choose from."""
        self.visibility.check_welcome(viewer)
        self.rate_limits.spend(viewer.member, Limit.LOOKUPS)
        return await self.musicbrainz.search_artists(name)

    async def adopt(self, viewer: Viewer, chosen: Artist, among: Sequence[Artist]) -> Item:
        """Add the artist that a member chose, with their albums, for everyone."""
        self.visibility.check_welcome(viewer)
        self.rate_limits.spend(viewer.member, Limit.NAMES)
        artist = await self.musicbrainz.artist(chosen.mbid) or chosen
        albums = await self.musicbrainz.studio_albums(artist.mbid)
        unique = len(_called(artist.name, among)) <= 1
        # MusicBrainz may file them under another name than the one that they are known by.
        said = Wording(artist.name, aliases=tuple(artist.aliases))
        titles = [album.title for album in albums]
        namesakes = certain(self._finder.named(said, titles))
        agreeing = (
            item
            for item in namesakes
            if not item.mbid and self._agrees(item, albums, len(_called(item.name, among)) <= 1)
        )
        known = self.catalogue.by_mbid(artist.mbid) or next(agreeing, None)
        shared = not unique or any(other is not known for other in namesakes)
        item = await self._enrichment.describe(known, artist, albums, has_namesakes=shared)
        if not self.visibility.knows(viewer, item):
            raise RingoError("This server's moderators have hidden that entry.")
        return item

    async def decline(self, item: Item) -> None:
        """A member saw what MusicBrainz offers under this name and said it is none of them."""
        await self._postpone(item.id, float("inf"))

    async def seed(self, viewer: Viewer, username: str, service: Service) -> int:
        """Start the member's interview with what they play most. The username is not kept."""
        self.rate_limits.spend(viewer.member, Limit.LOOKUPS)
        played = await self.scrobbler(service).top_artists(username)
        return await self._imports.seed(viewer, [artist.name for artist in played], service.value)

    async def fill_in_next(self) -> bool:
        """Look up one artist that a member has touched; False when none is due."""
        stale = self.now() - LOOKED_UP_AGAIN_AFTER
        if not (
            self._web and (due := await self.db.read_long(lookups.next_due, DEFAULT_DOMAIN, stale))
        ):
            return False
        # If a service fails on this name it is tried again tomorrow, and holds up no other.
        await self._postpone(due, stale + DAY)
        if (item := self.catalogue.get(due)) and (found := await self._identify(item)):
            item = await self._enrichment.describe(item, *found, has_namesakes=bool(item.note))
            await self._enrichment.link(
                item, await self.listenbrainz.similar_artists(found[0].mbid)
            )
        await self._postpone(due, self.now())
        return True

    async def close(self) -> None:
        if self._web:
            await self._web.close()

    async def _identify(self, item: Item) -> tuple[Artist, list[Album]] | None:
        """The real artist behind an item, only if there can be no doubt."""
        mbids = [item.mbid] if item.mbid else []
        if not mbids:
            offered = await self.musicbrainz.search_artists(item.name)
            mbids = [artist.mbid for artist in _called(item.name, offered)]
        agreeing = []
        for mbid in mbids[:NAMESAKES_COMPARED]:
            albums = await self.musicbrainz.studio_albums(mbid)
            if item.mbid or self._agrees(item, albums, unique=len(mbids) == 1):
                agreeing.append((mbid, albums))
        if len(agreeing) != 1:
            return None
        [(mbid, albums)] = agreeing
        artist = await self.musicbrainz.artist(mbid)
        if artist is None or (self.catalogue.by_mbid(artist.mbid) or item).id != item.id:
            return None
        return artist, albums

    def _agrees(self, item: Item, albums: Sequence[Album], unique: bool) -> bool:
        """An album in common settles it. With none to compare, the name must be one of a kind."""
        if not self.catalogue.albums(item):
            return unique and not item.note
        # Namesakes tend to have an album named after themselves.
        titles = (album.title for album in albums if unique or is_telling(item.name, album.title))
        return any(certain(self._finder.albums(Wording(title), [item])) for title in titles)

    async def _postpone(self, item: int, looked_up_at: float) -> None:
        await self.db.write(lookups.set_looked_up, item, looked_up_at)

    def _online(self) -> Web:
        if not self._web:
            raise RingoError("This Ringo is offline, so it cannot ask other services.")
        return self._web


def _called(name: str, artists: Sequence[Artist]) -> list[Artist]:
    """Those of this name or, if there are none, those who also go by it."""
    named = [one for one in artists if likeness(fold(name), fold(one.name)) >= Likeness.EXTRAS]
    return named or [one for one in artists if _is_called(name, one)]


def _is_called(name: str, artist: Artist) -> bool:
    names = (artist.name, *artist.aliases)
    return any(likeness(fold(name), fold(other)) >= Likeness.EXTRAS for other in names)
