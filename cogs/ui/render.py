"""Turns a card into what discord.py sends, within Discord's limits whatever it holds."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

import discord
from discord import ui

from cogs.ui.card import Blank, Button, Card, FileBox, Form, Menu, Row
from cogs.ui.text import clip, size

EMBED_TOTAL, FIELD_VALUE = 6_000, 1_024
# The custom id of a menu whose options are routes.
GO = "go"
_ROW, _BUTTON = discord.ComponentType.action_row.value, discord.ComponentType.button.value


def message(card: Card) -> dict[str, Any]:
    """Keyword arguments for sending the card."""
    files = [
        discord.File(io.BytesIO(file.data), file.name, description=clip(file.alt, 1024) or None)
        for file in card.attachments
    ]
    return {
        "content": card.lead or None,
        "embeds": [_embed(card)] if card.title or card.body else [],
        "view": _Rows(card.rows),
        "files": files,
        "allowed_mentions": discord.AllowedMentions.none(),
    }


def edit(card: Card) -> dict[str, Any]:
    """Keyword arguments for replacing a message with the card."""
    parts = message(card)
    parts["attachments"] = parts.pop("files")
    return parts


def modal(title: str, form: Form) -> ui.Modal:
    shown = ui.Modal(title=clip(title, 45), custom_id=form.route)
    for field in form.fields:
        box: ui.Item[Any]
        if isinstance(field, Blank):
            box = ui.TextInput(
                custom_id=field.name,
                style=discord.TextStyle.long if field.longest > 200 else discord.TextStyle.short,
                default=field.text or None,
                max_length=field.longest,
                required=field.required,
            )
        elif isinstance(field, FileBox):
            box = ui.FileUpload(custom_id=field.name, required=False)
        else:
            box = ui.Checkbox(custom_id=field.name, default=field.ticked)
        shown.add_item(ui.Label(text=field.label, description=field.hint or None, component=box))
    shown.stop()
    return shown


def fits(card: Card) -> bool:
    """Whether there is room for all of its fields."""
    fields = (part for field in card.fields if field[1] for part in field)
    return sum(map(size, (card.label, card.title, card.body, card.footer, *fields))) <= EMBED_TOTAL


def _embed(card: Card) -> discord.Embed:
    title, body, footer = clip(card.title, 256), clip(card.body, 4096), clip(card.footer, 500)
    embed = discord.Embed(title=title or None, description=body or None, colour=card.colour)
    room = EMBED_TOTAL - size(title) - size(body) - size(footer) - size(card.label)
    for name, value in card.fields[:25]:
        name = clip(name, 256)
        room -= size(name)
        if value and room > 20:
            value = clip(value, min(FIELD_VALUE, room))
            room -= size(value)
            embed.add_field(name=name, value=value, inline=False)
    if card.label:
        embed.set_author(name=card.label)
    if footer:
        embed.set_footer(text=footer)
    if card.thumbnail:
        embed.set_thumbnail(url=card.thumbnail)
    for picture in card.attachments:
        if picture.alt:
            embed.set_image(url=f"attachment://{picture.name}")
    return embed


class _Rows(ui.View):
    """Rows as Discord takes them. An object for each button would be a tenth of a reply's work."""

    def __init__(self, rows: Iterable[Row]) -> None:
        super().__init__(timeout=None)
        self._rows = [
            [_select(row, number)] if isinstance(row, Menu) else list(map(_button, row))
            for number, row in enumerate(_distinct(rows))
        ]
        # discord.py never stores a stopped view. Presses go by custom id, and so outlive a restart.
        self.stop()

    def to_components(self) -> list[dict[str, Any]]:
        return [{"type": _ROW, "components": parts} for parts in self._rows]


def _distinct(rows: Iterable[Row]) -> Iterator[Row]:
    """Discord refuses a message in which a custom id repeats. A repeat would do the same thing."""
    taken: set[str] = set()

    def is_new(custom_id: str) -> bool:
        new = custom_id not in taken
        taken.add(custom_id)
        return new

    for row in rows:
        if isinstance(row, Menu):
            if row.options and (not row.route or is_new(row.route)):
                yield row
        elif buttons := [button for button in row if is_new(button.route)]:
            yield buttons


def _button(button: Button) -> dict[str, Any]:
    target = "url" if button.style is discord.ButtonStyle.link else "custom_id"
    label, style = clip(button.label, 80), button.style.value
    return {"type": _BUTTON, "style": style, "label": label, target: button.route}


def _select(menu: Menu, row: int) -> dict[str, Any]:
    options = [
        discord.SelectOption(
            label=clip(option.label, 100),
            value=option.value,
            description=clip(option.description, 100) or None,
            default=option.chosen,
        )
        for option in menu.options[:25]
    ]
    select: ui.Select[ui.View] = ui.Select(
        custom_id=menu.route or f"{GO}|{row}",
        placeholder=clip(menu.placeholder, 150),
        options=options,
        required=False,
        min_values=0 if menu.route else 1,
        max_values=len(options) if menu.route else 1,
    )
    return dict(select.to_component_dict())
