"""Places the names of a list in the catalogue, drafting the items that it lacks."""

import re
from collections.abc import Sequence

from engine.catalogue.catalogue import Catalogue, Scope
from engine.catalogue.item import Item
from engine.catalogue.names import fold, tidy
from engine.domains import Domain
from engine.errors import RingoError


class Intake:
    """Matches only what resolves directly, so a near miss becomes an item of its own.

    It changes nothing: `drafts` holds the new items until they are saved.
    """

    def __init__(self, catalogue: Catalogue, domain: Domain) -> None:
        self._catalogue = catalogue
        self._domain = domain
        self._drafted: dict[tuple[Scope, str], list[Item]] = {}
        self.drafts: list[Item] = []

    def place(
        self,
        name: str,
        album: str = "",
        *,
        year: int | None = None,
        note: str = "",
        aliases: Sequence[str] = (),
    ) -> Item:
        """The item that a row names. With an album, the year is the album's."""
        if not album:
            return self._place(self._domain.name, name, year, note, aliases)
        if not self._domain.albums:
            raise RingoError(f"{self._domain.plural.capitalize()} have no albums.")
        album = tidy(album)
        artist = self._place(self._domain.name, name, None, note, aliases, album)
        return self._place(artist, album, year, "", ())

    def named(self, scope: Scope, name: str) -> list[Item]:
        """Everything, saved or drafted, that the name resolves to."""
        for key in self._catalogue.keys(scope, name):
            if found := [*self._catalogue.under(scope, key), *self._drafted.get((scope, key), ())]:
                return found
        return []

    def draft(
        self, scope: Scope, name: str, year: int | None, note: str, aliases: Sequence[str] = ()
    ) -> Item:
        artist = scope if isinstance(scope, Item) else None
        item = Item(self._domain.name, name, artist, tidy(note) if note else "", year)
        item.aliases = tuple(tidy(alias) for alias in aliases)
        for key in {self._catalogue.key(scope, known) for known in (name, *item.aliases)}:
            self._drafted.setdefault((scope, key), []).append(item)
        self.drafts.append(item)
        return item

    def _place(
        self,
        scope: Scope,
        name: str,
        year: int | None,
        note: str,
        aliases: Sequence[str],
        album: str = "",
    ) -> Item:
        name = self._catalogue.proper(scope, name)
        fitting = [
            item
            for known in (name, *aliases)
            for item in self.named(scope, known)
            if self._fits(item, year, note)
        ]
        fitting = list(dict.fromkeys(fitting))
        if len(fitting) > 1 and album:
            fitting = [item for item in fitting if self.named(item, album)] or fitting
        if len(fitting) > 1:
            # Between namesakes only a full agreement will do; a guess would misplace a rating.
            fitting = [item for item in fitting if year and item.year == year] or fitting
            if len(fitting) > 1:
                fitting = [item for item in fitting if fold(item.note) == fold(note)]
                fitting.sort(key=lambda item: (item.name != name, item.year != year))
                fitting = [i for i in fitting if i.year == year or not self._domain.remakes]
        return fitting[0] if fitting else self.draft(scope, name, year, note, aliases)

    def _fits(self, item: Item, year: int | None, note: str) -> bool:
        if self._domain.remakes and year and item.year:
            return year == item.year
        if note and item.note:
            return _last_word(note) in _words(item.note) or _last_word(item.note) in _words(note)
        # An artist is given a note only to say "not the one you are thinking of".
        return not (note and self._domain.albums)


def _words(note: str) -> list[str]:
    return re.findall(r"\w+", fold(note)) or [note]


def _last_word(note: str) -> str:
    """A surname survives the many ways of writing an author's initials."""
    return _words(note)[-1]
