"""The distinct names of a list, and which of them gets an entry that several could mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.catalogue.candidates import Candidate, Finder
from engine.catalogue.item import Item, Wording
from engine.catalogue.likeness import Likeness
from engine.catalogue.names import fold

Details = tuple[int | None, str]
# How a remembered answer's identifier begins.
ANSWER = "name:"


@dataclass(slots=True, eq=False)
class Sought:
    """One artist, album or work, however many rows name it."""

    domain: str
    # An album's credit.
    by: "Sought | None"
    key: str
    said: Wording
    ids: tuple[str, ...] = ()
    # A row is about it, and not only about one of its albums.
    rated: bool = False
    titles: list[str] = field(default_factory=list)  # of an artist's albums in the list
    parts: Sequence["Sought"] = ()  # the artists of a joint credit
    fitting: Sequence[Candidate] = ()
    likely: Sequence[Candidate] = ()
    item: Item | None = None

    @property
    def artists(self) -> Sequence["Sought"]:
        return self.by.parts or (self.by,) if self.by else ()

    @property
    def details(self) -> Details:
        return self.said.year, self.said.note and fold(self.said.note)

    @property
    def question(self) -> str:
        """The same whenever a list has this name."""
        year, note = self.details
        within = self.by.question if self.by else f"{ANSWER}{self.domain}"
        return f"{within}\n{self.key}\n{year or ''}\n{note}"

    @property
    def title(self) -> str:
        name, note, year, _ = self.said
        label = Item(self.domain, name, None, note, year).label
        return f"{self.by.title} – {label}" if self.by else label

    def agrees(self, item: Item) -> bool:
        """In year and note."""
        return self.details == (item.year, item.note and fold(item.note))


@dataclass(slots=True)
class Claims:
    """Names that differ in year or note never get the same entry."""

    finder: Finder
    guesses: list[Item]
    _held: dict[Item, Details] = field(default_factory=dict)

    def settle(self, sought: Sequence[Sought]) -> None:
        """Give each its `item`. One left with several `fitting` entries is unclear."""
        # Full agreement has first claim, so that a vaguer row cannot take another's entry.
        for one in sought:
            if (best := self._best(one)) and self._agrees(one, best):
                one.item, self._held[best.item] = best.item, one.details
        suitors: dict[Item, list[tuple[Sought, Candidate]]] = {}
        for one in sought:
            if taken := [found for found in one.fitting if not self.is_free(found.item, one)]:
                one.fitting = [found for found in one.fitting if found not in taken]
                one.likely = [*one.likely, *taken] if one.said.year else one.likely
            if one.fitting and not one.item and (best := self._best(one)):
                suitors.setdefault(best.item, []).append((one, best))
        for item, rivals in suitors.items():
            self._award(item, rivals)

    def is_free(self, item: Item, one: Sought) -> bool:
        return self._held.get(item, one.details) == one.details

    def _agrees(self, one: Sought, found: Candidate) -> bool:
        item = self.finder.worded(found.item) if self.finder.known(found.item) else found.item
        if self.finder.domain.albums and not item.artist:
            return one.details[1] == (item.note and fold(item.note))
        return one.agrees(item)

    def _merit(self, one: Sought, found: Candidate) -> tuple[int, ...]:
        item, said = found.item, one.said
        return (
            self.finder.known(item),
            found.likeness is Likeness.EXACT,
            self.finder.shared_albums(said.name, one.titles, item),
            any(by.item in item.credits for by in one.artists),
            self._agrees(one, found),
            bool(said.year) and said.year == item.year,
            bool(said.note and item.note),
            found.likeness,
            found.key == one.key,
        )

    def _best(self, one: Sought) -> Candidate | None:
        """The one entry that fits better than the rest, if there is one."""
        if len(one.fitting) == 1:
            return one.fitting[0]
        merits = {found: self._merit(one, found) for found in one.fitting}
        most = max(merits.values())
        tied = [found for found, merit in merits.items() if merit == most]
        first, *others = sorted(tied, key=lambda found: (-found.item.fame, found.item.id))
        if not others or self._agrees(one, first):
            return first
        if self.finder.domain.albums and not one.by and first.item.fame > others[0].item.fame:
            if first.item not in self.guesses:
                self.guesses.append(first.item)
            return first
        return None

    def _award(self, item: Item, rivals: list[tuple[Sought, Candidate]]) -> None:
        """Give the entry to the row that fits it best; if two fit as well, neither has it."""
        best = {rivals[0][0].details}
        if len(rivals) > 1:
            merits = {one: self._merit(one, found) for one, found in rivals}
            most = max(merits.values())
            best = {one.details for one, merit in merits.items() if merit == most}
        for one, found in rivals:
            if best == {one.details}:
                one.item, self._held[item] = item, one.details
            else:
                one.fitting, one.likely = (), [found, *one.likely]
