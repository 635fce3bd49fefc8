"""Places the names of a list in the catalogue, drafting the items that it lacks."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from engine.catalogue.catalogue import Catalogue, Scope
from engine.catalogue.item import Item, Wording
from engine.catalogue.match_rules import (
    NUMBERED,
    album_fits,
    artist_fits,
    telling_titles,
    work_fits,
)
from engine.catalogue.names import fold, tidy, undate
from engine.domains import Domain
from engine.errors import RingoError


class Naming(NamedTuple):
    """What a row calls an item. With an album, the year is the album's."""

    name: str
    album: str = ""
    year: int | None = None
    note: str = ""
    album_note: str = ""
    aliases: tuple[str, ...] = ()
    # Other services' ids for it, such as "imdb:tt0133093".
    ids: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return f"{self.name} – {self.album}" if self.album else self.name


@dataclass(slots=True, eq=False)
class _Sought:
    """One artist, album or work, however many rows name it."""

    scope: Scope
    name: str
    key: str
    year: int | None
    note: str
    aliases: tuple[str, ...] = ()
    titles: list[str] = field(default_factory=list)  # of an artist's albums in the list
    fitting: Sequence[Item] = ()
    item: Item | None = None

    @property
    def details(self) -> tuple[int | None, str]:
        return self.year, self.note and fold(self.note)


