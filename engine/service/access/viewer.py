"""Who is asking, and from where."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from engine.errors import RingoError

# Given a server and an account: their name there, or None if they have left.
# It raises a RingoError when it cannot tell, or when the reply has waited long enough.
RollCall = Callable[[int, int], Awaitable[str | None]]


async def _nobody_to_ask(server: int, account: int) -> str | None:
    raise RingoError("Only the bot can ask Discord who is in a server.")


@dataclass(frozen=True, slots=True)
class Viewer:
    # 0 for someone that Ringo has stored nothing about, or for a whole channel.
    member: int
    server: int | None = None
    # Without one, other members' names and words are never shown.
    roll_call: RollCall = _nobody_to_ask
    # The answer will be shown to the whole channel.
    public: bool = False
    moderator: bool = False
    operator: bool = False
    # The operator at work on the shared catalogue, who must be able to find every entry.
    curating: bool = False

    @property
    def channel(self) -> "Viewer":
        """Everyone who can read where the viewer is, and nobody in particular."""
        return Viewer(0, self.server, self.roll_call, public=True)


@dataclass(frozen=True, slots=True)
class Person:
    """Someone whom a card may name. Without a name, Discord could not be asked for one."""

    account: int
    name: str | None
