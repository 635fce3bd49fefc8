"""Where every request is received: who is asking, what went wrong, and how the answer leaves."""

import logging
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

import discord

from cogs.framework.outbox import Outbox
from cogs.framework.pending import Pending
from cogs.framework.permissions import invite_link, lacking
from cogs.framework.reply import Reply
from cogs.framework.request import Request, Screen, showing
from cogs.framework.roll_calls import RollCalls
from cogs.ui.card import RED, Card, main_button
from cogs.ui.openness import openness_question
from cogs.ui.text import clip, lines, plain
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.access.viewer import Viewer
from engine.service.members import Member
from engine.service.ringo import Ringo

log = logging.getLogger(__name__)

WHAT_IS_STORED = (
    "-# Ringo stores your Discord id, the servers you use it in, and what you rate or write.\n"
    "-# `/privacy` says who sees what, and `/forget` erases all of it."
)
DIGEST_PAUSED = (
    "Your digest is paused because Ringo could not DM you. "
    "Allow DMs from a server that you share with it, then `/subscribe` again."
)
RECOMMENDED = "Someone has recommended something to you. It is in your `/queue`."
NEW_REPORTS = "Something new is waiting in `/mod queue`."
COMMANDS_ONLY = (
    "-# This server has Ringo's commands but not its bot, so `/mod`, reactions and the server's "
    "own figures are off. Someone with Manage Server can [add the bot](<{}>)."
)
_MALFORMED = 50035


def explain(error: BaseException) -> Card:
    """The one error policy: a member's mistake is a sentence; a bug is logged and owned up to."""
    if isinstance(error, RingoError):
        return Card(body=plain(str(error), 1500), colour=RED, apart=True)
    log.error("A request failed", exc_info=error)
    sorry = "Sorry, that went wrong on Ringo's side. The fault has been logged."
    return Card(body=sorry, colour=RED, apart=True)


def _answer(interaction: discord.Interaction, field: Any) -> Any:
    """What a form's box holds. discord.py makes attachments only for forms that it remembers."""
    if field["type"] != discord.ComponentType.file_upload.value or not field.get("values"):
        return field.get("value")
    data: Any = interaction.data
    file = data["resolved"]["attachments"][field["values"][0]]
    return discord.Attachment(data=file, state=interaction._state)


class Dispatcher:
    def __init__(
        self, client: discord.Client, ringo: Ringo, operators: Collection[int], label: str = ""
    ) -> None:
        self.client = client
        self.ringo = ringo
        self.operators = operators
        self.outbox = Outbox(client, ringo, label)
        self.pending: Pending[Screen] = Pending(ringo.state.now)
        self.roll_calls = RollCalls(client)
        # By server and subject: what the next moderator to use Ringo there is asked to mend.
        self.to_mend: dict[int, dict[str, str]] = {}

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
            request = await self._receive(interaction, reply, domain)
            card = await screen(request)
            if card.form and not reply.can_show_form:
                opener = main_button("Open the form", request.later(showing(card), in_place=False))
                card = Card(plain(card.title), rows=[[opener]], apart=True)
        except Exception as error:
            card = explain(error)
        notice, viewer = "", self.viewer(interaction)
        if not card.form:
            notice = await self.notice_for(viewer)
            if interaction.is_guild_integration() and not viewer.server:
                link = invite_link(interaction.application_id)
                notice = lines(notice, COMMANDS_ONLY.format(link))
            if await self.ringo.members.take_question(viewer, joining=False):
                card = replace(card, more=[*card.more, openness_question(was_visible=True)])
        card = self.outbox.finish(card, "" if card.public else notice, shareable=not reply.in_dm)
        try:
            sent = await reply.send(card)
            if sent and card.when_sent:
                await card.when_sent(
                    self.outbox.channel(interaction.channel_id).get_partial_message(sent)
                )
            for extra in card.more:
                await reply.follow_up(self.outbox.finish(extra))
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
        # Commands also come from servers that the bot is not in; only this list tells them apart.
        guild = self.client.get_guild(interaction.guild_id or 0)
        return Viewer(
            member.id if member else 0,
            guild.id if guild else None,
            self.roll_calls.start(),
            moderator=interaction.permissions.manage_guild or interaction.permissions.administrator,
            operator=interaction.user.id in self.operators,
        )

    async def arrive(self, account: int, server: int | None) -> Member:
        if server:
            self.roll_calls.note_present(server, account)
        return await self.ringo.members.arrive(account, server)

    async def notice_for(self, viewer: Viewer) -> str:
        """What the member has yet to be told; it counts as told from now."""
        greeting, paused, recommended = await self.ringo.members.catch_up(viewer)
        # It may have been taken back, or its sender blocked.
        recommended = recommended and bool(await self.ringo.recommendations.waiting(viewer, 1))
        reported = self.ringo.reports.announce(viewer)
        faults = self.to_mend.pop(viewer.server or 0, {}) if viewer.moderator else {}
        return lines(
            DIGEST_PAUSED * paused,
            RECOMMENDED * recommended,
            NEW_REPORTS * reported,
            clip(lines(*faults.values()), 1000),
            WHAT_IS_STORED * greeting,
        )

    async def _receive(
        self, interaction: discord.Interaction, reply: Reply, domain: str
    ) -> Request:
        ask = self.roll_calls.start(before=reply.defer)

        async def roll_call(server: int, account: int) -> str | None:
            if (server, account) == (interaction.guild_id, interaction.user.id):
                return interaction.user.display_name
            return await ask(server, account)

        viewer = self.viewer(interaction)
        member = await self.arrive(interaction.user.id, viewer.server)
        data: Any = interaction.data or {}
        filled = [part["component"] for part in data.get("components", ()) if "component" in part]
        return Request(
            self.outbox,
            self.pending,
            replace(viewer, member=member.id, roll_call=roll_call),
            interaction.user.id,
            interaction.user.display_name,
            interaction.channel_id or 0,
            self.domain(interaction.channel, domain),
            resident=bool(viewer.server) or reply.in_dm,
            lacks=lacking(interaction.app_permissions, interaction.channel)
            if viewer.server
            else frozenset(),
            message=interaction.message.id if interaction.message else 0,
            chosen=data.get("values", ()),
            answers={field["custom_id"]: _answer(interaction, field) for field in filled},
            defer=reply.defer,
            progress=reply.progress,
        )

    def domain(self, channel: Any, named: str = "") -> Domain:
        """The domain that was named, or else the channel's; a thread has its parent's."""
        if named:
            return self.ringo.domains[named]
        places = (getattr(channel, "id", None), getattr(channel, "parent_id", None))
        return self.ringo.servers.domain_in(*places)
