"""What earlier imports say that a service's id, or a doubtful name, stands for."""

from dataclasses import dataclass, field

from engine.catalogue.candidates import Candidate, Finder
from engine.catalogue.item import Item
from engine.catalogue.likeness import Likeness, likeness, resembles
from engine.catalogue.match_rules import Fit, credit_fit, years_agree
from engine.catalogue.names import fold
from engine.catalogue.sought import Sought

_MUSICBRAINZ = "mbid:"
_ROUGHLY = 70

# An entry's id; 0 for none of those offered; or the question of another new name in the same list.
Answer = int | str


@dataclass(slots=True)
class Identifiers:
    """Anyone can write any id in a file, so one counts only where the titles roughly agree."""

    # The list's owner's: entries by id, and by the question that they answered.
    own: dict[str, Answer] = field(default_factory=dict)
    # Other members' ids. Their answers count for nobody else.
    others: dict[str, list[int]] = field(default_factory=dict)

    def answer(self, finder: Finder, one: Sought) -> Item | None:
        item = self._entry(finder, one.question) if self.own else None
        return item if item and finder.known(item) else None

    def weigh(self, finder: Finder, one: Sought, found: list[Candidate]) -> list[Candidate]:
        """The candidates that its name has found, in the light of its ids."""
        catalogue = finder.catalogue
        for identifier in one.ids:
            for item in (
                catalogue.by_mbid(identifier.removeprefix(_MUSICBRAINZ)),
                self._entry(finder, identifier),
            ):
                if item and _roughly_agree(finder, one, item):
                    return [Candidate(item, Fit.SAME, Likeness.EXACT, one.key)]
        if any(candidate.fit is Fit.SAME for candidate in found):
            return found
        claimed = catalogue.each(n for key in one.ids for n in self.others.get(key, ()))
        # Another member's word may join two additions, but only suggests a confirmed entry.
        by_id = {
            item: Candidate(item, Fit.LIKELY if item.confirmed else Fit.SAME, Likeness.NONE, "")
            for item in claimed
            if _roughly_agree(finder, one, item)
        }
        return [*by_id.values(), *(other for other in found if other.item not in by_id)]

    def _entry(self, finder: Finder, identifier: str) -> Item | None:
        number = self.own.get(identifier)
        return finder.catalogue.get(number) if isinstance(number, int) else None


def _roughly_agree(finder: Finder, one: Sought, item: Item) -> bool:
    if item.domain != one.domain or bool(item.artist) != bool(one.by):
        return False
    item = finder.worded(item) if finder.known(item) else item
    if one.by and not (
        any(by.item in item.credits for by in one.artists)
        or credit_fit(one.by.said.name, (artist.name for artist in item.credits))
    ):
        return False
    return years_agree(one.said, item.wording) and any(
        likeness(fold(ours), fold(theirs)) or resembles(ours, theirs, _ROUGHLY)
        for ours in (one.said.name, *one.said.aliases)
        for theirs in (item.name, *item.aliases * finder.known(item))
    )
