"""A member's scores and marks."""

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.access.viewer import Viewer
from engine.service.part import Part
from engine.store import history, opinions
from engine.store.history import Kind, Said
from engine.store.opinions import Mark, Opinion

__all__ = ["Mark", "Opinion", "Ratings"]


class Ratings(Part):
    """Each change returns its version in the history, by which it is undone."""

    async def rate(self, viewer: Viewer, item: Item, score: float | None) -> int:
        """Replace the member's score, or clear it with None."""
        scale = self.domains[item.domain].scale
        if score is not None and score not in scale:
            raise RingoError(f"Scores run from {scale}, so {score:g} is off the scale.")
        said = Said(item.id, round(score * 10) if score else None)
        if not score:  # clearing adds further versions, which must keep their place in the order
            return await self.db.write(history.record, self._source(viewer), Kind.SCORE, [said])
        return await self.db.write_with_others(history.record_scores, (self._source(viewer), said))

    async def mark(self, viewer: Viewer, item: Item, mark: Mark | None) -> int:
        said = Said(item.id, mark)
        return await self.db.write(history.record, self._source(viewer), Kind.MARK, [said])

    async def opinion(self, viewer: Viewer, item: Item) -> Opinion:
        return await self.db.read(opinions.opinion, viewer.member, item.id)

    async def count(self, viewer: Viewer, domain: Domain) -> int:
        stated = await self.models.ask(domain.name, lambda m: m.community.stated(viewer.member))
        return len(stated.items)

    async def scores(self, viewer: Viewer, domain: Domain) -> dict[int, float]:
        """The member's scores by item id."""
        return await self.models.ask(domain.name, lambda m: m.community.scores(viewer.member))
