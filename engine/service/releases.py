"""New records by the artists whom a member loves, from ListenBrainz's list of fresh releases."""

import asyncio
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from engine.catalogue.item import Item
from engine.catalogue.names import fold
from engine.domains import Domain
from engine.lookups.listenbrainz import Release
from engine.lookups.web import Busy
from engine.periods import DAY, HOUR, WEEK, is_waiting
from engine.service.access.viewer import Viewer
from engine.service.catalogue.lookups import Lookups
from engine.service.part import Core, Part
from engine.store import opinions
from engine.store.opinions import Mark

MOST_RELEASES = 5
# Enough for a monthly digest that is a little late.
DAYS_COVERED = 35
# How far up the scale love starts: 6 on music's.
LOVED = 0.8


@dataclass(frozen=True, slots=True)
class NewRelease:
    artist: Item
    title: str
    released: date
    # Its page at MusicBrainz.
    url: str


@dataclass(frozen=True, slots=True)
class NewReleases:
    found: list[NewRelease] = field(default_factory=list)
    # Why they could not be looked for, in a sentence.
    trouble: str = ""


class Releases(Part):
    """One list a day serves everyone, so ListenBrainz learns nothing of whom anybody loves."""

    def __init__(self, core: Core, lookups: Lookups) -> None:
        super().__init__(core)
        self._lookups = lookups
        self._turn = asyncio.Lock()
        # Under each artist's id, and under the folded credit.
        self._fresh: dict[str, list[Release]] = {}
        self._trouble, self._good_until = "", 0.0

    async def since(self, viewer: Viewer, domain: Domain, last: float | None) -> NewReleases:
        """From the day of `last`, or a week ago, until yesterday; the best-loved artists first."""
        if not (self._lookups.covers(domain) and (loved := await self._loved(viewer, domain))):
            return NewReleases()
        await self._refresh()
        if self._trouble:
            return NewReleases(trouble=self._trouble)
        first, today = _day(last or self.now() - WEEK), _day(self.now())
        found: dict[str, NewRelease] = {}
        for artist in loved:
            # With an id to go by, a namesake's record is never taken for theirs.
            for one in self._fresh.get(artist.mbid or fold(artist.name), ()):
                if first <= one.released < today and self.visibility.knows(viewer, artist):
                    found.setdefault(one.url, NewRelease(artist, one.title, one.released, one.url))
        return NewReleases(list(found.values())[:MOST_RELEASES])

    async def _loved(self, viewer: Viewer, domain: Domain) -> list[Item]:
        """An artist's own score decides; without one, their best album's or being a favourite."""
        member, scale = viewer.member, domain.scale
        enough = scale.low + LOVED * (scale.high - scale.low)
        scores = await self.models.ask(domain.name, lambda model: model.community.scores(member))
        favourites = await self.db.read(opinions.favourites, member)
        refused = set(await self.db.read(opinions.marked, member, [Mark.NEVER]))

        def choose() -> list[Item]:
            love = dict.fromkeys(favourites, enough) | scores
            best = sorted((i for i in love if love[i] >= enough), key=lambda i: -love[i])
            artists = dict.fromkeys(
                artist.id
                for item in self.catalogue.each(best)
                for artist in item.credits or (item,)
                if artist.domain == domain.name and artist.id not in refused
                if scores.get(artist.id, enough) >= enough
            )
            return self.visibility.own_items(viewer, artists)

        return await asyncio.to_thread(choose)

    async def _refresh(self) -> None:
        async with self._turn:
            if is_waiting(self._good_until, now := self.now(), DAY):
                return
            try:
                releases = await self._lookups.listenbrainz.fresh_releases(DAYS_COVERED)
            except Busy as busy:
                # A round of digests waits for a failing service only once.
                self._trouble = f"New releases are missing this time, as {busy.cause}."
                self._good_until = now + HOUR / 4
            else:
                self._fresh = await asyncio.to_thread(_by_artist, releases)
                self._trouble, self._good_until = "", now - now % DAY + DAY


def _by_artist(releases: list[Release]) -> dict[str, list[Release]]:
    index: dict[str, list[Release]] = {}
    for release in releases:
        for key in (fold(release.credit), *release.artist_mbids):
            index.setdefault(key, []).append(release)
    return index


def _day(moment: float) -> date:
    return datetime.fromtimestamp(moment, UTC).date()
