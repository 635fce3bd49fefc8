"""Where every request is received: who is asking, what went wrong, and how the answer leaves."""

import logging
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

import discord

from cogs.held import Held
from cogs.reply import Reply
from cogs.routes import route
from cogs.ui import render
from cogs.ui.card import RED, Button, Card, main_button, with_button
from cogs.ui.text import lines, plain
from cogs.visit import Screen, Visit, showing
from engine.domains import Domain
from engine.errors import RingoError
from engine.service import Ringo
from engine.service.viewer import Viewer

log = logging.getLogger(__name__)

WHAT_IS_STORED = (
    "-# Ringo stores your Discord id, the servers you use it in, and what you rate or write.\n"
    "-# `/privacy` says who sees what, and `/forget` erases all of it."
)
DIGEST_PAUSED = (
    "Your digest is paused because Ringo could not DM you. "
    "Allow DMs from a server that you share with it, then `/subscribe` again."
)
NEW_REPORTS = "Something new is waiting in `/mod queue`."
# Cannot message this user; no server in common; no access to the channel.
_CLOSED_DM = {50007, 50278, 50001}
_UNKNOWN_CHANNEL = 10003
_MALFORMED = 50035


class ClosedDM(RingoError):
    def __init__(self) -> None:
        super().__init__("Ringo cannot DM you: your privacy settings do not allow it.")


def explain(error: BaseException) -> Card:
    """The one error policy: a member's mistake is a sentence; a bug is logged and owned up to."""
    if isinstance(error, RingoError):
        return Card(body=plain(str(error), 1500), colour=RED, apart=True)
    log.error("A request failed", exc_info=error)
    sorry = "Sorry, that went wrong on Ringo's side. The fault has been logged."
    return Card(body=sorry, colour=RED, apart=True)


class Desk:
    def __init__(
        self, client: discord.Client, ringo: Ringo, operators: Collection[int], label: str = ""
    ) -> None:
        """`label` heads every card, as when the community is simulated."""
        self.client = client
        self.ringo = ringo
        self.operators = operators
        self.held = Held()
        self._label = label

    async def serve(
        self,
        interaction: discord.Interaction,
        screen: Screen,
        domain: str = "",
        *,
        in_place: bool = False,
        public: bool = False,
    ) -> None:
        """Answer an interaction with the card that `screen` builds."""
        reply = Reply(interaction, in_place=in_place, public=public)
        try:
            visit = await self._receive(interaction, reply, domain)
            card = await screen(visit)
            if card.form and not reply.can_show_form:
                opener = main_button("Open the form", visit.later(showing(card), in_place=False))
                card = Card(plain(card.title), rows=[[opener]], apart=True)
        except Exception as error:
            card = explain(error)
        notice = "" if card.form else await self.notice_for(self.viewer(interaction))
        card = self.finish(card, "" if card.public else notice, shareable=not reply.in_dm)
        try:
            sent = await reply.send(card)
            if sent and card.when_sent:
                await card.when_sent(self.channel(interaction.channel_id).get_partial_message(sent))
            for extra in card.more:
                await reply.follow_up(self.finish(extra))
            if notice and card.public:
                await reply.follow_up(Card(lead=notice))
        except (discord.HTTPException, RingoError) as error:
            if not (isinstance(error, discord.HTTPException) and error.code == _MALFORMED):
                # What was asked for has been done; only the word of it is lost.
                log.warning("A reply could not be delivered: %s", error)
                return
            with suppress(discord.HTTPException):
                await reply.send(explain(error))

    def viewer(self, interaction: discord.Interaction) -> Viewer:
        """Who is asking, from what is already known. Permissions are this interaction's own."""
        member = self.ringo.members.known(interaction.user.id)
        return Viewer(
            member.id if member else 0,
            interaction.guild_id if _resident(interaction) else None,
            self.roll_call,
            moderator=interaction.permissions.manage_guild or interaction.permissions.administrator,
            operator=interaction.user.id in self.operators,
        )

    async def roll_call(self, server: int, account: int) -> str | None:
        try:
            if guild := self.client.get_guild(server):
                return (await guild.fetch_member(account)).display_name
        except discord.NotFound:
            return None
        except (discord.HTTPException, OSError) as error:
            log.warning("Could not confirm a membership: %s", error)
        raise RingoError("Discord did not say who is in that server.")

    async def notice_for(self, viewer: Viewer) -> str:
        """What the member has yet to be told; it counts as told from now."""
        greeting, paused = await self.ringo.members.catch_up(viewer)
        reported = self.ringo.reports.announce(viewer)
        return lines(DIGEST_PAUSED * paused, NEW_REPORTS * reported, WHAT_IS_STORED * greeting)

    def finish(self, card: Card, notice: str = "", *, shareable: bool = False) -> Card:
        if card.share and shareable and not card.public:
            card = with_button(card, Button("Share here", route("share", card.share)))
        return replace(
            card,
            label=" · ".join(filter(None, (card.label, self._label))),
            lead=lines(card.lead, notice),
        )

    def channel(self, channel: int | None) -> discord.PartialMessageable:
        return self.client.get_partial_messageable(channel or 0)

    async def post(self, channel: int, card: Card, **options: Any) -> None:
        """Send a card to a channel, outside any interaction."""
        sent = await self.channel(channel).send(**render.message(self.finish(card)), **options)
        if card.when_sent:
            await card.when_sent(sent)

    async def dm(self, member: int, account: int, card: Card, **options: Any) -> None:
        """DM a member who asked for it. Their channel is stored, as opening many is limited."""
        try:
            channel = await self.ringo.members.dm_channel(member)
            if channel is None:
                channel = (await self.client.create_dm(discord.Object(account))).id
                await self.ringo.members.keep_dm_channel(member, channel)
            await self.post(channel, card, **options)
        except discord.HTTPException as error:
            if error.code == _UNKNOWN_CHANNEL:
                await self.ringo.members.keep_dm_channel(member, None)
            if error.code in _CLOSED_DM:
                raise ClosedDM from error
            raise

    async def _receive(self, interaction: discord.Interaction, reply: Reply, domain: str) -> Visit:
        async def roll_call(server: int, account: int) -> str | None:
            if (server, account) == (interaction.guild_id, interaction.user.id):
                return interaction.user.display_name
            await reply.defer()
            return await self.roll_call(server, account)

        viewer = self.viewer(interaction)
        member = await self.ringo.members.arrive(interaction.user.id, viewer.server)
        data: Any = interaction.data or {}
        filled = [part["component"] for part in data.get("components", ()) if "component" in part]
        return Visit(
            self,
            replace(viewer, member=member.id, roll_call=roll_call),
            interaction.user.id,
            interaction.user.display_name,
            interaction.channel_id or 0,
            self.domain(interaction.channel, domain),
            resident=_resident(interaction) or reply.in_dm,
            chosen=data.get("values", ()),
            answers={field["custom_id"]: field.get("value") for field in filled},
            defer=reply.defer,
            progress=reply.progress,
        )

    def domain(self, channel: Any, named: str = "") -> Domain:
        """The domain that was named, or else the channel's; a thread has its parent's."""
        if named:
            return self.ringo.domains[named]
        places = (getattr(channel, "id", None), getattr(channel, "parent_id", None))
        return self.ringo.members.domain_in(*places)


def _resident(interaction: discord.Interaction) -> bool:
    return interaction.is_guild_integration() or not interaction.is_user_integration()
