"""/who: what the open members gave an entry, and what they wrote under their names."""

import discord

from cogs.choose import about
from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request
from cogs.ui import pieces
from cogs.ui.card import Button, Card, Menu, Option, main_button
from cogs.ui.raters import rater_line
from cogs.ui.routes import in_place, route
from cogs.ui.text import excerpt, lines, title
from engine.catalogue.item import Item


class WhoRated(RingoCog):
    @command("What the open members here gave it, and wrote")
    async def who(
        self, interaction: discord.Interaction, name: str, album: str = "", domain: str = ""
    ) -> None:
        await self.dispatcher.serve(interaction, about(name, album, who_card), domain)


@action("who")
async def who_card(request: Request, item: Item, page: int = 0) -> Card:
    ringo, viewer, domain = request.ringo, request.viewer, request.domain_of(item)
    who = await ringo.raters.who(viewer, item, page)
    mine = None if viewer.public else (await ringo.ratings.opinion(viewer, item)).score
    listing = lines(
        *(
            lines(rater_line(rater), words and f"> {excerpt(words, 220)}")
            for rater, words in who.raters
        )
    )
    nobody = "Those on this page are no longer here." if page or who.more else _NOBODY
    buttons = pieces.turners(page, who.more, lambda p: in_place("who", item, p))
    if mine is None:
        buttons.append(main_button("Rate it", route("item", item)))
    buttons.append(Button("Dossier", route("dossier", item)))
    if not who.raters and not request.open_here:
        buttons.append(Button("My privacy", route("privacy")))
    people = [Option(r.name, route("member", domain, r.member)) for r, _ in who.raters]
    return Card(
        f"Who rated {title(item, 200)}",
        lines(f"You gave it **{mine:g}**.\n" if mine else "", listing or nobody),
        rows=[Menu("See someone's taste", people), buttons],
        footer="Private members and unsigned reviews are never listed here.",
        thumbnail=pieces.cover(item),
        share=route("who", item, page) if who.raters else "",
    )


_NOBODY = "No other open member has rated it. `/post` puts it in front of the channel."
