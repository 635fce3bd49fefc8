"""Finds the entries that one name may mean, and says how sure each is."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.credits import is_various, named_in
from engine.catalogue.item import Item, Wording
from engine.catalogue.likeness import Likeness, likeness, turned_round
from engine.catalogue.match_rules import (
    NUMBERED,
    Fit,
    album_fit,
    artist_fit,
    credit_fit,
    is_telling,
    work_fit,
)
from engine.catalogue.names import fold, loose, spellings
from engine.domains import Domain

# Of one name's namesakes, the best known are compared.
_MOST_COMPARED = 60
_PROVE_A_SURNAME = 2  # albums in common


class Candidate(NamedTuple):
    item: Item
    fit: Fit
    likeness: Likeness
    # The folded name by which it was found.
    key: str


def certain(found: Iterable[Candidate]) -> list[Item]:
    """The entries that need no question, the closest first."""
    same = (one for one in found if one.fit is Fit.SAME)
    return [one.item for one in sorted(same, key=lambda one: -one.likeness)]


@dataclass(slots=True)
class Finder:
    """Goes by the words that the asker may read. A stranger's entry is found by its name, and by
    an alias only where something else bears the alias out."""

    catalogue: Catalogue
    domain: Domain
    # Whether the asker may read what an entry says.
    known: Callable[[Item], bool] = attrgetter("confirmed")
    # An entry in the words that the asker may read.
    worded: Callable[[Item], Item] = field(default=lambda item: item)
    # A typed name comes with no note, and may mean any of its namesakes.
    typed: bool = False

    def named(self, ours: Wording, titles: Sequence[str] = ()) -> list[Candidate]:
        """Artists, with the `titles` of albums that they are said to have made; or works."""
        entries = self._alike(self.domain.name, ours)
        found = [one for item in entries if (one := self.compare(ours, item, titles))]
        return found or self._by_surname(ours, titles)

    def albums(self, ours: Wording, artists: Sequence[Item], credit: str = "") -> list[Candidate]:
        """These artists' albums and, given a `credit`, those filed under one like it."""
        theirs = dict.fromkeys(item for by in artists if by.id for item in self._alike(by, ours))
        found = [one for item in theirs if (one := self.compare(ours, item))]
        if not credit or certain(found):
            return found
        for reading in self.catalogue.readings(self.domain.name, fold(ours.name)):
            for item in self.catalogue.titled(self.domain.name, reading):
                if item not in theirs and (one := self._filed_elsewhere(ours, item, credit)):
                    found.append(one)
                theirs[item] = None
        return found

    def compare(self, ours: Wording, item: Item, titles: Sequence[str] = ()) -> Candidate | None:
        if self.domain.addresses:
            return Candidate(item, Fit.SAME, Likeness.EXACT, "")
        best, key = None, fold(ours.name)
        for theirs, trusted in self._wordings(item):
            name = fold(theirs.name)
            for alike, by_their_alias in self._likenesses(ours, key, theirs, name, item):
                fit = self._fit(ours, theirs, item, alike, titles, trusted)
                if by_their_alias and not (trusted or self._borne_out(ours, theirs, item, titles)):
                    continue
                if fit and not (best and (best.fit, best.likeness) >= (fit, alike)):
                    best = Candidate(item, fit, alike, name)
        return best

    def shared_albums(self, name: str, titles: Sequence[str], artist: Item) -> int:
        if not artist.id:
            return 0
        return sum(
            bool(certain(self.albums(Wording(title), [artist])))
            for title in titles[:_MOST_COMPARED]
            if is_telling(name, title)
        )

    def readings(self, ours: Wording) -> dict[str, None]:
        """The loose keys under which an entry so called may be filed."""
        scope = self.domain.name
        key = self.catalogue.key(scope, ours.name)
        if self.domain.addresses:
            return {key: None}
        found = dict.fromkeys(self.catalogue.readings(scope, key))
        if ", " in key:
            found |= dict.fromkeys(map(loose, spellings(key)))
        for alias in ours.aliases:
            found |= dict.fromkeys(self.catalogue.readings(scope, fold(alias)))
        return found

    def _by_surname(self, ours: Wording, titles: Sequence[str]) -> list[Candidate]:
        """The artist whose family name this is, if they made several of these albums."""
        if len(titles) < _PROVE_A_SURNAME or ours.note or " " in ours.name:
            return []
        key = fold(ours.name)
        makers = dict.fromkeys(
            album.artist
            for title in titles[:_MOST_COMPARED]
            for album in self.catalogue.titled(self.domain.name, loose(fold(title)))
        )
        return [
            Candidate(artist, Fit.SAME, Likeness.PART, key)
            for artist in makers
            if artist
            and artist.confirmed
            and fold(artist.name).split()[1:] == [key]
            and self.shared_albums(ours.name, [*dict.fromkeys(titles)], artist) >= _PROVE_A_SURNAME
        ]

    def _alike(self, scope: str | Item, ours: Wording) -> dict[Item, None]:
        readings = self.readings(ours)
        if self.domain.albums and isinstance(scope, str):
            readings |= dict.fromkeys(map(loose, turned_round(fold(ours.name))))
        return dict.fromkeys(
            item for key in readings for item in self.catalogue.alike(scope, key)[:_MOST_COMPARED]
        )

    def _wordings(self, item: Item) -> Iterator[tuple[Wording, bool]]:
        """What the entry is called, and whether the asker has reason to trust that."""
        if not item.id:
            yield item.wording, True
            return
        first, *duplicates = self.catalogue.merged(item)
        if self.known(item):
            yield self.worded(item).wording, True
        else:
            for wording in (first.wording, *(first.wordings or {}).values()):
                yield wording, False
        # A merge vouches for the duplicate's name, though not for a member's aliases.
        for one in duplicates:
            yield one.wording if one.confirmed else one.wording._replace(aliases=()), True

    def _likenesses(
        self, ours: Wording, key: str, theirs: Wording, name: str, item: Item
    ) -> Iterator[tuple[Likeness, bool]]:
        """An alias never matches an alias: two names may share a transliteration."""
        if alike := likeness(key, name):
            yield alike, False
        if alike is Likeness.EXACT:
            return
        for alias in ours.aliases:
            if alike := likeness(fold(alias), name):
                yield min(alike, Likeness.PUNCTUATION), False
        for alias in theirs.aliases:
            if alike := likeness(key, fold(alias)):
                yield alike, True
        if self.domain.albums and not item.artist:
            for turned in turned_round(key):
                if likeness(turned, name) >= Likeness.EXTRAS:
                    yield Likeness.EXTRAS if " and " in turned else Likeness.SPACING, False

    def _fit(
        self,
        ours: Wording,
        theirs: Wording,
        item: Item,
        alike: Likeness,
        titles: Sequence[str],
        trusted: bool,
    ) -> Fit:
        if item.artist:
            return album_fit(ours, theirs, alike, item.artist.name, vouched=item.confirmed)
        if not self.domain.albums:
            return work_fit(self.domain, ours, theirs, alike, vouched=item.confirmed)
        if self.typed and trusted:
            theirs = theirs._replace(note=ours.note)
        # Discogs numbers the artists of one exact spelling.
        if ours.note.startswith(NUMBERED) and alike < Likeness.EXACT:
            return Fit.NONE
        # A stranger's note may be all that says that theirs is a namesake.
        noted = not trusted and bool(theirs.note) and fold(theirs.note) != fold(ours.note)
        needed = noted or ours.note or alike < Likeness.EXTRAS
        shares = bool(needed and self.shared_albums(ours.name, titles, item))
        fit = artist_fit(ours, theirs, alike, vouched=item.confirmed, shares_albums=shares)
        return min(fit, Fit.LIKELY) if noted and not shares else fit

    def _borne_out(self, ours: Wording, theirs: Wording, item: Item, titles: Sequence[str]) -> bool:
        if self.domain.albums and not item.artist:
            return bool(self.shared_albums(ours.name, titles, item))
        return bool(ours.year) and ours.year == theirs.year

    def _filed_elsewhere(self, ours: Wording, item: Item, credit: str) -> Candidate | None:
        artists = (self.worded(item) if self.known(item) else item).credits
        credited = credit_fit(credit, (artist.name for artist in artists))
        if ours.year and ours.year == item.year and " " in ours.name:
            # Two artists seldom use one title in one year, but one may have two names.
            credited = max(credited, Fit.LIKELY if is_telling(credit, ours.name) else Fit.NONE)
        if is_various(credit) or not credited:
            return None
        numbered = any(artist.note.startswith(NUMBERED) for artist in artists)
        if numbered or not (found := self.compare(ours, item)):
            return None
        names = (*named_in(credit), *(artist.name for artist in artists))
        telling = all(is_telling(name, ours.name) for name in names)
        dated_apart = ours.year and item.year and ours.year != item.year
        if not telling and dated_apart:
            return None
        sure = telling and not dated_apart and found.likeness >= Likeness.SPACING
        return found._replace(fit=min(found.fit, credited, Fit.SAME if sure else Fit.LIKELY))
