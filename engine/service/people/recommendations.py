"""One member's recommendation to another. It names the sender, and never their score."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.service.access.rate_limits import Limit
from engine.service.access.viewer import Viewer
from engine.service.part import Part
from engine.service.reviews import checked_text
from engine.store import recommendations
from engine.store.recommendations import MOST_TO_ONE, Letter, Refusal

LONGEST_NOTE = 300
SHOWN = 10

_REFUSALS = {
    # One answer for strangers and for those who have said no, so that it reveals neither.
    Refusal.UNWANTED: "They do not use Ringo here, or are not taking recommendations.",
    Refusal.REPEATED: "You have already recommended that to them.",
    Refusal.TOO_MANY: f"You can send one person {MOST_TO_ONE} recommendations in a week.",
}


@dataclass(frozen=True, slots=True)
class Recommendation:
    id: int
    item: Item
    sender: str
    note: str
    sent_at: float


class Choices(NamedTuple):
    taking: bool
    muted: int


class Recommendations(Part):
    async def send(self, viewer: Viewer, item: Item, member: int, note: str) -> tuple[int, str]:
        """Returns its number, and the recipient's name."""
        visibility = self.visibility
        visibility.check_welcome(viewer)
        if member == viewer.member:
            raise RingoError("That is you. To keep something for later, mark it on its card.")
        note = checked_text(note, "note", LONGEST_NOTE)
        self.rate_limits.spend(viewer.member, Limit.RECOMMENDATIONS)
        if not (meeting := await visibility.meeting_place(viewer, member, item)):
            raise RingoError(_REFUSALS[Refusal.UNWANTED])
        server, name = meeting
        if not visibility.carrier(viewer, item, [server]):
            raise RingoError("No server that you share with them has that entry.")
        letter = Letter(member, viewer.member, item.id, server, note, self.now())
        sent = await self.db.write(recommendations.send, letter)
        if isinstance(sent, Refusal):
            raise RingoError(_REFUSALS[sent])
        return sent, name

    async def withdraw(self, viewer: Viewer, number: int) -> None:
        if not await self.db.write(recommendations.withdraw, viewer.member, number):
            raise RingoError("That recommendation is no longer there.")

    async def waiting(self, viewer: Viewer, count: int = SHOWN) -> list[Recommendation]:
        """The newest that the viewer has not rated or dismissed since. A channel sees none."""
        if viewer.public:
            return []
        visibility = self.visibility
        letters = await self.db.read(recommendations.waiting, viewer.member)
        items = await visibility.shown(viewer, {letter.item for letter in letters.values()})
        offered = (
            ((number, letter), visibility.route_through(viewer, letter.sender, letter.server))
            for number, letter in letters.items()
            if letter.item in items
        )
        return [
            Recommendation(number, items[letter.item], name, letter.note, letter.sent_at)
            for (number, letter), name in await visibility.first_to_reach(viewer, offered, count)
        ]

    async def dismiss(self, viewer: Viewer, numbers: Iterable[int]) -> None:
        await self.db.write(recommendations.dismiss, viewer.member, list(numbers))

    async def mute_sender(self, viewer: Viewer, number: int) -> None:
        await self.db.write(recommendations.mute_sender, viewer.member, number)

    async def unmute_all(self, viewer: Viewer) -> None:
        await self.db.write(recommendations.unmute_all, viewer.member)

    async def set_taking(self, viewer: Viewer, taking: bool) -> None:
        await self.db.write(recommendations.set_taken, viewer.member, taking)

    async def choices(self, viewer: Viewer) -> Choices:
        return Choices(
            await self.db.read(recommendations.are_taken, viewer.member),
            await self.db.read(recommendations.muted_senders, viewer.member),
        )
