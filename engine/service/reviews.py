"""Members' words about an item."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.catalogue.item import Item
from engine.catalogue.names import printable
from engine.errors import RingoError
from engine.service.access.anonymity import Anonymity
from engine.service.access.rate_limits import Limit
from engine.service.access.viewer import Viewer
from engine.service.part import Core, Part
from engine.store import history, reviews
from engine.store.history import Kind, Said
from engine.store.reviews import StoredReview

LONGEST_REVIEW = 4_000


@dataclass(frozen=True, slots=True)
class Review:
    id: int
    item: Item
    text: str
    # The author's name, if they signed it.
    signature: str | None
    # Said only of an open member who signed it.
    by_neighbor: bool
    # 1 if its author scored it above neutral, -1 if below; 0 if neither, or if that is private.
    side: int = 0


@dataclass(frozen=True, slots=True)
class OwnReview:
    item: Item
    text: str
    signed: bool
    shared: bool


def checked_text(text: str, what: str = "review", longest: int = LONGEST_REVIEW) -> str:
    text = printable(text).replace("\r\n", "\n").strip()
    if len(text) > longest:
        raise RingoError(f"A {what} holds up to {longest:,} characters; this has {len(text):,}.")
    return text


class Reviews(Part):
    """Each change returns its version in the history, by which it is undone."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._anonymity = Anonymity(core)

    async def write(self, viewer: Viewer, item: Item, text: str, signed: bool = False) -> int:
        """Save and share a review in place of the member's last. An empty one deletes it."""
        if text := checked_text(text):
            self.visibility.check_welcome(viewer)
            self.rate_limits.spend(viewer.member, Limit.REVIEWS)
        said = Said(item.id, text or None, signed=signed, shared=bool(text))
        return await self.db.write(history.record, self._source(viewer), Kind.REVIEW, [said])

    async def delete(self, viewer: Viewer, item: Item) -> int:
        return await self.write(viewer, item, "")

    async def own(self, viewer: Viewer, item: Item | None = None) -> list[OwnReview]:
        """The member's reviews, newest first: all of them, or that of one item."""
        return [
            OwnReview(reviewed, review.text, bool(review.signed), bool(review.shared))
            for review in await self.db.read(
                reviews.by_author, viewer.member, item.id if item else None
            )
            for reviewed in self.visibility.own_items(viewer, [review.item])
        ]

    async def is_held_back(self, viewer: Viewer, item: Item) -> bool:
        """Whether an unsigned review by the viewer would point to them, here and now."""
        review = [(viewer.member, item.id)]
        return bool(await self._anonymity.traceable(viewer.channel, item.domain, review))

    async def of(self, viewer: Viewer, item: Item, count: int) -> list[Review]:
        return (await self.of_each(viewer, [item], count))[0]

    async def of_each(
        self, viewer: Viewer, items: Sequence[Item], count: int
    ) -> list[list[Review]]:
        """For each item, others' reviews of it or its albums, the most similar members' first."""
        visibility = self.visibility
        places = {
            one.id: place
            for place, item in enumerate(items)
            for one in (item, *self.catalogue.albums(item))
        }
        offers = await self.db.read(reviews.on_offer, places, visibility.servers(viewer))
        offers = [offer for offer in offers if viewer.public or offer.author != viewer.member]
        unsigned = [(offer.author, offer.item) for offer in offers if not offer.signed]
        if unsigned and (
            held := await self._anonymity.traceable(viewer, items[0].domain, unsigned)
        ):
            offers = [offer for offer in offers if (offer.author, offer.item) not in held]
        if not offers:
            return [[] for _ in items]
        # The viewer already has the items themselves, but not always their albums.
        subjects = await visibility.shown(
            viewer, {offer.item for offer in offers} - {i.id for i in items}
        )
        subjects |= {item.id: item for item in items if visibility.knows(viewer, item)}
        ranks = await self._neighbor_ranks(viewer, items[0].domain)
        queues: list[list[reviews.Offer]] = [[] for _ in items]
        for offer in sorted(offers, key=lambda offer: self._rank(viewer, offer, ranks)):
            if offer.item in subjects:
                queues[places[offer.item]].append(offer)
        reaching = await asyncio.gather(
            *(
                visibility.first_to_reach(
                    viewer,
                    ((o.id, visibility.route(viewer, o.author, subjects[o.item])) for o in queue),
                    count,
                )
                for queue in queues
            )
        )
        chosen = [number for found in reaching for number, _ in found]
        stored = {one.id: one for one in await self.db.read(reviews.published, chosen)}

        def review(one: StoredReview, name: str) -> Review:
            close = one.signed and one.author in ranks and visibility.open_route(viewer, one.author)
            return Review(
                one.id,
                subjects[one.item],
                one.text,
                name if one.signed else None,
                bool(close),
                self._side(viewer, one, subjects[one.item]),
            )

        return [
            [
                review(stored[n], name)
                for n, name in found
                if n in stored and stored[n].item in subjects
            ]
            for found in reaching
        ]

    async def readable(self, viewer: Viewer, review_id: int) -> tuple[StoredReview, int | None]:
        """A review that the viewer can read, and a server that can read it too. Never shown."""
        for review in await self.db.read(reviews.published, [review_id]):
            if (item := self.catalogue.get(review.item)) and (
                route := self.visibility.route(viewer, review.author)
            ):
                return review, self.visibility.carrier(viewer, item, route.servers)
        raise RingoError("That review is no longer there.")

    def _side(self, viewer: Viewer, review: StoredReview, item: Item) -> int:
        """Beside a name, even this much of a score is shown only if the member is open."""
        private = review.signed and not self.visibility.open_route(viewer, review.author)
        if private or not review.tenths:
            return 0
        return self.domains[item.domain].scale.side(review.tenths / 10)

    def _rank(self, viewer: Viewer, offer: reviews.Offer, ranks: dict[int, int]) -> tuple[int, int]:
        """Closest first, except where a place in the order would tell on the author.

        It would say how close a private member is, if they have signed, and which open member
        wrote it, if they have not. Unsigned ones are shuffled, since their dates would tell too.
        """
        rank = ranks.get(offer.author, len(ranks))
        # The viewer can learn who their neighbours are in any of their servers.
        looking = viewer if offer.signed else replace(viewer, server=None)
        if rank < len(ranks) and offer.signed != self.visibility.is_open_to(looking, offer.author):
            rank = len(ranks)
        return rank, 0 if offer.signed else abs(hash((self.visibility.blur_secret, offer.id)))

    async def _neighbor_ranks(self, viewer: Viewer, domain: str) -> dict[int, int]:
        if viewer.public:
            return {}
        ids = await self.models.ask(domain, lambda m: m.community.neighbor_ids(viewer.member))
        return dict(zip(ids.tolist(), range(len(ids)), strict=True))
