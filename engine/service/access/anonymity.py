"""Which unsigned reviews would point to their authors, given what a viewer is shown."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from engine.service.access.viewer import Viewer
from engine.service.part import Part
from engine.service.state.models import Model
from engine.store import reviews
from engine.tallies.anonymity import lone_raters
from engine.tallies.scores import Usable


class Anonymity(Part):
    async def traceable(
        self, viewer: Viewer, domain: str, unsigned: Collection[tuple[int, int]]
    ) -> set[tuple[int, int]]:
        """Of unsigned reviews, each an author and an item, those that would point to their author.

        The author may stand out among the item's raters, or among those of its artist and all
        their albums, who share a dossier. The viewer may look in any of their servers.
        """
        if not unsigned:
            return set()
        visibility, catalogue = self.visibility, self.catalogue
        midpoint = self.domains[domain].scale.midpoint
        sight = visibility.sight(viewer if viewer.public else replace(viewer, server=None))
        fellows = visibility.fellows(viewer)
        heads = {i.id: i.artist or i for i in catalogue.each({item for _, item in unsigned})}
        family = {i.id for head in heads.values() for i in (head, *catalogue.albums(head))}
        artists = catalogue.artists
        offers = await self.db.read(reviews.on_offer, heads, visibility.servers(viewer))
        signed = [one.item << 32 | one.author for one in offers if one.signed]

        def exposed(model: Model) -> set[tuple[int, int]]:
            usable = model.tallies.usable(sight, np.array(list(family), np.int64))
            near = fellows.take(usable.members, mode="clip") & (usable.members != sight.member)
            scores = Usable._make(column[near] for column in usable)
            sides = np.sign(scores.tenths - 10 * midpoint).astype(np.int64)
            # Each member has one review of an entry, so whoever signed theirs is ruled out.
            pairs = scores.items.astype(np.int64) << 32 | scores.members
            able = scores.private | ~np.isin(pairs, signed)
            unruled = Usable._make(column[able] for column in scores)
            on_item = lone_raters(unruled, unruled.items, sides[able])
            parents = artists[scores.items]
            in_family = lone_raters(scores, np.where(parents, parents, scores.items))
            # An account that is taken for a fake is in no tally, but is still named if open.
            suspects = model.community.distrusted()
            unchecked = set(suspects[sight.open_to_them.take(suspects, mode="clip")].tolist())
            return {
                (author, item)
                for author, item in unsigned
                if (author, item) in on_item
                or author in unchecked
                or (item in heads and (author, heads[item].id) in in_family)
            }

        return await self.models.ask(domain, exposed)
