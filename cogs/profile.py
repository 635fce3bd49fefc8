"""/profile: your ratings and reviews, and what they say about you."""

import discord

from cogs.compare import member_card
from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request
from cogs.ui import pictures, pieces
from cogs.ui.card import Button, Card
from cogs.ui.routes import in_place, route
from cogs.ui.text import counted, excerpt, title
from engine.domains import Domain

# Each wording holds from that correlation upward.
PREDICTABLE = (
    (0.75, "Very well"),
    (0.55, "Well"),
    (0.35, "Fairly well"),
    (0.15, "Only a little so far"),
    (-1.0, "Hardly at all so far"),
)
MAINSTREAM = (
    (0.6, "Very: the crowd's favourites are yours too"),
    (0.3, "Fairly: you often side with the crowd"),
    (-0.3, "Not very: you go your own way"),
    (-1.0, "Not at all: you tend to like what others do not"),
)


class Profiles(RingoCog):
    @command(
        "Your taste and how well Ringo knows you, or an open member's taste",
        member="An open member; yourself by default",
    )
    async def profile(
        self, interaction: discord.Interaction, member: discord.User | None = None, domain: str = ""
    ) -> None:
        async def screen(request: Request) -> Card:
            if not member or member.id == request.account:
                return await profile_card(request, request.domain)
            other = self.ringo.comparisons.member_of(member.id)
            return await member_card(request, request.domain, other)

        await self.dispatcher.serve(interaction, screen, domain)


@action("profile")
async def profile_card(request: Request, domain: Domain) -> Card:
    profile = await request.ringo.profiles.profile(request.viewer, domain)
    buttons = [pieces.rate_more(domain)]
    if profile.reviewed:
        buttons.append(Button("My reviews", route("my reviews", domain)))
    buttons.append(Button("Recent changes", route("changes", domain)))
    totals = f"{counted(profile.rated, 'rating')} and {counted(profile.reviewed, 'review')}."
    card = Card(f"{request.whose} taste in {domain.name}", totals, rows=[buttons])
    more = [] if domain.addresses else [Button("My favourites", route("favourites", domain))]
    card.rows.append(more)
    if not profile.rated:
        card.body += " Rate a few things, or `/import` them from another site."
        return card
    buttons.insert(1, Button("My ratings", route("my ratings", domain)))
    more.append(Button("Neighbours", route("neighbors", domain)))
    held_out = "between the scores given and Ringo's guesses at them"
    card.fields = [
        ("Highest scores", pieces.score_list(profile.highest)),
        (
            "How mainstream?",
            _in_words(profile.mainstream, MAINSTREAM, "with everyone else's averages"),
        ),
        ("How well does Ringo predict?", _in_words(profile.predictable, PREDICTABLE, held_out)),
    ]
    if profile.genres:
        card.attachments = [await pictures.genre_averages(profile.genres, domain.scale)]
    card.thumbnail = pieces.first_cover(item for item, _ in profile.highest)
    card.share = route("profile", domain)
    return card


@action("my reviews")
async def reviews_card(request: Request, domain: Domain, page: int = 0) -> Card:
    reviews = [
        r for r in await request.ringo.reviews.own(request.viewer) if r.item.domain == domain.name
    ]
    shown = pieces.paged(reviews, page, 8, lambda p: in_place("my reviews", domain, p))
    fields = [
        (
            f"{title(own.item)} · "
            + ("private" if not own.shared else "signed" if own.signed else "unsigned"),
            f"> {excerpt(own.text, 400)}",
        )
        for own in shown.entries
    ]
    return Card(
        "Your reviews",
        "" if reviews else "None yet. Any card has a button for writing one.",
        fields=fields,
        rows=[
            pieces.opener((own.item for own in shown.entries), "Open one to edit it"),
            [*shown.buttons, pieces.rate_more(domain)],
        ],
        footer=shown.footer,
    )


def _in_words(correlation: float | None, wordings: tuple[tuple[float, str], ...], of: str) -> str:
    if correlation is None:
        return "Too early to say. Rate more, including some that you dislike."
    words = next((words for floor, words in wordings if correlation >= floor), wordings[-1][1])
    return f"{words}. The correlation {of} is {correlation:.2f}."
