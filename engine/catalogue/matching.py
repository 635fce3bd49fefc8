"""Places the names of a list in the catalogue, drafting the items that it lacks."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from engine.catalogue.candidates import Candidate, Finder
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.credits import VARIOUS_ARTISTS, artists_of, is_various, without_guests
from engine.catalogue.identifiers import Answer, Identifiers
from engine.catalogue.item import Item, Wording
from engine.catalogue.likeness import Likeness
from engine.catalogue.match_rules import (
    Fit,
    is_article_apart,
    is_self_titled,
    is_telling,
    years_apart,
)
from engine.catalogue.names import fold, tidy, undate
from engine.catalogue.near_duplicates import near_duplicates
from engine.catalogue.sought import Claims, Sought
from engine.domains import Domain
from engine.errors import RingoError
from engine.files.entries import Entry

_OFFERED_EACH = 3
_MOST_DRAFTS_COMPARED = 20


class Naming(NamedTuple):
    """What a panel or the atlas calls an item, as an import's `Entry` does.

    With an album, the year is the album's.
    """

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


class Doubt(NamedTuple):
    """A name in a list that may mean an entry. Only the list's owner can say."""

    # By which the answer is given and remembered.
    question: str
    written: str
    entry: Item
    # What to answer if they are the same.
    yes: Answer


