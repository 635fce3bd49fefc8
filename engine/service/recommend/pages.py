"""Predicted stars for the links in a message."""

from dataclasses import dataclass

from engine.catalogue.addresses import address_key, addresses_in
from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.service.access.viewer import Viewer
from engine.service.part import Core, Part
from engine.service.recommend.advice import Advice
from engine.taste import Forecast

LINKS = "links"
MOST_LINKS = 10


@dataclass(frozen=True, slots=True)
class Page:
    address: str
    # None until somebody that the viewer shares a server with has added it.
    item: Item | None
    forecast: Forecast


class Pages(Part):
    def __init__(self, core: Core, advice: Advice) -> None:
        super().__init__(core)
        self._advice = advice

    async def predict(self, viewer: Viewer, message: str) -> list[Page]:
        """Stores nothing: neither the message nor its links."""
        addresses = addresses_in(message)[:MOST_LINKS]
        if not addresses:
            raise RingoError("That message has no links in it.")
        items = [await self._known(viewer, address) for address in addresses]
        forecasts = await self._advice.forecast(viewer, LINKS, [i.id if i else 0 for i in items])
        return list(map(Page, addresses, items, forecasts))

    async def _known(self, viewer: Viewer, address: str) -> Item | None:
        ids = [item.id for item in self.catalogue.under(LINKS, address_key(address))]
        return next(iter((await self.visibility.shown(viewer, ids)).values()), None)
