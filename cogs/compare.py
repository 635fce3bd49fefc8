"""/compare, "Compare taste", and another member's profile."""

from collections.abc import Sequence

import discord
from discord import app_commands

from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command, context_menu
from cogs.framework.request import Request, Screen
from cogs.ui import pictures, pieces
from cogs.ui.card import Button, Card, Menu, Option
from cogs.ui.raters import agreement
from cogs.ui.routes import route
from cogs.ui.text import counted, dotted, lines, plain, quoted, title
from engine.domains import Domain
from engine.service.people.comparisons import Both, Comparison
from engine.taste import CROWD, agreeing_gap


class Compare(RingoCog):
    @command("Where you and an open member agree, and where you clash", member="Who with")
    async def compare(
        self, interaction: discord.Interaction, member: discord.User, domain: str = ""
    ) -> None:
        await self.dispatcher.serve(interaction, self._with(member), domain)

    async def compare_taste(self, interaction: discord.Interaction, user: discord.User) -> None:
        await self.dispatcher.serve(interaction, self._with(user))

    def menus(self) -> list[app_commands.ContextMenu]:
        return [context_menu("Compare taste", self.compare_taste)]

    def _with(self, user: discord.User) -> Screen:
        member = self.ringo.comparisons.member_of(user.id)
        return lambda request: comparison_card(request, request.domain, member)


@action("compare")
async def comparison_card(request: Request, domain: Domain, member: int) -> Card:
    found = await request.ringo.comparisons.compare(request.viewer, domain, member)
    me, them, public = request.whom, plain(found.name, 40), request.viewer.public
    shown = [*found.to_try, *found.clashes, *found.loves, *found.dislikes]
    offers = [Option(one.item.title, route("offer", one.item, member)) for one in found.to_offer]
    buttons = [
        Button("Their profile", route("member", domain, member)),
        Button("Their ratings", route("their ratings", domain, member)),
    ]
    if found.accord.common < CROWD:
        buttons.insert(0, pieces.rate_more(domain))
    both, gap = "Both" if public else "You both", agreeing_gap(domain.scale)
    return Card(
        f"{me if public else 'You'} and {them}",
        _verdict(found, "They" if public else "You"),
        fields=[
            (f"{both} love", _listed(found.loves)),
            (f"{both} dislike", _listed(found.dislikes)),
            ("The biggest clashes", _listed(found.clashes)),
            (f"Loved by {them}, not rated by {me}", _listed(found.to_try)),
            (f"Loved by {me}, not rated by {them}", _listed(found.to_offer)),
        ],
        rows=[
            pieces.opener(one.item for one in shown),
            Menu(f"Recommend one to {found.name}", [] if public else offers),
            buttons,
        ],
        footer=f"Where there are two scores, {found.name}'s is the second. "
        f"Scores within {gap:g} of each other agree.",
        thumbnail=pieces.first_cover(one.item for one in (*found.loves, *shown)),
        share=route("compare", domain, member) if request.open_here else "",
    )


@action("member")
async def member_card(request: Request, domain: Domain, member: int) -> Card:
    taste = await request.ringo.comparisons.taste(request.viewer, domain, member)
    heading = f"{plain(taste.name, 60)}'s taste in {domain.name}"
    if not taste.rated:
        return Card(
            heading,
            f"No {domain.plural} rated yet. `/recommend` sends them one to start with.",
            rows=[[Button("My own profile", route("profile", domain))]],
        )
    items = [item for item, _ in (*taste.highest, *taste.lowest, *taste.reviews)]
    buttons = [Button("Their ratings", route("their ratings", domain, member))]
    if member != request.viewer.member:
        buttons.insert(0, Button("Compare", route("compare", domain, member)))
    totals = f"{counted(taste.rated, 'rating')}, averaging **{taste.mean:.1f}**"
    return Card(
        heading,
        dotted(totals, agreement(taste.accord) if member != request.viewer.member else ""),
        fields=[
            ("Highest scores", pieces.score_list(taste.highest)),
            ("Lowest scores", pieces.score_list(taste.lowest)),
            *((f"On {title(item)}", quoted(text, 400)) for item, text in taste.reviews),
        ],
        rows=[pieces.opener(items), buttons],
        attachments=[await pictures.genre_averages(taste.genres, domain.scale)]
        if taste.genres
        else [],
        thumbnail=pieces.first_cover(items),
        share=route("member", domain, member),
    )


def _verdict(found: Comparison, who: str) -> str:
    agreed, common = found.accord.agreed, found.accord.common
    said = []
    if common >= CROWD:
        said.append(f"{who} agree on **{agreed:,}** of the {common:,} that both have rated.")
    if found.similarity is not None:
        said.append(
            f"Correlation **{found.similarity:.2f}**, where -1 is opposites and 1 the same taste."
        )
        if found.compared != common:
            said.append(
                f"It compares {counted(found.compared, 'pair')} of scores, "
                "with scores for albums standing in for their artist."
            )
    early = f"With {counted(common, 'rating')} in common, it is too early to compare tastes."
    return lines(*said) or early


def _listed(entries: Sequence[Both]) -> str:
    return lines(
        *(
            f"**{' · '.join(f'{score:g}' for score in scores if score)}** {title(item)}"
            for item, *scores in entries
        )
    )
