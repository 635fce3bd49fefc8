"""/predict: how you would score one thing, and why Ringo thinks so."""

import discord

from cogs.choose import about
from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request
from cogs.ui import pieces
from cogs.ui.card import Button, Card
from cogs.ui.raters import raters_field
from cogs.ui.routes import route
from cogs.ui.text import counted, lines, title
from engine.catalogue.item import Item
from engine.domains import Domain
from engine.service.recommend.advice import Prediction
from engine.taste import Evidence


class Predict(RingoCog):
    @command("How would you score this? With how sure Ringo is, and why")
    async def predict(
        self, interaction: discord.Interaction, name: str, album: str = "", domain: str = ""
    ) -> None:
        await self.dispatcher.serve(interaction, about(name, album, prediction_card), domain)


@action("predict")
async def prediction_card(request: Request, item: Item) -> Card:
    domain = request.domain_of(item)
    prediction = await request.ringo.advice.predict(request.viewer, item)
    buttons = [Button("Rate it", route("item", item)), Button("Dossier", route("dossier", item))]
    if prediction.reviews:
        buttons.append(Button("All reviews", route("reviews", item)))
    if not prediction.forecast.personal:
        buttons.insert(0, pieces.rate_more(domain))
    return Card(
        title(item, 250),
        _headline(prediction, domain, request.whom),
        fields=[
            ("Neighbours", _neighbors(prediction.evidence)),
            raters_field(await request.ringo.raters.of(request.viewer, item)),
            ("Your ratings that weigh most", pieces.score_list(prediction.because)),
            *pieces.review_fields(
                prediction.reviews, item, 700, domain.scale.side(prediction.forecast.score)
            ),
        ],
        rows=[buttons],
        thumbnail=pieces.cover(item),
        # Once it is rated, a prediction would give the member's score away.
        share="" if prediction.own_score else route("predict", item),
    )


def _headline(prediction: Prediction, domain: Domain, whom: str) -> str:
    forecast, own = prediction.forecast, prediction.own_score
    yours = f"You gave it **{own:g}**." if own else ""
    if forecast.score is None:
        return lines("No prediction: nobody with taste like yours has rated this yet.", yours)
    if forecast.personal:
        basis = f"Based on {counted(prediction.rated, 'rating')}, {pieces.SOURCES}."
    elif prediction.rated < 5:
        basis = "This is not personal yet: Ringo needs a few more of your ratings."
    else:
        basis = "This is not personal yet: too few people here have rated the same things."
    return lines(
        f"Prediction for {whom}: {pieces.scored(domain, round(forecast.score, 1))}",
        f"Between {forecast.low:.1f} and {forecast.high:.1f}, four times in five"
        f" · **{forecast.confidence}** confidence",
        basis,
        yours,
    )


def _neighbors(evidence: Evidence) -> str:
    """Private neighbours are never counted: a count that moved would tell how one had scored."""
    if evidence.figure is None:
        return (
            "No figure yet: it needs scores from three neighbours. A neighbour is someone who "
            "agrees with you on at least three ratings."
        )
    if evidence.rounded:
        return f"Three or more of them rated it, and they give it about **{evidence.figure:.0f}**."
    return (
        f"{evidence.neighbors:,} of them rated it. Weighted by how closely each agrees with you, "
        f"they give it **{evidence.figure:.1f}**."
    )
