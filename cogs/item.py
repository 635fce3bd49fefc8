"""One item's own card, with its score buttons and marks."""

from cogs.framework.actions import action
from cogs.framework.request import Request
from cogs.ui import pieces
from cogs.ui.card import Button, Card, link_button, main_button
from cogs.ui.raters import rater_line
from cogs.ui.routes import in_place, route
from cogs.ui.text import lines, title
from engine.catalogue.item import Item
from engine.domains import Domain
from engine.service.ratings import Mark, Opinion

# Each name costs a request to Discord, and this many are asked for at once.
NAMED = 4


@action("item")
async def item_card(
    request: Request, item: Item, *, just_rated: bool = False, refusal: str = ""
) -> Card:
    """Reviews cost further requests to Discord, so a rating does not wait for them.

    `refusal` is a route for "Not interested", where that has more to do than set the mark.
    """
    ringo, viewer, domain = request.ringo, request.viewer, request.domain_of(item)
    mine = await ringo.ratings.opinion(viewer, item)
    reviews = [] if just_rated else await ringo.reviews.of(viewer, item, 3)

    def toggle(mark: Mark) -> str:
        if mark == mine.mark:
            return in_place("unmark", item)
        return refusal if refusal and mark is Mark.NEVER else in_place("mark", item, mark)

    rated = await ringo.ratings.count(viewer, domain)
    more = [review_button(domain, item, mine)]
    if reviews or just_rated:
        more.append(Button("All reviews", route("reviews", item)))
    if mine.score:
        more.append(Button("Clear score", in_place("score", item, 0)))
    if mine.has_past:
        more.append(Button("History", route("history", item)))
    # Once it is rated, there is nothing to predict, and after a strong score a review comes first.
    unrated = mine.score is None
    elsewhere = [Button("Predict", route("predict", item))] if unrated else []
    elsewhere.append(Button("Dossier", route("dossier", item)))
    marks = pieces.mark_row(domain, toggle, mine.mark, knowable=unrated)
    if not (unrated or mine.mark is Mark.UNKNOWN):
        marks = [] if just_rated and invites_review(domain, mine) else marks[1:]
    if domain.addresses:
        elsewhere.append(link_button("Open", item.name))
    elif domain.albums:
        elsewhere.append(Button("Albums", route("albums", item)))
    cleared = "You now have no score for it." + " **History** can bring one back." * mine.has_past
    return Card(
        title(item, 250),
        lines(
            pieces.genres(item),
            cleared * (just_rated and unrated),
            await standing(request, item, mine),
        ),
        fields=[*pieces.review_fields(reviews, item, 1000), pieces.legend(domain, rated)],
        rows=[
            *pieces.score_rows(domain, lambda score: in_place("score", item, score), mine.score),
            marks,
            more,
            elsewhere,
        ],
        thumbnail=pieces.cover(item),
    )


async def standing(request: Request, item: Item, mine: Opinion) -> str:
    """The member's own opinion. Others' scores follow only once theirs cannot be swayed."""
    domain = request.domain_of(item)
    notes = [
        f"You marked it: {pieces.mark_in_words(domain, mine.mark)}." if mine.mark else "",
        "Already suggested in your digest." if mine.suggested else "",
    ]
    if mine.score is None:
        return lines("Rate it to see what others thought.", *notes)
    raters = await request.ringo.raters.of(request.viewer, item, NAMED, closest=False)
    return lines(
        f"Your score: {pieces.scored(domain, mine.score)}",
        "Strong feelings! One line would tell others why." * invites_review(domain, mine),
        *notes,
        pieces.average(await request.ringo.dossiers.tally(request.viewer, item)),
        *map(rater_line, raters),
    )


def invites_review(domain: Domain, mine: Opinion) -> bool:
    """After a score in the top or the bottom quarter of the scale."""
    scale = domain.scale
    felt = abs((mine.score or scale.midpoint) - scale.midpoint)
    return felt >= scale.favourite - scale.midpoint and not mine.reviewed


def review_button(domain: Domain, item: Item, mine: Opinion) -> Button:
    if invites_review(domain, mine):
        return main_button("Say why in one line", route("one line", item))
    return Button("Edit my review" if mine.reviewed else "Write a review", route("review", item))


@action("score")
async def give_score(request: Request, item: Item, score: int) -> Card:
    await request.ringo.ratings.rate(request.viewer, item, score or None)
    return await item_card(request, item, just_rated=True)


@action("mark")
async def give_mark(request: Request, item: Item, mark: Mark) -> Card:
    await request.ringo.ratings.mark(request.viewer, item, mark)
    return await item_card(request, item)


@action("unmark")
async def clear_mark(request: Request, item: Item) -> Card:
    await request.ringo.ratings.mark(request.viewer, item, None)
    return await item_card(request, item)
