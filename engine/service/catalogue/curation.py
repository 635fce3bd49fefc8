"""The operator's changes to the catalogue that every server shares."""

from engine.catalogue.candidates import Finder, certain
from engine.catalogue.item import Item, Wording
from engine.catalogue.names import fold, tidy, undate
from engine.errors import RingoError
from engine.service.access.permissions import check_operator
from engine.service.access.viewer import Viewer
from engine.service.part import Part
from engine.store import actions, items


class NameTaken(RingoError):
    """Two entries with one name are more likely one entry twice."""

    def __init__(self, item: Item, other: Item) -> None:
        self.item, self.other = item, other
        super().__init__(
            f"There is already an entry called {other.title}, so nothing was renamed. "
            "Merge the two if they are the same, or rename it with a note that tells them apart."
        )


class Curation(Part):
    """Each change returns its number in the log, by which it is undone."""

    async def merge(self, viewer: Viewer, duplicate: Item, survivor: Item) -> int:
        check_operator(viewer)
        if duplicate.id == survivor.id:
            raise RingoError("Those are already the same entry.")
        if (duplicate.domain, not duplicate.artist) != (survivor.domain, not survivor.artist):
            raise RingoError("Only two entries of the same kind can be merged.")
        if duplicate.confirmed and not survivor.confirmed:
            raise RingoError("The survivor is not confirmed; confirm it first, or swap the two.")
        finder = Finder(self.catalogue, self.domains[survivor.domain])
        twins: list[tuple[Item, Item]] = []
        for album in self.catalogue.albums(duplicate):
            same = certain(finder.albums(album.wording, [survivor]))
            same = [twin for twin in same if duplicate.id not in (by.id for by in twin.credits)]
            if len(same) == 1 and not any(same[0] in pair for pair in twins):
                # An album that every server sees must not vanish into one that few do.
                outranks = album.confirmed and not same[0].confirmed
                twins.append((same[0], album) if outranks else (album, same[0]))
        pairs = [(gone.id, kept.id) for gone, kept in ((duplicate, survivor), *twins)]
        return await self.db.write(actions.merge, self._actor(viewer, None), duplicate.title, pairs)

    async def rename(
        self, viewer: Viewer, item: Item, name: str, note: str | None
    ) -> tuple[int, Item]:
        """Correct a name, its year in brackets, or its note. The old name still finds it."""
        check_operator(viewer)
        scope = item.artist or item.domain
        name, year, bracketed = undate(self.catalogue.proper(scope, name))
        note = bracketed or item.note if note is None else note.strip() and tidy(note)
        aliases = tuple(old for old in dict.fromkeys((*item.aliases, item.name)) if old != name)
        renamed = item.worded(Wording(name, note, year or item.year, aliases), item.artist)
        if renamed.label == item.label:
            raise RingoError(f"It is already called {item.label}.")
        for other in self.catalogue.named(scope, name):
            dated_apart = other.year and renamed.year and other.year != renamed.year
            if (
                other.id != item.id
                and not dated_apart
                and (not note or fold(note) == fold(other.note))
            ):
                raise NameTaken(item, other)
        return await self._change(
            viewer, item, "rename", items.columns_of(renamed.wording)
        ), renamed

    async def remove(self, viewer: Viewer, item: Item) -> int:
        """Take an item and its albums out of sight everywhere. Its ratings wait for an undo."""
        return await self._change(viewer, item, "remove", {"removed": 1})

    async def confirm(self, viewer: Viewer, item: Item) -> int:
        """Let every server see an item that a member added."""
        check_operator(viewer)
        if self.domains[item.domain].addresses:
            raise RingoError("Links are never confirmed: they stay in the servers they came from.")
        if item.artist and not item.artist.confirmed:
            raise RingoError("Confirm its artist first.")
        if item.confirmed:
            raise RingoError("Every server can already see that entry.")
        return await self._change(viewer, item, "confirm", {"confirmed": 1})

    async def _change(self, viewer: Viewer, item: Item, kind: str, columns: items.Columns) -> int:
        check_operator(viewer)
        return await self.db.write(
            actions.change_item, self._actor(viewer, None), kind, item, columns
        )
