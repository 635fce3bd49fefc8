"""One member in one place, who tries each kind of button, menu and form that they are shown."""

import re
from itertools import islice

from cogs.ui.render import GO
from tests.bot.loopback.interactions import Answer
from tests.bot.loopback.limits.components import BUTTON, TEXT_BOX, TICK
from tests.bot.process.crawl.samples import FILES, TYPED, awkward

# A list's route, within that of a button that returns to it.
_WAY_BACK = re.compile(r"(?<=\d)\|lib\|.*")
_STYLE = re.compile(r"(?<=,)[^,|]*[a-z][^,|]*(?=\||$)")
# Not the three flags of a wish, which follow its domain.
_NUMBER = re.compile(r"(?<!\d)(?<![a-z],)\d+")


class Crawler:
    def __init__(self, world, coverage, account, server):
        self.world, self.discord, self.coverage = world, world.discord, coverage
        self.account, self.server = account, server
        self.requests = 0
        # Routes that are left for the test to follow when it chooses.
        self.spared = {"=erase"}
        self._tried, self._topic = set(), ""

    async def explore(self, request, topic=""):
        """Make the request, and go on depth first, while each card is still fresh.

        A step that is kept in memory does something else under another `topic`.
        """
        self._topic = topic or self._topic
        for card in await self.cards_from(request):
            if "custom_id" in card.shown:
                await self._fill_in(card)
                continue
            for row in card.shown["components"]:
                for control in row["components"]:
                    await self._use(card, control)

    async def cards_from(self, request):
        """All that the member can see of the reply, and of what is posted meanwhile."""
        posted = self.discord.channels.messages
        latest = int(next(reversed(posted), 0))
        answer = await request
        await self.world.settle()
        self.requests += 1
        if answer and "custom_id" in answer.shown:
            return [answer]
        recent = islice(reversed(posted.values()), 50)
        shown = {one["id"]: one for one in recent if int(one["id"]) > latest}
        cards = []
        for message in (shown | (answer.messages if answer else {})).values():
            channel = int(message["channel_id"])
            if channel == self.account:
                cards.append(Answer(message, False, None))
            elif channel not in self.discord.channels.dms:
                cards.append(Answer(message, False, channel - 1))
        return cards

    async def _use(self, card, control):
        discord, account, route = self.discord, self.account, control.get("custom_id")
        if control["type"] == BUTTON:
            # Each score has a button of its own.
            score = control["label"] * control["label"].isdigit()
            if route and route not in self.spared and self._is_new(route, score):
                await self.explore(discord.follow(account, card, route))
            return
        values = [option["value"] for option in control["options"]]
        if route.startswith(f"{GO}|"):
            for value in values:
                if self._is_new(value, "chosen"):
                    await self.explore(discord.choose(account, card, route, [value]))
        elif self._is_new(route):
            for ticked in (values[:1], values, []):
                await self.explore(discord.choose(account, card, route, ticked))

    async def _fill_in(self, form):
        """Sensibly, with every box full, and with as little as it takes."""
        if not self._is_new(form.shown["custom_id"], "form"):
            return
        sensible, full, least = {}, {}, {}
        for label in form.shown["components"]:
            box, name = label["component"], label["component"]["custom_id"]
            if box["type"] == TEXT_BOX:
                sensible[name] = TYPED[name][0][: box["max_length"]]
                full[name] = awkward("Full", box["max_length"])
                least[name] = " " if box["required"] else ""
            elif box["type"] == TICK:
                sensible[name], full[name], least[name] = False, True, False
            else:
                full[name] = self.discord.attach("rym.csv", FILES["rym.csv"].encode())
        for values in (sensible, full, least):
            await self.explore(self.discord.submit(self.account, form, **values))

    def _is_new(self, route, how=""):
        """Routes are of one kind if they differ only in an ordinary entry, a page or a style."""
        if token := re.search(r"held\|(\w+)", route):
            kind = route[: token.start()], self.coverage.origins[token[1]], self._topic
        else:
            special = {"0", *(str(item.id) for item in self.world.awkward)}
            kind = _STYLE.sub("style", _WAY_BACK.sub("", route))
            kind = _NUMBER.sub(lambda number: number[0] if number[0] in special else "1", kind)
        new = (kind, how) not in self._tried
        self._tried.add((kind, how))
        return new
