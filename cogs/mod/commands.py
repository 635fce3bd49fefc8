"""The /mod commands. Discord hides them from other members; the service checks every use."""

from typing import Literal, get_args

import discord
from discord import app_commands

from cogs.choose import Then, about
from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request, Screen
from cogs.mod.duplicates import duplicates_card
from cogs.mod.log import done, hide_item, log_card
from cogs.mod.queue import queue_card
from cogs.mod.schedules import check_can_post, set_club, start_feed, stop_feed
from cogs.post import about_reactions, public_card
from cogs.suggest import wish_of
from cogs.ui.card import Card, main_button
from cogs.ui.routes import in_place
from cogs.ui.text import counted, plain, title
from engine.catalogue.item import Item
from engine.service.access.permissions import check_operator
from engine.service.catalogue.curation import NameTaken
from engine.service.clubs.meetings import Change, Picker

Weekday = Literal["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


class Mod(RingoCog):
    mod = app_commands.Group(
        name="mod",
        description="For moderators and the operator",
        default_permissions=discord.Permissions(manage_guild=True),
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
        allowed_installs=app_commands.AppInstallationType(guild=True),
    )

    @command("Reports and dossier notes that are waiting", group=mod)
    async def queue(self, interaction: discord.Interaction) -> None:
        await self.dispatcher.serve(interaction, queue_card)

    @command("What moderators have done, with undo", group=mod)
    async def log(self, interaction: discord.Interaction) -> None:
        await self.dispatcher.serve(interaction, log_card)

    @command("Hide an entry in this server; a review has its own Hide button", group=mod)
    async def hide(
        self, interaction: discord.Interaction, name: str, album: str = "", domain: str = ""
    ) -> None:
        await self.dispatcher.serve(
            interaction, about(name, album, hide_item, addable=False), domain
        )

    @command("Keep a member's additions and reviews out of this server", group=mod, member="Who")
    async def block(self, interaction: discord.Interaction, member: discord.User) -> None:
        async def screen(request: Request) -> Card:
            number = await self.ringo.moderation.block(request.viewer, member.id)
            return done(
                f"What {plain(member.display_name)} adds or writes no longer shows here.", number
            )

        await self.dispatcher.serve(interaction, screen)

    @command("Set what this channel rates", group=mod, domain="Music, films, books or links")
    async def channel(self, interaction: discord.Interaction, domain: str) -> None:
        async def screen(request: Request) -> Card:
            await self.ringo.moderation.set_domain(request.viewer, request.channel, request.domain)
            return Card(body=f"Commands in this channel are now about {request.domain.name}.")

        await self.dispatcher.serve(interaction, screen, domain)

    @command("Put a note in subscribers' next digest", group=mod, text="Leave it out to clear it")
    async def news(self, interaction: discord.Interaction, text: str = "") -> None:
        async def screen(request: Request) -> Card:
            await self.ringo.moderation.set_news(request.viewer, text)
            return Card(body="It will be in each subscriber's next digest." if text else "Cleared.")

        await self.dispatcher.serve(interaction, screen)

    @command(
        "Start, show or change this channel's album or film of the week",
        group=mod,
        picker="Who picks: members by vote (the default) or in turns, or Ringo",
        day="The day that it turns over; leave it out to start now",
        hour="The hour on that day, in UTC; 18 by default",
        stop="End this channel's club",
    )
    async def club(
        self,
        interaction: discord.Interaction,
        picker: Literal["vote", "turns", "ringo"] | None = None,
        day: Weekday | None = None,
        hour: app_commands.Range[int, 0, 23] | None = None,
        stop: bool = False,
        domain: str = "",
    ) -> None:
        async def screen(request: Request) -> Card:
            if stop:
                await self.ringo.clubs.stop(request.viewer, request.channel)
                return Card(body="This channel's club has ended. `/club` still has its verdicts.")
            change = Change(
                request.domain if domain else None,
                Picker(picker) if picker else None,
                get_args(Weekday).index(day) if day else None,
                hour,
            )
            return await set_club(request, change)

        await self.dispatcher.serve(interaction, screen, domain)

    @command(
        "Post open members' new reviews and strongest scores here, with a weekly recap",
        group=mod,
        stop="End this server's feed",
    )
    async def feed(self, interaction: discord.Interaction, stop: bool = False) -> None:
        await self.dispatcher.serve(interaction, stop_feed if stop else start_feed)

    @command("Post a set of cards for everyone to rate together", group=mod, count="How many")
    async def starter(
        self,
        interaction: discord.Interaction,
        count: app_commands.Range[int, 1, 15] = 8,
        genre: str = "",
        domain: str = "",
    ) -> None:
        async def screen(request: Request) -> Card:
            check_can_post(request)
            wish = wish_of(request, "artists", genre)
            items = await self.ringo.clubs.starter_set(request.viewer, wish, count)
            await request.progress(Card(body="Posting…"))
            for item in items:
                await self.outbox.post(
                    request.channel, public_card(self.ringo, request.viewer.server, item)
                )
            posted = counted(len(items), "card")
            return Card(
                body=f"Posted {posted}. Rating the same things is how people become neighbours.",
                lead=about_reactions(request.lacks),
            )

        await self.dispatcher.serve(interaction, screen, domain)

    @command(
        "Operator: merge a duplicate into the entry that should survive",
        group=mod,
        curating=True,
        name="The duplicate",
        into="The entry that survives",
        into_album="The album that survives, when merging albums",
    )
    async def merge(
        self,
        interaction: discord.Interaction,
        name: str,
        into: str,
        album: str = "",
        into_album: str = "",
        domain: str = "",
    ) -> None:
        async def with_duplicate(request: Request, duplicate: Item) -> Card:
            async def join(later: Request, survivor: Item) -> Card:
                return await merge_entries(later, duplicate, survivor)

            return await about(into, into_album, join, addable=False)(request)

        await self.dispatcher.serve(interaction, _curating(name, album, with_duplicate), domain)

    @command("Operator: go through entries that may be one record twice", group=mod)
    async def duplicates(self, interaction: discord.Interaction) -> None:
        await self.dispatcher.serve(interaction, duplicates_card)

    @command(
        "Operator: correct a name everywhere",
        group=mod,
        curating=True,
        to="The right name; add the year in brackets to correct that too",
        note="What tells it apart from a namesake",
    )
    async def rename(
        self,
        interaction: discord.Interaction,
        name: str,
        to: str,
        album: str = "",
        note: str | None = None,
        domain: str = "",
    ) -> None:
        async def rename(request: Request, item: Item) -> Card:
            try:
                number, renamed = await self.ringo.curation.rename(request.viewer, item, to, note)
            except NameTaken as clash:
                offer = main_button("Merge them", in_place("merge", item, clash.other))
                return Card(body=plain(str(clash), 800), rows=[[offer]])
            return done(
                f"{title(item)} is now called {title(renamed)}; its old name still finds it.",
                number,
            )

        await self.dispatcher.serve(interaction, _curating(name, album, rename), domain)

    @command("Operator: remove an entry from every server", group=mod, curating=True)
    async def remove(
        self, interaction: discord.Interaction, name: str, album: str = "", domain: str = ""
    ) -> None:
        async def remove(request: Request, item: Item) -> Card:
            number = await self.ringo.curation.remove(request.viewer, item)
            return done(f"{title(item)} is gone from every server.", number)

        await self.dispatcher.serve(interaction, _curating(name, album, remove), domain)

    @command(
        "Operator: let every server see an entry that a member added", group=mod, curating=True
    )
    async def confirm(
        self, interaction: discord.Interaction, name: str, album: str = "", domain: str = ""
    ) -> None:
        async def confirm(request: Request, item: Item) -> Card:
            number = await self.ringo.curation.confirm(request.viewer, item)
            return done(f"Every server can now see {title(item)}.", number)

        await self.dispatcher.serve(interaction, _curating(name, album, confirm), domain)


@action("merge")
async def merge_by_id(request: Request, duplicate: int, survivor: int) -> Card:
    request, names = request.curating(), request.ringo.names
    entries = [await names.get(request.viewer, number) for number in (duplicate, survivor)]
    return await merge_entries(request, *entries)


async def merge_entries(request: Request, duplicate: Item, survivor: Item) -> Card:
    number = await request.ringo.curation.merge(request.viewer, duplicate, survivor)
    rule = "Where someone rated or reviewed both, their more recent one stands."
    return done(f"{title(duplicate)} is now part of {title(survivor)}. {rule}", number)


def _curating(name: str, album: str, then: Then) -> Screen:
    async def screen(request: Request) -> Card:
        check_operator(request.viewer)
        return await about(name, album, then, addable=False)(request.curating())

    return screen
