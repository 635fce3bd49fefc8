"""/help: the five things that most people do, and then every other command."""

import discord

from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request
from cogs.ui import pieces
from cogs.ui.card import Button, Card
from cogs.ui.routes import in_place, route
from cogs.ui.text import lines, listed
from engine.domains import Domain
from engine.service.recommend.advice import Wish

FIRST_FIVE = (
    "**Start** with `/join`: name a few favourites, and get picks at once.",
    "**Rate** with `/rate`, or right-click a music link: *Apps*, then *Rate this*.",
    "**Find something new** with `/suggest`, in plain words if you like.",
    "**See what friends think** with `/who` and `/compare`.",
    "**Pass it on** with `/recommend` for one friend, or `/post` for the channel.",
)

TOPICS = {
    "Your ratings": (
        "`/ratings` searches them, and `/profile` sums them up",
        "`/review` says why, and `/albums` lists an artist's albums to rate",
        "`/import` brings them from other sites, and `/full` is a sheet to fill in",
        "`/link` and `/unlink` connect your listening, and `/np` rates what is playing",
        "`/add` adds what is missing, and `/tag` gives it styles",
    ),
    "Discover": (
        "`/predict` says how you would score one thing, and `/avoid` what to skip",
        "`/charts` and `/dossier` show what everyone thinks",
        "`/queue` keeps what you saved and what friends sent",
        "`/subscribe` and `/unsubscribe` control picks by DM",
    ),
    "With others": (
        "`/club` has the pick of the week, and `/together` picks for a group",
        "`/neighbors` shows whose taste is like yours",
        "Right-click a member for *Compare taste*, or a message for *Predict links*",
    ),
    "Your data": (
        "`/privacy` says who sees what, `/export` takes it all out, and `/forget` erases it",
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


class Help(RingoCog):
    @command("How Ringo works, and all its commands")
    async def help(self, interaction: discord.Interaction) -> None:
        await self.dispatcher.serve(interaction, lambda request: manual(request, request.domain))


@action("help")
async def manual(request: Request, domain: Domain) -> Card:
    buttons = [
        pieces.rate_more(domain),
        Button("See my picks", route("picks", Wish(domain))),
        Button("Text commands", in_place("language", domain)),
    ]
    return Card(
        "How Ringo works",
        lines(
            f"You rate {domain.plural} from {domain.scale}, and Ringo learns whose taste is like "
            "yours. Its replies are for your eyes only, unless you share them.\n",
            *(f"{number}. {step}" for number, step in enumerate(FIRST_FIVE, 1)),
        ),
        fields=[(topic, lines(*(f"- {tip}" for tip in tips))) for topic, tips in TOPICS.items()],
        rows=[buttons],
        footer=f"Most commands have a domain option, for {listed(request.ringo.domains)}.",
        share=route("help", domain),
    )


@action("language")
async def language(request: Request, domain: Domain) -> Card:
    return Card("Text commands", TEXT_LANGUAGE, rows=[[Button("Back", in_place("help", domain))]])
