"""An open member's taste, alone or beside the viewer's."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.access.viewer import Viewer
from engine.service.part import Part
from engine.service.state.models import Model
from engine.store import reviews
from engine.taste import Accord, Ints
from engine.taste import Comparison as Correlated

LISTED = 5

_Scores = dict[int, float]


class Both(NamedTuple):
    item: Item
    mine: float | None
    theirs: float | None


@dataclass(frozen=True, slots=True)
class Comparison:
    name: str
    similarity: float | None
    # How many scores the similarity rests on. Albums stand in for their artist there, and not in
    # the accord.
    compared: int
    accord: Accord
    loves: list[Both]
    dislikes: list[Both]
    clashes: list[Both]
    # What one loves and the other has not rated.
    to_try: list[Both]
    to_offer: list[Both]


@dataclass(frozen=True, slots=True)
class Taste:
    name: str
    rated: int
    mean: float
    highest: list[tuple[Item, float]]
    lowest: list[tuple[Item, float]]
    # Style, mean score and number rated, the most rated first.
    genres: list[tuple[str, float, int]]
    # Their latest signed reviews. The unsigned are not even counted.
    reviews: list[tuple[Item, str]]
    accord: Accord | None


class Comparisons(Part):
    def member_of(self, account: int) -> int:
        """0 for a stranger, who then gets the same answer as a private member."""
        known = self.memberships.by_account.get(account)
        return known.id if known else 0

    async def compare(self, viewer: Viewer, domain: Domain, member: int) -> Comparison:
        if member == viewer.member:
            raise RingoError("That is you; /profile describes your own taste.")
        name = await self.visibility.open_name(viewer, member)
        if viewer.public and not self.visibility.open_route(viewer, viewer.member):
            raise RingoError("A comparison shows your scores, so only open members can share one.")
        known = self.visibility.catalogue_of(viewer)

        def work(model: Model) -> tuple[Correlated, Accord, list[list[int]], list[_Scores]]:
            community = model.community
            pair = community.side_by_side(viewer.member, member)
            lists = pair.shared_loves(), pair.shared_dislikes(), pair.clashes()
            firsts = [
                ids[known.take(ids, mode="clip")][:LISTED].tolist()
                for ids in (*lists, pair.theirs_to_try(), pair.mine_to_offer())
            ]
            scores = [community.scores(one) for one in (viewer.member, member)]
            return community.compare(viewer.member, member), pair.accord, firsts, scores

        alike, accord, lists, (mine, theirs) = await self.models.ask(domain.name, work)
        shown = await self.visibility.shown(viewer, (number for ids in lists for number in ids))
        listed = (
            [Both(shown[n], mine.get(n), theirs.get(n)) for n in ids if n in shown] for ids in lists
        )
        return Comparison(name, alike.similarity, alike.common, accord, *listed)

    async def taste(self, viewer: Viewer, domain: Domain, member: int) -> Taste:
        visibility = self.visibility
        name = await visibility.open_name(viewer, member)
        (ids, scores), genres, accord = await self.models.ask(
            domain.name,
            lambda model: (
                model.community.stated(member),
                model.community.genre_averages(member),
                model.community.side_by_side(viewer.member, member).accord,
            ),
        )
        known, midpoint = visibility.catalogue_of(viewer)[ids], domain.scale.midpoint

        async def strongest(side: int, count: int) -> list[tuple[Item, float]]:
            felt = side * (scores - midpoint) * known
            places: Ints = np.argsort(-felt, kind="stable")[: min(count, int((felt > 0).sum()))]
            chosen = dict(zip(ids[places].tolist(), scores[places].tolist(), strict=True))
            shown = await visibility.shown(viewer, chosen)
            return [(item, chosen[number]) for number, item in shown.items() if number in chosen]

        written = await self.db.read(reviews.latest_signed, member, domain.name, 2 * LISTED)
        subjects = await visibility.shown(viewer, (review.item for review in written))
        names = self.state.atlases[domain.name].styles.names()
        return Taste(
            name,
            len(ids),
            float(scores.mean()) if len(ids) else midpoint,
            await strongest(1, 2 * LISTED),
            await strongest(-1, 3),
            [(names[genre], mean, count) for genre, mean, count in genres if genre in names],
            [
                (item, review.text)
                for review in written
                if (item := subjects.get(review.item)) and visibility.route(viewer, member, item)
            ][:2],
            None if viewer.public else accord,
        )
