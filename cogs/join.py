"""/join and /help: what Ringo is and how to use it."""

from dataclasses import replace

import discord

from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request
from cogs.interview import next_question
from cogs.ui import pieces
from cogs.ui.card import Button, Card
from cogs.ui.openness import openness_question
from cogs.ui.routes import in_place, route
from cogs.ui.text import counted, lines, plain
from engine.domains import Domain
from engine.errors import RingoError

WELCOME = (
    "**Welcome to Ringo.** Rate what you know, and Ringo finds the people whose taste is like "
    "yours, then tells you what they love that you have missed. Ten ratings get you started."
)

TOPICS = {
    "Rate": (
        "`/rate` asks you about things, or takes a name and a score",
        "`/albums` lists an artist's albums to rate",
        "`/review` says why, and `/add` adds what is missing",
        "`/import` brings your ratings from other sites",
        "`/full` gives you a sheet to fill in",
    ),
    "Discover": (
        "`/suggest` and `/avoid` give eight picks",
        "`/predict` says how you would score one thing",
        "`/charts` and `/dossier` show what everyone thinks",
        "`/queue` keeps what you saved for later",
        "`/subscribe` and `/unsubscribe` control picks by DM",
    ),
    "With others": (
        "`/post` puts up a card for the channel to rate",
        "`/together` picks for a group",
        "`/profile` and `/neighbors` show your taste, and who shares it",
        "Right-click a member to compare, or a message for its links",
    ),
    "Your data": (
        "`/privacy` says who sees what",
        "`/export` takes it all out, and `/forget` erases it",
        "`/feedback` reaches the moderators, who have `/mod`",
    ),
}

TEXT_LANGUAGE = """Send these in a DM, or after mentioning Ringo, as many to a message as you like.
```
? "Depeche Mode"
7 "Beatles, The" "Help!" [A review.]
5.5 "Björk"
"Tritt, Travis" [A review without a score.]
* "U2"
dossier "Prince"
add
"Gabriel, Peter" "So"
end
```
`?` predicts and `*` lists albums. `domain films` switches the lines after it to films.
These stand alone: `join`, `help`, `rate` (a survey to fill in), `suggest`, `avoid`, `charts`, \
`profile`, `full`, `subscribe` and `unsubscribe`."""


class Join(RingoCog):
    @command(
        "Start here: what Ringo is, and your first ratings",
        listenbrainz="Your ListenBrainz username, to be asked first about what you play most",
    )
    async def join(
        self, interaction: discord.Interaction, listenbrainz: str = "", domain: str = ""
    ) -> None:
        async def screen(request: Request) -> Card:
            seeded = await _seed(request, listenbrainz) if listenbrainz else ""
            return replace(await welcome(request, request.domain), lead=lines(WELCOME, seeded))

        await self.dispatcher.serve(interaction, screen, domain)

    @command("How Ringo works, and all its commands")
    async def help(self, interaction: discord.Interaction) -> None:
        await self.dispatcher.serve(interaction, lambda request: manual(request, request.domain))


@action("join")
async def welcome(request: Request, domain: Domain) -> Card:
    offers = (
        pieces.digest_offer(domain),
        Button("How it works", route("help", domain)),
    )
    card = replace(await next_question(request, domain, buttons=offers), lead=WELCOME)
    if await request.ringo.members.take_question(request.viewer, joining=True):
        card.more = [openness_question()]
    return card


async def _seed(request: Request, username: str) -> str:
    """The interview goes ahead whatever ListenBrainz says."""
    await request.defer()
    try:
        count = await request.ringo.lookups.seed(request.viewer, username)
    except RingoError as error:
        return f"{plain(str(error), 400)} Ringo will ask about well-known artists instead."
    return f"Ringo will start with your {counted(count, 'most played artist')}."


@action("help")
async def manual(request: Request, domain: Domain) -> Card:
    return Card(
        "How Ringo works",
        f"You rate {domain.plural} from {domain.scale}. Ringo compares your scores with everyone "
        "else's, predicts how you would score the rest, says how sure it is, and shows what people "
        "with taste like yours wrote. Its replies are for your eyes only, unless you share them.",
        fields=[(topic, lines(*commands)) for topic, commands in TOPICS.items()],
        rows=[[pieces.rate_more(domain), Button("Text commands", in_place("language", domain))]],
        footer=f"Most commands take a domain: {', '.join(request.ringo.domains)}.",
        share=route("help", domain),
    )


@action("language")
async def language(request: Request, domain: Domain) -> Card:
    return Card("Text commands", TEXT_LANGUAGE, rows=[[Button("Back", in_place("help", domain))]])
