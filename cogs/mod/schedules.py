"""What `/mod club` and `/mod feed` answer."""

from cogs.club_meetings import shortcomings
from cogs.framework.actions import action
from cogs.framework.permissions import TO_POST, named
from cogs.framework.request import Request
from cogs.ui.card import Button, Card
from cogs.ui.clubs import HOW_IT_PICKS, noun
from cogs.ui.routes import in_place, route
from cogs.ui.text import lines, moment
from engine.errors import RingoError
from engine.service.access.permissions import moderated_server
from engine.service.activity import SETTLING
from engine.service.clubs.meetings import Change, Picker

_HAND_TO = {Picker.RINGO: "Let Ringo pick", Picker.VOTE: "Pick by vote", Picker.TURNS: "Take turns"}


def check_can_post(request: Request) -> None:
    moderated_server(request.viewer)
    if missing := request.lacks & TO_POST:
        raise RingoError(f"Ringo cannot post here without {named(missing)}; allow that first.")


async def set_club(request: Request, change: Change) -> Card:
    check_can_post(request)
    ringo, channel = request.ringo, request.channel
    old, club = await ringo.clubs.schedule(request.viewer, channel, request.domain, change)
    due = club.due_at <= ringo.state.now()
    when = "within a minute" if due else f"on {moment(club.due_at, 'F')}"
    what = noun(ringo.domains[club.domain])
    if old:
        state = "The club is changed, and this week's pick stays." if club != old else ""
        body = lines(state, f"The next {what} comes {when}.")
    else:
        body = f"The first {what} comes {when}, then a verdict and a new pick weekly."
    others = [
        Button(label, in_place("club picker", picker))
        for picker, label in _HAND_TO.items()
        if picker is not club.picker
    ]
    return Card(
        "This channel's club",
        lines(body, HOW_IT_PICKS[club.picker]),
        rows=[[Button("Open the club", route("club", channel)), *others]],
        footer="/mod club also takes a day, an hour and a domain, or stops the club.",
        lead=lines(*shortcomings(request.outbox.client, channel)),
    )


@action("start club")
async def start_club(request: Request) -> Card:
    return await set_club(request, Change())


@action("club picker")
async def set_picker(request: Request, picker: Picker) -> Card:
    # An old button must not start again a club that has been stopped.
    await request.ringo.clubs.get(request.viewer, request.channel)
    return await set_club(request, Change(picker=picker))


@action("start feed")
async def start_feed(request: Request) -> Card:
    check_can_post(request)
    old, feed = await request.ringo.feeds.start(request.viewer, request.channel)
    moved = f"It has moved here from <#{old}>." if old and old != request.channel else ""
    return Card(
        "This server's feed",
        lines(
            moved,
            "Ringo posts open members' new signed reviews and strongest scores in this channel, "
            f"at most once an hour. Each waits {SETTLING // 60} minutes, so that it can be taken "
            "back. Imports, unsigned reviews and private members never appear.",
            f"It covers {request.domain.name}, which is what this channel rates; "
            "`/mod channel` changes that.",
            f"The next weekly recap comes on {moment(feed.recap_at, 'F')}.",
        ),
        rows=[[Button("Stop the feed", in_place("stop feed"))]],
        footer="Members choose to be open with /privacy.",
    )


@action("stop feed")
async def stop_feed(request: Request) -> Card:
    await request.ringo.feeds.stop(request.viewer)
    again = Button("Start it in this channel", in_place("start feed"))
    return Card(body="This server's feed has stopped.", rows=[[again]])