@dataclass(slots=True)
class Matcher:
    """Joins only what is certain, so a near miss becomes an item of its own, and a doubt.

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
    identifiers: Identifiers = field(default_factory=Identifiers)
    drafts: list[Item] = field(default_factory=list)
    # Artists chosen over their namesakes only for being better known.
    guesses: list[Item] = field(default_factory=list)
    # What the list calls each entry that it shares with people whose words its owner cannot read.
    wordings: dict[Item, Wording] = field(default_factory=dict)
    _finder: Finder = field(init=False)
    _claims: Claims = field(init=False)
    _sought: dict[object, Sought] = field(default_factory=dict)
    _written: set[tuple[object, str]] = field(default_factory=set)
    _drafted: dict[tuple[Item | None, str], list[Item]] = field(default_factory=dict)
    # The names that needed a new entry, or could have none.
    _unmatched: list[Sought] = field(default_factory=list)
    _drafted_for: dict[Item, Sought] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._finder = Finder(self.catalogue, self.domain, self.known, self.worded)
        self._claims = Claims(self._finder, self.guesses)

    def place(self, rows: Iterable[Naming | Entry]) -> list[Item | RingoError]:
        """For each row, the item that it names or the reason why there is none."""
        leaves = [self._parse(row) for row in rows]
        listed = list(self._sought.values())
        self._written = {(one.by, one.key) for one in listed}
        albums = [one for one in listed if one.by]
        self._settle([one for one in listed if not one.by])
        for credit in dict.fromkeys(album.by for album in albums if album.by):
            self._split(credit)
        self._settle(list(self._sought.values())[len(listed) :])
        self._settle(albums)
        lacking = [one for one in albums if not (one.item or one.fitting)]
        names = [one for one in listed if one.rated and not one.by]
        self._draft([*names, *(by for album in lacking for by in album.artists)])
        self._draft([album for album in lacking if all(by.item for by in album.artists)])
        self._unmatched += (one for one in albums if not one.item)
        return [
            leaf if isinstance(leaf, RingoError) else leaf.item or self._ambiguous(leaf)
            for leaf in leaves
        ]

    def identified(self) -> list[tuple[str, Item]]:
        """After `place`: the ids that the list gives its entries, and the questions answered."""
        own = self.identifiers.own
        placed = [(one, one.item) for one in self._sought.values() if one.item]
        ids = [(key, item) for one, item in placed for key in one.ids if own.get(key) != item.id]
        return ids + [(one.question, item) for one, item in placed if own and own.get(one.question)]

    def uncredited(self) -> list[tuple[Item, Item]]:
        """After `place`: unconfirmed albums, each with a known artist whom only the list names."""
        return [
            (album, by.item)
            for one in self._sought.values()
            if one.by and one.by.parts and (album := one.item) and album.id and not album.confirmed
            if {*album.credits} < {by.item for by in one.artists}
            for by in one.artists
            if by.item and by.item.id and by.item not in album.credits and self.known(by.item)
        ]

    def doubts(self) -> list[Doubt]:
        """After `place`: the entries that its unmatched names may mean, the likeliest first."""
        near = near_duplicates(self._finder, self.drafts, misspelt=not self.consistent)
        found: list[Doubt] = []
        guessed: list[Doubt] = []
        for one in self._unmatched:
            if self.identifiers.own and self.identifiers.own.get(one.question) == 0:
                continue
            if one.item and self._drafted_for.get(one.item) is not one:
                continue
            likely = [
                c.item
                for c in (*one.fitting, *one.likely)
                if c.item is not one.item and (not c.item.id or self.known(c.item))
            ]
            entries = likely[:_OFFERED_EACH]
            # A title of the same year is likelier than the same title of another.
            if (close := one.item and near.get(one.item)) and not any(
                entry.year == close.year or not one.by for entry in entries
            ):
                entries = [close, *entries][:_OFFERED_EACH]
            (found if likely else guessed).extend(self._doubt(one, entry) for entry in entries)
        return found + guessed

    def _doubt(self, one: Sought, entry: Item) -> Doubt:
        if entry.id:
            return Doubt(one.question, one.title, self.worded(entry), entry.id)
        other = self._drafted_for[entry]
        # In the list's own words, since its artist may be a stranger's entry.
        credit = Item(entry.domain, other.by.said.name) if other.by else None
        shown = Item(entry.domain, entry.name, credit, entry.note, entry.year)
        return Doubt(one.question, one.title, shown, other.question)

    def _parse(self, row: Naming | Entry) -> Sought | RingoError:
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
        elif album and is_various(name):
            name = VARIOUS_ARTISTS
        leaf = named = self._seek(None, name, year, note)
        if row.aliases and not named.said.aliases:
            with suppress(RingoError):
                named.said = named.said._replace(aliases=tuple(map(tidy, row.aliases)))
        if album:
            named.titles.append(album)
            leaf = self._seek(named, album, row.year, album_note)
        leaf.rated, leaf.ids = True, leaf.ids or row.ids
        return leaf

    def _seek(self, by: Sought | None, name: str, year: int | None, note: str) -> Sought:
        key = self.catalogue.key(self.domain.name, name)
        identity = (by, key, year, note and fold(note))
        if not (one := self._sought.get(identity)):
            one = Sought(self.domain.name, by, key, Wording(name, note, year))
            self._sought[identity] = one
        return one

    def _split(self, credit: Sought) -> None:
        """Give a joint credit its artists, unless the whole of it is somebody's name."""
        name, scope = credit.said.name, self.domain.name
        if credit.rated or credit.said.note or any(self.known(c.item) for c in credit.fitting):
            return

        def is_artist(part: str) -> bool:
            return (None, fold(part)) in self._written or any(
                self.known(c.item) and c.likeness in (Likeness.EXACT, Likeness.EXTRAS)
                for c in self._finder.named(Wording(part))
            )

        names = artists_of(name, is_artist)
        if names == [name] or (credit.item and names == [without_guests(name)]):
            return
        with suppress(RingoError):
            proper = [self.catalogue.proper(scope, part) for part in names]
            credit.parts = [self._seek(None, part, None, "") for part in proper]
            for part in credit.parts:
                part.titles += credit.titles

    def _settle(self, sought: Sequence[Sought]) -> None:
        for one in sought:
            if answer := self.identifiers.answer(self._finder, one):
                one.item, one.fitting = answer, [Candidate(answer, Fit.SAME, Likeness.NONE, "")]
                continue
            found = self._albums(one) if one.by else self._finder.named(one.said, one.titles)
            if found:
                found = [self._beside_others(one, candidate) for candidate in found]
            if one.ids:
                found = self.identifiers.weigh(self._finder, one, found)
            if found:
                one.fitting = [c for c in found if c.fit is Fit.SAME and self._may_share(one, c)]
                likely = (c for c in found if c.fit is Fit.LIKELY)
                one.likely = sorted(likely, key=lambda candidate: -candidate.likeness)
        self._claims.settle([one for one in sought if one.fitting and not one.item])
        for one in sought:
            if one.item and not self.known(one.item):
                self.wordings.setdefault(one.item, one.said)

    def _albums(self, one: Sought) -> list[Candidate]:
        assert one.by
        credit, artists = one.by.said, one.artists
        # Of several namesakes, the artist is the one who has this album.
        makers = [
            candidate.item
            for by in artists
            for candidate in by.fitting
            if candidate.item is by.item
            or not by.item
            or (self._claims.is_free(candidate.item, by) and is_telling(credit.name, one.said.name))
        ]
        if len(artists) == 1:
            return self._finder.albums(one.said, makers, "" if credit.note else credit.name)
        found = {c.item: c for c in self._finder.albums(one.said, (), credit.name)}
        for own in self._finder.albums(one.said, makers):
            if {*own.item.credits} == {*makers}:
                found[own.item] = own
        return list(found.values())

    def _beside_others(self, one: Sought, found: Candidate) -> Candidate:
        """A list that also has the entry's own name may mean something else by this one."""
        if found.key == one.key or (one.by, found.key) not in self._written:
            return found
        if found.item.id and not self.known(found.item):
            # A stranger's alias must not make one entry of two of the list's names.
            apart = found.likeness is Likeness.EXACT or self.consistent
        elif self.domain.albums and not one.by:
            apart = self.consistent and is_article_apart(one.key, found.key)
        else:
            apart = self.consistent
        return found._replace(fit=min(found.fit, Fit.LIKELY)) if apart else found

    def _may_share(self, one: Sought, found: Candidate) -> bool:
        """A stranger's album must bring no artist that the row does not name."""
        album = found.item
        if not album.artist or self.known(album):
            return True
        named = {by.item for by in (one.by, *one.artists) if by}
        return album.artist in named and all(
            by in named or not self.known(by) for by in album.partners
        )

    def _draft(self, sought: Iterable[Sought]) -> None:
        # Those with aliases go first, so that a row under the alias finds the same draft, and then
        # the plainest names. They are sorted in groups, since nothing else runs during a sort.
        groups: dict[tuple[bool, int, str], list[Sought]] = {}
        for one in dict.fromkeys(one for one in sought if not one.item):
            groups.setdefault((not one.said.aliases, len(one.key), one.key[0]), []).append(one)
        for _, group in sorted(groups.items()):
            for one in sorted(group, key=lambda one: (one.key, one.said.year or 0)):
                self._unmatched.append(one)
                if not one.fitting:
                    one.item = self._draft_once(one)

    def _draft_once(self, one: Sought) -> Item:
        artists = list(dict.fromkeys(by.item for by in one.artists if by.item))
        scopes: Sequence[Item | None] = artists or (None,)
        places = [(by, key) for by in scopes for key in self._finder.readings(one.said)]
        answer = self.identifiers.own and self.identifiers.own.get(one.question)
        for item in dict.fromkeys(item for at in places for item in self._drafted.get(at, ())):
            if answer and answer == self._drafted_for[item].question:
                return item
            if found := self._finder.compare(one.said, item):
                twin = one.agrees(item) and {*item.credits} == {*artists}
                if twin and self._beside_others(one, found).fit is Fit.SAME:
                    return item
                # One list's self-titled albums of different years are different albums.
                if not (
                    artists
                    and is_self_titled(artists[0].name, item.name)
                    and years_apart(one.said, item.wording)
                ):
                    one.likely = [*one.likely, found]
        name, note, year, aliases = one.said
        artist = artists[0] if artists else None
        item = Item(self.domain.name, name, artist, note, year, (), aliases)
        item.partners = tuple(artists[1:])
        self.drafts.append(item)
        self._drafted_for[item] = one
        for place in places:
            if len(others := self._drafted.setdefault(place, [])) < _MOST_DRAFTS_COMPARED:
                others.append(item)
        return item

    def _ambiguous(self, one: Sought) -> RingoError:
        unclear = next(part for part in (one, *one.artists) if part.fitting and not part.item)
        entries = [c.item for c in unclear.fitting if self.known(c.item)]
        labels = [self.worded(item).label[:80] for item in entries]
        choice = " or ".join(labels[:2]) if len(labels) > 1 else "more than one entry"
        return RingoError(f"“{unclear.said.name[:60]}” could be {choice}.")
