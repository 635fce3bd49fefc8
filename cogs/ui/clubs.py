"""The parts of a club's cards that more than one of them shows."""

from collections import Counter
from collections.abc import Sequence

from discord import ButtonStyle

from cogs.ui import pictures, pieces
from cogs.ui.card import Button, Card
from cogs.ui.raters import raters_field
from cogs.ui.routes import in_place, route
from cogs.ui.text import clip, counted, dotted, lines, plain, title
from engine.domains import Domain
from engine.service.clubs.meetings import Agenda, Club, Picker
from engine.service.clubs.nominations import Nomination
from engine.service.clubs.verdicts import Pick, Verdict

HOW_IT_PICKS = {
    Picker.RINGO: "Ringo picks what this server should enjoy.",
    Picker.VOTE: "Members nominate and vote. A tie goes to the earlier nomination.",
    Picker.TURNS: "Members who nominate take turns, starting with whoever has waited longest.",
}


def noun(domain: Domain) -> str:
    return "album" if domain.albums else domain.noun


def provenance(pick: Pick) -> str:
    # A link, since Discord may not know the name of a thread that has been archived.
    week = pick.week
    return dotted(
        pick.nominator and f"Nominated by {plain(pick.nominator, 40)}",
        f"[Thread](https://discord.com/channels/{week.server}/{week.thread})"
        if week.thread
        else "",
    )


def nomination_lines(agenda: Agenda) -> str:
    voting = agenda.club.picker is Picker.VOTE

    def line(place: int, one: Nomination) -> str:
        return dotted(
            f"`{place}` **{title(one.item, 90)}**",
            pieces.named(one.nominator),
            counted(one.votes, "vote") * voting,
            "your vote" * (voting and one.backed),
        )

    return lines(*(line(place, one) for place, one in enumerate(agenda.nominations, start=1)))


def vote_rows(club: Club, nominations: Sequence[Nomination]) -> list[list[Button]]:
    """Pressing the one that the member has voted for takes the vote back."""
    names = Counter(one.item.name for one in nominations)
    buttons = [
        Button(
            f"Vote: {clip(one.item.name if names[one.item.name] == 1 else one.item.title, 40)}",
            in_place("club vote", club.channel, 0 if one.backed else one.id),
            ButtonStyle.success if one.backed else ButtonStyle.secondary,
        )
        for one in nominations
        if club.picker is Picker.VOTE
    ]
    return [buttons[start : start + 5] for start in range(0, len(buttons), 5)]


async def verdict_card(verdict: Verdict) -> Card:
    item, tally = verdict.pick.item, verdict.tally
    few = "Too few of you rated it to show a verdict without giving anyone's score away."
    return Card(
        f"The verdict on {title(item, 200)}",
        lines(
            f"{pieces.average(tally)} in this server." if tally else few, provenance(verdict.pick)
        ),
        fields=[raters_field(verdict.raters), *pieces.review_fields(verdict.reviews, item, 700)],
        rows=[
            [Button("Rate it", route("item", item)), Button("All reviews", route("reviews", item))]
        ],
        attachments=await pictures.distribution(tally),
        thumbnail=pieces.cover(item),
    )
