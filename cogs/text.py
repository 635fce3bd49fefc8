"""Ringo's text language, in DMs and after a mention. Each line runs a slash command's screen."""

import logging
import re
from contextlib import suppress
from dataclasses import replace

import discord
from discord.ext import commands

from cogs.add import addition_in_chat
from cogs.choose import about
from cogs.digest import unsubscribe
from cogs.dossier import albums_card, dossier_card
from cogs.framework.actions import screen_at
from cogs.framework.buttons import for_everyone
from cogs.framework.cog import RingoCog
from cogs.framework.dispatcher import explain
from cogs.framework.outbox import NoDM
from cogs.framework.request import Request, Screen, showing
from cogs.predict import prediction_card
from cogs.rate import rating
from cogs.ui.card import RED, Button, Card, main_button
from cogs.ui.routes import route
from cogs.ui.text import clip, counted, lines, paragraphs
from engine.errors import RingoError
from engine.language import Line, Verb, parse
from engine.service.access.viewer import Viewer
from engine.service.recommend.advice import Wish

log = logging.getLogger(__name__)

# Ratings are not limited; these are the cards that one message may call up.
MOST_CARDS = 10
_IMPERSONAL = {Verb.HELP, Verb.CHARTS, Verb.DOSSIER, Verb.DOMAIN}
_ABOUT_AN_ITEM = {
    Verb.PREDICT: prediction_card,
    Verb.ALBUMS: albums_card,
    Verb.DOSSIER: dossier_card,
}


class Text(RingoCog):
    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        me = self.dispatcher.client.user
        if message.author.bot or message.is_system() or me is None:
            return
        mention = re.match(rf"\s*<@!?{me.id}>[,:]?", message.content)
        if message.guild and not mention:
            return
        text = message.content[mention.end() :] if mention else message.content
        try:
            await self._answer(message, parse(text if text.strip() else "help"))
        except (discord.HTTPException, RingoError) as error:
            log.warning("A text command went unanswered: %s", error)

    async def _answer(self, message: discord.Message, script: list[Line]) -> None:
        dispatcher, author = self.dispatcher, message.author
        server = message.guild.id if message.guild else None
        try:
            member = await dispatcher.arrive(author.id, server)
        except RingoError as error:
            await self.outbox.post(message.channel.id, explain(error))
            return
        personal = member.missed_digest or any(line.verb not in _IMPERSONAL for line in script)
        public = bool(server) and not personal
        viewer = Viewer(member.id, server, dispatcher.roll_calls.start(), public)
        domain = dispatcher.domain(message.channel)
        request = Request(
            self.outbox,
            dispatcher.pending,
            viewer,
            author.id,
            author.display_name,
            message.channel.id,
            domain,
        )
        cards = await _Batch(request, script).run()
        cards[0].lead = lines(cards[0].lead, await dispatcher.notice_for(viewer))
        if not server:
            for card in cards:
                await self.outbox.post(request.channel, card)
        elif public and all(card.share for card in cards):
            for card in cards:
                self.ringo.posts.allow(viewer)
                await self.outbox.post(request.channel, for_everyone(card))
        else:
            # Refusals and pickers repeat what was typed, so they too stay out of the channel.
            await self._answer_privately(message, request, cards)

    async def _answer_privately(
        self, message: discord.Message, request: Request, cards: list[Card]
    ) -> None:
        try:
            for card in cards:
                await self.outbox.dm(request.viewer.member, request.account, card)
        except NoDM:
            self.ringo.posts.allow(request.viewer)
            answer = showing(replace(cards[0], more=cards[1:]))
            button = main_button("Show me", request.later(answer, in_place=False, quoting=True))
            reference = message.to_reference(fail_if_not_exists=False)
            await self.outbox.post(request.channel, Card(rows=[[button]]), reference=reference)
        else:
            with suppress(discord.HTTPException):
                await message.add_reaction("📬")


class _Batch:
    """Runs a message's lines. What was saved or refused is summed up on one card."""

    def __init__(self, request: Request, script: list[Line]) -> None:
        self._request = request
        self._lines = script
        self._cards: list[Card] = []
        self._saved: list[Card] = []
        self._problems: list[str] = []

    async def run(self) -> list[Card]:
        for line in self._lines:
            try:
                await self._run(line)
            except Exception as error:
                self._problems.append(f"Line {line.number}: {explain(error).body}")
        if len(self._saved) == 1 and not self._problems:
            return [*self._saved, *self._cards]
        summed_up = self._saved or self._problems or not self._cards
        return [self._summary(), *self._cards] if summed_up else self._cards

    async def _run(self, line: Line) -> None:
        if line.verb is Verb.BAD:
            raise RingoError(line.problem)
        if line.verb is Verb.DOMAIN:
            self._request = replace(self._request, domain=self._request.ringo.domains[line.name])
            return
        card = await self._screen(line)(self._request)
        if card.receipt:
            self._saved.append(card)
        elif len(self._cards) < MOST_CARDS:
            self._cards.append(card)
        else:
            raise RingoError(f"This needs a card, and a message gets {MOST_CARDS}; send it again.")

    def _screen(self, line: Line) -> Screen:
        domain = self._request.domain
        match line.verb:
            case Verb.RATE | Verb.REVIEW:
                return rating(line.name, line.album, line.score, line.review, len(self._lines) > 1)
            case Verb.ADD:
                return addition_in_chat(line.name, line.album)
            case Verb.PREDICT | Verb.ALBUMS | Verb.DOSSIER:
                return about(line.name, line.album, _ABOUT_AN_ITEM[line.verb])
            case Verb.SUGGEST | Verb.AVOID:
                return screen_at(route("picks", Wish(domain, avoid=line.verb is Verb.AVOID)))
            case Verb.JOIN:
                return screen_at(route("welcome", domain))
            case Verb.CHARTS:
                return screen_at(route("charts", Wish(domain)))
            case Verb.SUBSCRIBE:
                return screen_at(route("subscribe", domain, line.name or "weekly"))
            case Verb.UNSUBSCRIBE:
                return unsubscribe
            case _:
                return screen_at(route(line.verb, domain))

    def _summary(self) -> Card:
        if not (self._saved or self._problems):
            return Card(body="No line had a score on it, so nothing has changed.")
        problems = clip(lines(*self._problems), 2500)
        if not self._saved:
            helps = Button("Text commands", route("language", self._request.domain))
            return Card(body=problems, rows=[[helps]], colour=RED)
        skipped = f", and skipped {len(self._problems):,}" if self._problems else ""
        return Card(
            f"Saved {counted(len(self._saved), 'line')}{skipped}",
            paragraphs(problems, lines(*(card.receipt for card in self._saved))),
            rows=[
                [
                    main_button("See my picks", route("picks", Wish(self._request.domain))),
                    Button("Recent changes", route("changes", self._request.domain)),
                ]
            ],
            footer="Feel strongly about one? Put [a few words] after its name to review it.",
        )
