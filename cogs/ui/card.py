"""An answer, described apart from how it will be delivered."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace

from discord import ButtonStyle, Colour, PartialMessage

AMBER = Colour(0xE8A33D)
GREY = Colour(0x80848E)
RED = Colour(0xD9534F)


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    route: str
    style: ButtonStyle = ButtonStyle.secondary


def main_button(label: str, route: str) -> Button:
    return Button(label, route, ButtonStyle.primary)


def link_button(label: str, url: str) -> Button:
    return Button(label, url, ButtonStyle.link)


@dataclass(frozen=True, slots=True)
class Option:
    label: str
    value: str
    description: str = ""
    chosen: bool = False


@dataclass(frozen=True, slots=True)
class Menu:
    """Without a route, each option's value is one. With a route, several can be chosen."""

    placeholder: str
    options: Sequence[Option]
    route: str = ""


Row = Sequence[Button] | Menu


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    data: bytes
    # A picture has alt text, and is shown inside the card.
    alt: str = ""


@dataclass(frozen=True, slots=True)
class Blank:
    """A text box on a form."""

    name: str
    label: str
    longest: int
    text: str = ""
    hint: str = ""
    required: bool = True


@dataclass(frozen=True, slots=True)
class Tick:
    name: str
    label: str
    hint: str
    ticked: bool = False


@dataclass(frozen=True, slots=True)
class FileBox:
    """An optional file on a form."""

    name: str
    label: str
    hint: str


@dataclass(frozen=True, slots=True)
class Form:
    route: str
    fields: Sequence[Blank | Tick | FileBox]


@dataclass(slots=True)
class Card:
    """Text here is markdown, so members' words go through `text.plain` or `text.quoted` first."""

    title: str = ""
    body: str = ""
    fields: list[tuple[str, str]] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    # Discord shows a footer as it is, so it takes no escaping.
    footer: str = ""
    # Small print above the title, shown as it is.
    label: str = ""
    # A line or two above the card.
    lead: str = ""
    colour: Colour = AMBER
    attachments: list[Attachment] = field(default_factory=list)
    thumbnail: str | None = None
    # Opens a form with the card's title, in place of a message.
    form: Form | None = None
    public: bool = False
    # Arrives as a new message, even from a button that would have replaced its own.
    apart: bool = False
    # The route that builds this card again for a whole channel.
    share: str = ""
    # What was saved, in one line, to stand for the card in a summary of many.
    receipt: str = ""
    # Further messages, for a text of several requests.
    more: Sequence["Card"] = ()
    when_sent: Callable[[PartialMessage], Awaitable[None]] | None = None


def with_button(card: Card, button: Button) -> Card:
    """The card with one more button: in its last row if that has room, else in a new one."""
    *rows, last = card.rows or [[]]
    if isinstance(last, Menu) or len(last) == 5:
        return replace(card, rows=[*card.rows, [button]])
    return replace(card, rows=[*rows, [*last, button]])
