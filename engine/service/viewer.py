"""Who is asking, and from where."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

# Given a server and an account: their name there, or None if they have left.
# It raises a RingoError when it cannot tell.
RollCall = Callable[[int, int], Awaitable[str | None]]


@dataclass(slots=True)
class Member:
    id: int
    account: int
    visible: bool = False
    greeted: bool = False
    missed_digest: bool = False
    servers: set[int] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class Viewer:
    # 0 for someone that Ringo has stored nothing about, or for a whole channel.
    member: int
    server: int | None
    roll_call: RollCall
    # The answer will be shown to the whole channel.
    public: bool = False
    moderator: bool = False
    operator: bool = False
    # The operator at work on the shared catalogue, who must be able to find every entry.
    curating: bool = False


@dataclass(frozen=True, slots=True)
class Person:
    """Someone whom a card may name. Without a name, Discord could not be asked for one."""

    account: int
    name: str | None
