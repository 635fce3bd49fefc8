"""/charts: the best, the worst, the most rated and the most argued over."""

from dataclasses import replace
from typing import Literal

import discord
from discord import ButtonStyle

from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request
from cogs.suggest import Kind, wish_of
from cogs.ui import pieces
from cogs.ui.card import Button, Card, Menu, Option
from cogs.ui.picks import subject
from cogs.ui.routes import in_place, route
from cogs.ui.text import counted, dotted, lines, title
from engine.service.recommend.advice import Wish
from engine.tallies import Chart, Standing

NAMES = {"top": "Top", "bottom": "Bottom", "most_rated": "Most rated", "divisive": "Most divisive"}
EMPTY = {
    "top": "Nothing is liked by enough people yet",
    "bottom": "Nothing is disliked by enough people yet",
    "divisive": "Nothing divides enough people yet",
}
PAGE = 15
# Four menus.
MOST_STYLES = 100


class Charts(RingoCog):
    @command(
        "The top and bottom 30, the most rated and the most divisive",
        chart="Which chart to start with",
        scope="Whose ratings count; everyone's by default",
    )
    async def charts(
        self,
        interaction: discord.Interaction,
        chart: Literal["top", "bottom", "most rated", "most divisive"] = "top",
        scope: Literal["everyone", "this server"] = "everyone",
        kind: Kind = "artists",
        genre: str = "",
        domain: str = "",
    ) -> None:
        which = next(key for key, name in NAMES.items() if name.lower() == chart)
        await self.dispatcher.serve(
            interaction,
            lambda request: chart_card(
                request, wish_of(request, kind, genre), which, scope != "everyone"
            ),
            domain,
        )


@action("charts")
async def chart_card(
    request: Request, wish: Wish, which: str = "top", here: bool = False, page: int = 0
) -> Card:
    chart = await request.ringo.dossiers.chart(request.viewer, wish, Chart(which), here=here)
    shown = pieces.paged(chart, page, PAGE, lambda p: in_place("charts", wish, which, here, p))
    tabs = [
        Button(
            name,
            in_place("charts", wish, key, here),
            ButtonStyle.primary if key == which else ButtonStyle.secondary,
        )
        for key, name in NAMES.items()
    ]
    tabs.append(Button("By style", in_place("chart styles", wish, which, here)))
    buttons = shown.buttons if chart else [pieces.rate_more(wish.domain)]
    if request.viewer.server:
        scope = "Everyone" if here else "This server"
        buttons.append(Button(scope, in_place("charts", wish, which, not here)))
    if wish.domain.albums:
        other = replace(wish, albums=not wish.albums)
        buttons.append(
            Button("Albums" if other.albums else "Artists", in_place("charts", other, which, here))
        )
    places = (
        f"`{place:>2}` {title(item)} · {_figures(standing, which)}"
        for place, (item, standing) in enumerate(shown.entries, start=shown.start + 1)
    )
    empty = (
        f"{EMPTY.get(which, 'Nothing has been rated by enough people yet')}. An entry needs scores "
        "from three other people, and private scores count only four at a time."
    )
    weighted = "The order also counts how many have rated each" * (which != "most_rated")
    return Card(
        f"{NAMES[which]} {subject(wish)}{' in this server' * here}",
        lines(*places) or empty,
        rows=[pieces.opener(item for item, _ in shown.entries), tabs, buttons],
        footer=dotted(weighted, shown.footer) if chart else "",
        share=route("charts", wish, which, here, page) if chart else "",
    )


@action("chart styles")
async def styles_card(request: Request, wish: Wish, which: str, here: bool) -> Card:
    """The styles one step down the tree, and the way back up it."""

    def chart_of(style: str) -> str:
        return in_place("charts", replace(wish, genre=style), which, here)

    styles = request.ringo.styles
    narrower = sorted(styles.below(wish.domain, wish.genre)[:MOST_STYLES])
    menus = [
        Menu(
            f"Styles from {some[0]} to {some[-1]}",
            [Option(style, chart_of(style)) for style in some],
        )
        for start in range(0, len(narrower), 25)
        if (some := narrower[start : start + 25])
    ]
    wider = styles.lineage(wish.domain, wish.genre)[:4] if wish.genre else []
    buttons = [Button(f"All {style}", chart_of(style)) for style in wider]
    return Card(
        f"Charts of {subject(wish)} by style",
        "Choose a style. Its chart includes the narrower styles within it."
        if narrower
        else "This style has no narrower ones.",
        rows=[*menus, [*buttons, Button("Every style", chart_of(""))]],
        footer="Styles come from Ringo's model-written atlas, and from /tag.",
    )


def _figures(standing: Standing, which: str) -> str:
    spread = f" ± {standing.spread:.1f}" if which == "divisive" else ""
    return f"**{standing.mean:.1f}**{spread} from {counted(standing.ratings, 'rating')}"