@dataclass(slots=True)
class Matcher:
    """Matches only what resolves directly, so a near miss becomes an item of its own.

    Rows that differ in year or note never share an item, and their order does not matter.
    It changes nothing: `drafts` holds the new items until they are saved.
    """

    catalogue: Catalogue
    domain: Domain
    # Whether the list's owner may read what an entry says.
    known: Callable[[Item], bool] = attrgetter("confirmed")
    # A program wrote the list, so "Sound" beside "The Sound" is another band, not a slip.
    consistent: bool = False
    # An entry in the words that the list's owner may read.
    worded: Callable[[Item], Item] = lambda item: item
    drafts: list[Item] = field(default_factory=list)
    # Artists chosen over their namesakes only for being better known.
    guesses: list[Item] = field(default_factory=list)
    # What the list calls each entry that it shares with people whose words its owner cannot read.
    wordings: dict[Item, Wording] = field(default_factory=dict)
    _drafted: dict[tuple[Scope, str], tuple[Item, ...]] = field(default_factory=dict)
    _claims: dict[Item, tuple[int | None, str]] = field(default_factory=dict)

    def place(self, rows: Iterable[Naming]) -> list[Item | RingoError]:
        """For each row, the item that it names or the reason why there is none."""
        sought: dict[object, _Sought] = {}
        parsed = [self._parse(row, sought) for row in rows]
        self._settle(list(sought.values()))
        sought = {}
        leaves: list[_Sought | RingoError] = []
        for found in parsed:
            if isinstance(found, RingoError):
                leaves.append(found)
                continue
            named, album, year, note = found
            artist = album and self._maker(named, album)
            leaves.append(self._seek(sought, artist, album, year, note) if artist else named)
        self._settle(list(sought.values()))
        return [
            leaf if isinstance(leaf, RingoError) else leaf.item or self._ambiguous(leaf)
            for leaf in leaves
        ]

    def _draft(
        self, scope: Scope, name: str, year: int | None, note: str, aliases: tuple[str, ...] = ()
    ) -> Item:
        artist = scope if isinstance(scope, Item) else None
        item = Item(self.domain.name, name, artist, note, year, aliases=aliases)
        self.drafts.append(item)
        return item

    def _parse(
        self, row: Naming, sought: dict[object, _Sought]
    ) -> tuple[_Sought, str, int | None, str] | RingoError:
        scope = self.domain.name
        try:
            name = self.catalogue.proper(scope, row.name)
            album, note, album_note = (
                text and tidy(text) for text in (row.album, row.note, row.album_note)
            )
        except RingoError as error:
            return RingoError(str(error))  # without the traceback, which is large
        year = None if self.domain.albums else row.year
        if not self.domain.albums:
            if album:
                return RingoError(f"{self.domain.plural.capitalize()} have no albums.")
            bare, dated, bracketed = undate(name)
            if dated and not year and not self.catalogue.named(scope, name):
                name, year, note = tidy(bare), dated, note or bracketed
        named = self._seek(sought, scope, name, year, note)
        if row.aliases and not named.aliases:
            with suppress(RingoError):
                named.aliases = tuple(map(tidy, row.aliases))
        if album:
            named.titles.append(album)
        return named, album, row.year, album_note

    def _seek(
        self, sought: dict[object, _Sought], scope: Scope, name: str, year: int | None, note: str
    ) -> _Sought:
        key = self.catalogue.key(scope, name)
        identity = (scope, key, year, note and fold(note))
        if identity not in sought:
            sought[identity] = _Sought(scope, name, key, year, note)
        return sought[identity]

    def _settle(self, sought: list[_Sought]) -> None:
        written = {(one.scope, one.key) for one in sought} if self.consistent else set()
        for one in sought:
            one.fitting = self._fitting(one, written)
        # Full agreement has first claim, so that a vaguer row cannot take another's entry.
        for one in sought:
            if one.fitting and (best := self._best(one)) and self._agrees(one, best):
                one.item, self._claims[best] = best, one.details
        suitors: dict[Item, list[_Sought]] = {}
        for one in sought:
            if one.fitting:
                one.fitting = [i for i in one.fitting if self._is_free(i, one)]
            if one.fitting and not one.item and (best := self._best(one)):
                suitors.setdefault(best, []).append(one)
        for item, rivals in suitors.items():
            self._award(item, rivals)
        # Those with aliases go first, so that a row under the alias finds the same draft.
        for one in sorted(sought, key=lambda one: not one.aliases):
            if not (one.item or one.fitting):
                one.item = self._draft_once(one)
            elif one.item and not self.known(one.item):
                self.wordings.setdefault(
                    one.item, Wording(one.name, one.note, one.year, one.aliases)
                )

    def _fitting(self, one: _Sought, written: set[tuple[Scope, str]]) -> list[Item]:
        """The entries that it could be, under its name or an alias."""
        if isinstance(one.scope, Item) and not one.scope.id:
            return []
        found = list(self.catalogue.under(one.scope, one.key))
        # Discogs numbers the artists of one exact spelling.
        as_written = one.note.startswith(NUMBERED) or any(
            item.confirmed and self._agrees(one, item) for item in found
        )
        for spelling in () if as_written else (one.name, *one.aliases):
            for key in self.catalogue.keys(one.scope, spelling):
                if key != one.key and (one.scope, key) not in written:
                    others = self.catalogue.under(one.scope, key)
                    # An alias never matches an alias: two names may share a transliteration.
                    found += (i for i in others if spelling is one.name or fold(i.name) == key)
        return [item for item in dict.fromkeys(found) if self._fits(one, item)]

    def _fits(self, one: _Sought, item: Item) -> bool:
        # Another server's entry is shared only if that shows nothing beyond what the row says.
        if not self.known(item) and (
            self.catalogue.key(one.scope, item.name) != one.key
            or fold(item.note) not in ("", fold(one.note))
        ):
            return False
        if item.artist:
            return album_fits(item, one.year, one.note)
        if self.domain.albums:
            return artist_fits(item, one.note, bool(one.note and self._shared_albums(one, item)))
        return work_fits(self.domain, item, one.year, one.note)

    def _agrees(self, one: _Sought, item: Item) -> bool:
        undated = self.domain.albums and not item.artist
        return one.details == (None if undated else item.year, item.note and fold(item.note))

    def _is_free(self, item: Item, one: _Sought) -> bool:
        return self._claims.get(item, one.details) == one.details

    def _shared_albums(self, one: _Sought, artist: Item) -> int:
        titles = telling_titles(one.name, one.titles)
        return sum(bool(self.catalogue.under(artist, title)) for title in titles)

    def _merit(self, one: _Sought, item: Item) -> tuple[int, ...]:
        return (
            self.known(item),
            item in self.catalogue.under(one.scope, one.key),
            self._shared_albums(one, item),
            self._agrees(one, item),
            bool(one.year) and one.year == item.year,
            bool(one.note and item.note),
            fold(item.name) == one.key,
        )

    def _best(self, one: _Sought) -> Item | None:
        """The one entry that fits better than the rest, if there is one."""
        if len(one.fitting) == 1:
            return one.fitting[0]
        merits = {item: self._merit(one, item) for item in one.fitting}
        most = max(merits.values())
        tied = [item for item, merit in merits.items() if merit == most]
        first, *others = sorted(tied, key=lambda item: (-item.fame, item.id))
        if not others or self._agrees(one, first):
            return first
        if self.domain.albums and not first.artist and first.fame > others[0].fame:
            if first not in self.guesses:
                self.guesses.append(first)
            return first
        return None

    def _award(self, item: Item, rivals: list[_Sought]) -> None:
        """Give the entry to the row that fits it best; if two fit as well, neither has it."""
        best = {rivals[0].details}
        if len(rivals) > 1:
            merits = {one: self._merit(one, item) for one in rivals}
            most = max(merits.values())
            best = {one.details for one in rivals if merits[one] == most}
        for one in rivals:
            if best == {one.details}:
                one.item, self._claims[item] = item, one.details
            else:
                one.fitting = ()

    def _draft_once(self, one: _Sought) -> Item:
        for item in self._drafted.get((one.scope, one.key), ()):
            if self._agrees(one, item):
                return item
        item = self._draft(one.scope, one.name, one.year, one.note, one.aliases)
        for alias in one.aliases:
            place = (one.scope, self.catalogue.key(one.scope, alias))
            self._drafted[place] = (*self._drafted.get(place, ()), item)
        return item

    def _maker(self, named: _Sought, album: str) -> Item | None:
        """The row's artist: of several namesakes, the one who has this album."""
        if len(named.fitting) > 1:
            makers = [i for i in named.fitting if self.known(i) and self.catalogue.named(i, album)]
            if len(makers) == 1 and self._is_free(makers[0], named):
                return makers[0]
        return named.item

    def _ambiguous(self, one: _Sought) -> RingoError:
        labels = [self.worded(item).label[:80] for item in one.fitting if self.known(item)]
        choice = " or ".join(labels[:2]) if len(labels) > 1 else "more than one entry"
        return RingoError(f"“{one.name[:60]}” could be {choice}.")
