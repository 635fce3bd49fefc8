"""/recommend, and the recommendations that a member has been sent."""

from dataclasses import replace

import discord

from cogs.choose import about
from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request
from cogs.ui import pieces
from cogs.ui.card import Blank, Button, Card, Form, Menu, Option, main_button
from cogs.ui.routes import in_place, route
from cogs.ui.text import counted, excerpt, lines, moment, plain, quoted, title
from engine.catalogue.item import Item
from engine.service.people.recommendations import LONGEST_NOTE, Recommendation
from engine.service.reviews import checked_text


class Recommend(RingoCog):
    @command(
        "Put something in a friend's queue, with a note; it pings nobody",
        to="Who it is for",
        note="Why they should try it; they see your name, and not your score",
    )
    async def recommend(
        self,
        interaction: discord.Interaction,
        name: str,
        to: discord.User,
        album: str = "",
        note: str = "",
        domain: str = "",
    ) -> None:
        async def chosen(request: Request, item: Item) -> Card:
            return await _send(request, item, self.ringo.comparisons.member_of(to.id), note)

        async def screen(request: Request) -> Card:
            checked_text(note, "note", LONGEST_NOTE)
            return await about(name, album, chosen, contributing=True)(request)

        await self.dispatcher.serve(interaction, screen, domain)


@action("offer")
async def note_form(request: Request, item: Item, member: int) -> Card:
    hint = "They see it with your name, and without your score."
    blank = Blank("note", "A note, if you like", LONGEST_NOTE, hint=hint, required=False)
    return Card(f"Recommend {item.name}", form=Form(route("recommend", item, member), [blank]))


@action("recommend")
async def send_with_note(request: Request, item: Item, member: int) -> Card:
    return await _send(request, item, member, request.answers.get("note") or "")


async def _send(request: Request, item: Item, member: int, note: str) -> Card:
    number, name = await request.ringo.recommendations.send(request.viewer, item, member, note)
    return Card(
        title(item, 250),
        lines(f"It is in {plain(name, 60)}'s `/queue`.", note.strip() and quoted(note, 700)),
        rows=[[Button("Take it back", in_place("unrecommend", number))]],
        footer="Nobody was pinged. They will be told when they next use Ringo.",
        thumbnail=pieces.cover(item),
    )


@action("unrecommend")
async def take_back(request: Request, number: int) -> Card:
    await request.ringo.recommendations.withdraw(request.viewer, number)
    return Card(body="Taken back. It is no longer in their queue.")


def received_field(one: Recommendation) -> tuple[str, str]:
    said = f"Recommended by {plain(one.sender, 60)} · {moment(one.sent_at)}"
    return title(one.item), lines(said, one.note and f"> {excerpt(one.note, 400)}")


@action("recommended")
async def received_card(request: Request) -> Card:
    recommendations, viewer = request.ringo.recommendations, request.viewer
    waiting, choices = await recommendations.waiting(viewer), await recommendations.choices(viewer)
    senders = {one.sender: one.id for one in waiting}
    buttons = [
        Button("Turn recommendations off", in_place("taking", False))
        if choices.taking
        else main_button("Turn recommendations on", in_place("taking", True))
    ]
    if choices.muted:
        buttons.append(Button(f"Unmute {counted(choices.muted, 'sender')}", in_place("unmute")))
    how = "People in your servers can `/recommend` things to you. It never pings you."
    return Card(
        "Recommended to you",
        lines(
            "" if waiting else "Nothing is waiting.",
            how if choices.taking else "Recommendations are off: nobody can send you one.",
        ),
        fields=list(map(received_field, waiting)),
        rows=[
            pieces.opener(one.item for one in waiting),
            Menu(
                "Dismiss some",
                [Option(one.item.title, str(one.id), f"From {one.sender}") for one in waiting],
                in_place("dismiss recommended"),
            ),
            Menu("Mute a sender", [Option(n, in_place("mute", i)) for n, i in senders.items()]),
            buttons,
        ],
        footer="Rating one takes it off the list. Senders are not told what you do with them.",
        thumbnail=pieces.first_cover(one.item for one in waiting),
    )


@action("dismiss recommended")
async def dismiss(request: Request) -> Card:
    await request.ringo.recommendations.dismiss(request.viewer, map(int, request.chosen))
    return await received_card(request)


@action("mute")
async def mute(request: Request, number: int) -> Card:
    await request.ringo.recommendations.mute_sender(request.viewer, number)
    return replace(await received_card(request), lead="Muted. They can send you no more.")


@action("unmute")
async def unmute(request: Request) -> Card:
    await request.ringo.recommendations.unmute_all(request.viewer)
    return await received_card(request)


@action("taking")
async def set_taking(request: Request, taking: bool) -> Card:
    await request.ringo.recommendations.set_taking(request.viewer, taking)
    return await received_card(request)
