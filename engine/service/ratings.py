"""A member's scores and marks."""

from dataclasses import dataclass
from enum import StrEnum

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.core import Part
from engine.service.viewer import Viewer
from engine.store.merges import ITEM_NOW

SET_RATING = f"""
    REPLACE INTO ratings (member, item, tenths, rated_at, reaction)
    VALUES (?1, {ITEM_NOW}, ?3, ?4, ?5)
"""
CLEAR_RATING = f"DELETE FROM ratings WHERE member = ?1 AND item = {ITEM_NOW}"


class Mark(StrEnum):
    MUST = "must"
    NEVER = "never"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Opinion:
    """All that one member has said about one item."""

    score: float | None
    mark: Mark | None
    reviewed: bool
    suggested: bool


class Ratings(Part):
    async def rate(self, viewer: Viewer, item: Item, score: float | None) -> None:
        """Replace the member's score, or clear it with None."""
        scale = self.domains[item.domain].scale
        if score is None:
            await self.db.write(CLEAR_RATING, viewer.member, item.id)
        elif score in scale:
            tenths = round(score * 10)
            await self.db.write(SET_RATING, viewer.member, item.id, tenths, self.now(), None)
        else:
            raise RingoError(f"Scores run from {scale}, so {score:g} is off the scale.")
        self.core.rated(item.domain, viewer.member, {item.id: score})

    async def mark(self, viewer: Viewer, item: Item, mark: Mark | None) -> None:
        if mark is None:
            await self.db.write(
                "DELETE FROM marks WHERE member = ? AND item = ?", viewer.member, item.id
            )
        else:
            await self.db.write(
                f"REPLACE INTO marks VALUES (?1, {ITEM_NOW}, ?3, ?4)",
                viewer.member,
                item.id,
                mark,
                self.now(),
            )

    async def opinion(self, viewer: Viewer, item: Item) -> Opinion:
        [(tenths, mark, reviewed, suggested)] = await self.db.rows(
            """SELECT (SELECT tenths FROM ratings WHERE member = ?1 AND item = ?2),
                      (SELECT mark FROM open_marks WHERE member = ?1 AND item = ?2),
                      EXISTS (SELECT 1 FROM reviews WHERE member = ?1 AND item = ?2),
                      EXISTS (SELECT 1 FROM suggested WHERE member = ?1 AND item = ?2)""",
            viewer.member,
            item.id,
        )
        return Opinion(tenths and tenths / 10, mark and Mark(mark), bool(reviewed), bool(suggested))

    async def scores(self, viewer: Viewer, domain: Domain) -> dict[int, float]:
        """The member's scores by item id."""
        return await self.tastes.ask(domain.name, lambda taste: dict(taste.scores(viewer.member)))

    async def marked(self, member: int, *marks: Mark, since: float = 0) -> list[int]:
        """The ids of the items that bear one of these marks."""
        rows = await self.db.rows(
            "SELECT item, mark FROM open_marks WHERE member = ? AND marked_at >= ?", member, since
        )
        return [item for item, mark in rows if mark in marks]
