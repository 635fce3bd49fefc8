"""Writes what the outside services know about an artist into the catalogue."""

from collections.abc import Sequence
from dataclasses import replace

from engine.catalogue.addresses import LONGEST_ADDRESS
from engine.catalogue.candidates import Finder, certain
from engine.catalogue.item import Item, Wording
from engine.catalogue.names import LONGEST_NAME, fold, printable
from engine.domains import DEFAULT_DOMAIN
from engine.errors import RingoError
from engine.lookups.listenbrainz import SimilarArtist
from engine.lookups.musicbrainz import Album, Artist
from engine.service.catalogue.gate import Gate
from engine.service.catalogue.styles import StyleGuide
from engine.service.part import Core, Part
from engine.store import items, lookups
from engine.store.connection import Connection

MOST_ALIASES = 20
MOST_LINKS = 25
MOST_NEWCOMERS = 8
# As a share of the fame of the artist whom they are played alongside. With none, they never show.
NEWCOMERS_FAME = 0.25


class Enrichment(Part):
    def __init__(self, core: Core, gate: Gate) -> None:
        super().__init__(core)
        self._gate = gate
        self._styles = StyleGuide(core)

    async def describe(
        self, item: Item | None, artist: Artist, albums: Sequence[Album], *, has_namesakes: bool
    ) -> Item:
        """Make the item, or a new one, this artist; it and its studio albums become confirmed."""
        known = self._current(item) if item else self.catalogue.by_mbid(artist.mbid)
        subject = known or Item(DEFAULT_DOMAIN, _line(artist.name))
        if not known:
            self._gate.check_not_removed(subject)
        changes, drafts = self._discography(subject, albums)
        changes[subject] = self._as_artist(subject, artist, has_namesakes)
        styles = self._styles.recognised(self.domains[DEFAULT_DOMAIN], artist.genres)

        def save(db: Connection) -> None:
            for old, new in changes.items():
                columns = {**items.columns_of(new.wording), "mbid": new.mbid, "confirmed": 1}
                items.update(db, old.id, columns)
            if styles and not subject.genres:
                items.update(db, subject.id, {"genres": "\n".join(styles)})
            links = [url for url in artist.links if len(url) <= LONGEST_ADDRESS]
            lookups.set_listening_links(db, subject.id, links)

        await self._gate.admit(drafts if known else [subject, *drafts], save)
        return self._current(subject)

    async def link(self, item: Item, similar: Sequence[SimilarArtist]) -> None:
        """Record who is played alongside the artist, adding the closest that Ringo lacks."""
        item, others = self._current(item), []
        for place, artist in enumerate(similar[:MOST_LINKS]):
            namesakes = certain(self._finder.named(Wording(artist.name)))
            unidentified = len(namesakes) == 1 and not namesakes[0].mbid
            if other := self.catalogue.by_mbid(artist.mbid) or (unidentified and namesakes[0]):
                others.append(other)
            elif place < MOST_NEWCOMERS and not namesakes:
                name = _line(artist.name)
                fame = item.fame * NEWCOMERS_FAME
                others.append(
                    Item(DEFAULT_DOMAIN, name, fame=fame, confirmed=True, mbid=artist.mbid)
                )
        await self._gate.admit(
            [other for other in others if not other.id],
            lambda db: lookups.set_similar(db, item.id, [other.id for other in others if other.id]),
        )

    @property
    def _finder(self) -> Finder:
        return Finder(self.catalogue, self.domains[DEFAULT_DOMAIN], typed=True)

    def _current(self, item: Item) -> Item:
        """The entry may have changed while a service was answering."""
        if current := self.catalogue.get(item.id):
            return current
        raise RingoError("That entry has just been removed.")

    def _as_artist(self, item: Item, artist: Artist, has_namesakes: bool) -> Item:
        # An alias that is another entry's name would turn that name into a question.
        aliases = [
            _line(alias)
            for alias in artist.aliases[:MOST_ALIASES]
            if fold(alias) and set(self.catalogue.under(item.domain, fold(alias))) <= {item}
        ]
        if item.confirmed:
            names = (*item.aliases, _line(artist.name), *aliases)
            return replace(
                item,
                aliases=tuple(dict.fromkeys(n for n in names if n != item.name)),
                mbid=artist.mbid,
            )
        # Every server is about to see it, so none of a member's own wording may stay.
        note = _line(artist.disambiguation or artist.country) if has_namesakes else ""
        name = _line(artist.name)
        return replace(item, name=name, note=note, aliases=tuple(aliases), mbid=artist.mbid)

    def _discography(
        self, artist: Item, albums: Sequence[Album]
    ) -> tuple[dict[Item, Item], list[Item]]:
        """Known albums with what they should become, and drafts of the rest."""
        changes: dict[Item, Item] = {}
        drafts: list[Item] = []
        fresh = [album for album in albums if not self.catalogue.by_mbid(album.mbid)]
        titles = [fold(album.title) for album in albums]
        for album in fresh:
            key = fold(album.title)
            one_of_a_kind = titles.count(key) == 1
            fitting = (
                known
                for known in certain(self._finder.albums(Wording(album.title), [artist]))
                if not known.mbid and known not in changes
                if one_of_a_kind or known.year == album.year
            )
            name = _line(album.title)
            if known := next(fitting, None):
                year = album.year or known.year
                changes[known] = replace(known, name=name, note="", year=year, mbid=album.mbid)
            elif key:
                drafts.append(
                    Item(
                        artist.domain,
                        name,
                        artist,
                        year=album.year,
                        confirmed=True,
                        mbid=album.mbid,
                    )
                )
        return changes, drafts


def _line(text: str) -> str:
    return " ".join(printable(text).split())[:LONGEST_NAME]
