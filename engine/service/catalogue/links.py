"""From a link, its preview or a playing track to the entries that it may mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.catalogue.candidates import Candidate, certain
from engine.catalogue.credits import is_various, named_in
from engine.catalogue.item import Item, Wording
from engine.catalogue.music_links import SITES, Mention, MusicLink, music_links
from engine.catalogue.names import LONGEST_NAME, fold, loose
from engine.catalogue.previews import Preview, guesses
from engine.domains import DEFAULT_DOMAIN
from engine.errors import RingoError
from engine.lookups.web import Busy
from engine.service.access.rate_limits import Limit
from engine.service.access.viewer import Viewer
from engine.service.catalogue.gate import Gate
from engine.service.catalogue.lookups import Lookups
from engine.service.catalogue.names import OFFERED
from engine.service.part import Core, Part
from engine.store import lookups

# Of one message. Each may cost two requests to MusicBrainz.
MOST_LINKS = 4


@dataclass(slots=True)
class Leads:
    entries: list[Item] = field(default_factory=list)
    # The first entry is beyond doubt, so the member need not be asked.
    certain: bool = False
    # What was named and is not in the catalogue.
    missing: Mention | None = None
    # Why MusicBrainz could not be asked.
    trouble: str = ""


class _Found(NamedTuple):
    artists: list[Item]
    albums: list[Item]
    # All that was named has been found, and not just an album's artist.
    whole: bool
    # The artists have the whole of that name, and not a part of it or one like it.
    plainly: bool


class Links(Part):
    def __init__(self, core: Core, gate: Gate, lookups: Lookups) -> None:
        super().__init__(core)
        self._gate, self._lookups = gate, lookups

    async def follow(self, viewer: Viewer, text: str, previews: Sequence[Preview] = ()) -> Leads:
        """Goes by the link itself, then its preview, then MusicBrainz. It never opens the link."""
        links = music_links(" ".join([text, *(one.url for one in previews)]))[:MOST_LINKS]
        pages = {one: "".join(link.address for link in music_links(one.url)) for one in previews}
        each = [
            await self._follow(
                viewer, link, [one for one in previews if pages[one] == link.address]
            )
            for link in links
        ]
        each += [await self._card(viewer, one) for one in previews if not pages[one]]
        each = [one for one in each if one != Leads()]
        if not (each or links):
            raise RingoError(
                f"Ringo finds no link to an artist, album or track there. It reads {SITES}."
            )
        return each[0] if len(each) == 1 else _joined(each)

    async def named(self, viewer: Viewer, mention: Mention) -> Leads:
        """For names that a service gives exactly."""
        found = await self._find(viewer, mention)
        entries = found.albums or found.artists
        if not found.whole:
            return Leads(entries, missing=mention if fold(mention.artist) else None)
        # Where the service says which namesake it means, a name alone does not settle it.
        settled = bool(found.albums) or (
            found.plainly and mention.artist_mbid in (None, entries[0].mbid)
        )
        return Leads(entries, certain=settled and len(entries) == 1)

    async def _follow(self, viewer: Viewer, link: MusicLink, previews: Sequence[Preview]) -> Leads:
        if link.entity:
            known = [item.id for item in [self.catalogue.by_mbid(link.entity[1])] if item]
        else:
            known = await self.db.read(lookups.linked_to, link.address)
        if len(shown := await self.visibility.shown(viewer, known)) == 1:
            return Leads(list(shown.values()), certain=True)
        if link.mention and link.exact:
            return await self.named(viewer, link.mention)
        seen = [guess for preview in previews for guess in guesses(preview)]
        leads = await self._guess(viewer, seen, link.mention)
        lacks_album = (
            link.mention and link.mention.album and not any(e.artist for e in leads.entries)
        )
        if leads.entries and not (leads.missing or lacks_album):
            return leads
        if not (link.filed and self._lookups.covers(self.domains[DEFAULT_DOMAIN])):
            return leads
        self.rate_limits.spend(viewer.member, Limit.LOOKUPS)
        try:
            mention = await self._lookups.musicbrainz.linked(link)
        except Busy as busy:
            leads.trouble = str(busy)
            return leads
        return await self.named(viewer, mention) if mention else leads

    async def _card(self, viewer: Viewer, card: Preview) -> Leads:
        """Other bots link each name on their cards, mostly to Last.fm."""
        linked = [link.mention for link in music_links(card.description) if link.exact]
        seen = sorted(filter(None, [*linked, *guesses(card)[:4]]), key=lambda one: not one.album)
        leads = await self._guess(viewer, seen[:OFFERED])
        # Any other embed has a title too, which is no reason to offer a new artist.
        return leads if leads.entries or linked else Leads()

    async def _guess(
        self, viewer: Viewer, seen: Sequence[Mention], slug: Mention | None = None
    ) -> Leads:
        """A slug has lost its capitals and punctuation, so it is never offered as a new name."""
        mentions = [*seen, slug] if slug else seen
        found = [await self._find(viewer, one) for one in mentions]
        albums = [album for one in found for album in one.albums]
        artists = [artist for one in found for artist in one.artists]
        leads = Leads(_distinct([*albums, *artists]))
        if seen and not albums:
            at = next((at for at in range(len(seen)) if found[at].artists), 0)
            leads.missing = None if found[at].whole else seen[at]
        return leads

    async def _find(self, viewer: Viewer, mention: Mention) -> _Found:
        credit, title = mention.artist[:LONGEST_NAME], mention.album[:LONGEST_NAME]
        finder, by_mbid = self._gate.finder(viewer, DEFAULT_DOMAIN), self.catalogue.by_mbid

        def called(name: str) -> list[Candidate]:
            found = finder.named(Wording(name)) if fold(name) else []
            # An entry with another id is a namesake.
            return [one for one in found if not (mention.artist_mbid and one.item.mbid)]

        artist, alike = by_mbid(mention.artist_mbid or ""), called(credit)
        plainly = [artist] if artist else certain(alike)
        artists = plainly or [
            *(item for name in named_in(credit)[:3] for item in certain(called(name))),
            *(one.item for one in alike),
        ]
        if album := by_mbid(mention.album_mbid or ""):
            albums = [album]
        elif not fold(title):
            albums = []
        elif credit:
            albums = certain(finder.albums(Wording(title), artists, credit))
        else:
            albums = list(self.catalogue.titled(DEFAULT_DOMAIN, loose(fold(title))))
        artists = await self._shown(viewer, [] if is_various(credit) else artists)
        albums = await self._shown(viewer, albums)
        return _Found(artists, albums, bool(albums if title else artists), bool(plainly))

    async def _shown(self, viewer: Viewer, entries: Sequence[Item]) -> list[Item]:
        known = [item.id for item in entries if self.visibility.knows(viewer, item)]
        return list((await self.visibility.shown(viewer, known[:OFFERED])).values())


def _joined(each: Sequence[Leads]) -> Leads:
    return Leads(
        _distinct([entry for one in each for entry in one.entries]),
        missing=next((one.missing for one in each if one.missing), None),
        trouble=next((one.trouble for one in each if one.trouble), ""),
    )


def _distinct(entries: Sequence[Item]) -> list[Item]:
    return list({entry.id: entry for entry in entries}.values())[:OFFERED]
