"""/import: a preview, the member's word, and a way back."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

import aiohttp
import discord
from discord import ButtonStyle

from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.dispatcher import explain
from cogs.framework.request import Request
from cogs.import_questions import corrections, question
from cogs.near_matches import Answers, asking
from cogs.ui import pieces
from cogs.ui.card import GREY, Attachment, Button, Card, Row, main_button
from cogs.ui.plans import LISTED, plan_card
from cogs.ui.routes import in_place, route
from cogs.ui.text import counted, lines, listed, moment, paragraphs
from engine.errors import RingoError
from engine.files.entries import Unclear
from engine.files.limits import MB, MEMBER
from engine.service.recommend.advice import Wish
from engine.service.transfer.batches import Terms
from engine.service.transfer.imports import Sent
from engine.service.transfer.plans import Plan

ACCEPTED = (
    "Run `/import` with a file. You see what would change before anything is saved.\n"
    "- **Music:** RateYourMusic, Album of the Year or Discogs\n"
    "- **Films and books:** Letterboxd, IMDb, Criticker, Trakt, Goodreads, StoryGraph, BookWyrm, "
    "LibraryThing or Yamtrack\n"
    "- **A spreadsheet:** your own, your club's, or Ringo's `/export` or `/full`\n"
    "- **What you play:** Spotify's account data, a playlist or a file of scrobbles. These give "
    "no scores, but choose what `/rate` asks you.\n\n"
    f"A file holds up to {MEMBER.size // MB} MB and {MEMBER.kept:,} ratings."
)
SHARING = (
    "Everyone who uses Ringo in a server with you will be able to read them, without your name "
    "or your score. If you also published them elsewhere, the words may give you away. "
    "`/review` edits, signs or deletes any one of them."
)
_PAST_SHOWN = 4
_MOST_PROBLEMS = 10_000

Step = Callable[[Request, Sent, Terms], Awaitable[Card]]


class Import(RingoCog):
    @command(
        "Bring your ratings in from another site or a spreadsheet",
        called="import",
        file="An export or a spreadsheet; leave it out to see or undo past imports",
        domain="For a spreadsheet: what it rates, if its headings do not say",
    )
    async def import_file(
        self,
        interaction: discord.Interaction,
        file: discord.Attachment | None = None,
        domain: str = "",
    ) -> None:
        async def screen(request: Request) -> Card:
            if file is None:
                return await past_imports(request)
            return await receive(request, file, named_domain=bool(domain))

        await self.dispatcher.serve(interaction, screen, domain)


async def receive(request: Request, file: discord.Attachment, *, named_domain: bool) -> Card:
    fetch = partial(_fetch, file)
    sent = request.ringo.imports.receive(request.viewer, file.filename, file.size, fetch)
    terms = Terms(request.domain, request.domain if named_domain else None)
    return await preview(request, sent, terms)


async def _fetch(file: discord.Attachment) -> bytes:
    try:
        return await file.read()
    except (discord.HTTPException, aiohttp.ClientError, TimeoutError) as error:
        raise RingoError("Discord would not hand over that file; please send it again.") from error


def _next(request: Request, step: Step, sent: Sent, terms: Terms) -> str:
    async def screen(request: Request) -> Card:
        return await step(request, sent, terms)

    return request.later(screen)


async def preview(request: Request, sent: Sent, terms: Terms) -> Card:
    imports, again = request.ringo.imports, partial(_next, request, preview, sent)
    try:
        async with imports.reading(request.viewer, sent, terms) as batch:
            plan = await imports.preview(request.viewer, batch)
    except Unclear as unclear:
        return question(unclear, terms, again)
    card = plan_card(f"Import from {batch.source}?", plan)
    card.footer = "Nothing has changed yet."
    # Unanswered, a misspelt name becomes a second entry, so the questions are the main button.
    importing = Button if plan.placement.doubts else main_button
    buttons = (
        [importing("Import", _next(request, confirm, sent, terms))] if plan.changes_anything else []
    )
    if doubts := plan.placement.doubts:

        async def answered(later: Request, answers: Answers) -> Card:
            return await preview(later, sent, replace(terms, answers=answers))

        check = asking(request, doubts, terms.answers, answered)
        buttons.append(main_button(f"Check {counted(len(doubts), 'similar name')}", check))
    if plan.ratings.kept:
        label = f"Import, replacing {counted(plan.ratings.kept, 'score')} given in Ringo"
        replacing = replace(terms, replace_before=sent.sent_at)
        buttons.append(Button(label, _next(request, confirm, sent, replacing), ButtonStyle.danger))
    if buttons:
        buttons.append(Button("Cancel", in_place("cancel import")))
    else:
        card.title, card.footer = f"Nothing new from {batch.source}", ""
        buttons.append(pieces.rate_more(request.domain))
    card.rows = [buttons, *corrections(request, batch, again)]
    card.attachments = _all_problems(plan)
    return card


def _all_problems(plan: Plan) -> list[Attachment]:
    """A card has room for a few."""
    if len(plan.problems) <= LISTED:
        return []
    text = "\n".join(map(str, plan.problems[:_MOST_PROBLEMS]))
    return [Attachment("problems.txt", text.encode())]


async def confirm(request: Request, sent: Sent, terms: Terms) -> Card:
    imports = request.ringo.imports
    await request.progress(Card("Importing", "Step 1 of 2: reading the file…", colour=GREY))
    try:
        async with imports.reading(request.viewer, sent, terms) as batch:
            saving = f"Step 2 of 2: matching and saving {counted(batch.size, 'row')}…"
            await request.progress(Card("Importing", saving, colour=GREY))
            plan = await imports.apply(request.viewer, batch)
    except RingoError as error:
        again = main_button("Try again", _next(request, preview, sent, terms))
        return replace(explain(error), rows=[[again]], apart=False)
    card = plan_card(f"Imported from {batch.source}", plan)
    domain = next(iter(batch.lines), request.domain)
    if batch.listening:
        buttons = [main_button("Start rating", route("interview", domain))]
    else:
        buttons = [main_button("Suggest something", route("picks", Wish(domain)))]
    if plan.upload:
        if plan.private_reviews:
            buttons.append(Button("Share my reviews", route("ask to share", plan.upload)))
        buttons.append(Button("Undo", in_place("undo import", plan.upload), ButtonStyle.danger))
        card.footer = "/import without a file brings these buttons back."
    card.rows = [buttons]
    return card


@action("cancel import")
async def cancel(request: Request) -> Card:
    return Card(body="Nothing was imported.", rows=[[pieces.rate_more(request.domain)]])


@action("imports")
async def past_imports(request: Request) -> Card:
    past = await request.ringo.imports.past(request.viewer, _PAST_SHOWN)
    rows: list[Row] = []
    told = []
    for place, one in enumerate(past, 1):
        told.append(
            f"{place}\\. {one.source}, {moment(one.made_at)}: {counted(one.ratings, 'rating')}"
        )
        undo = Button(f"Undo {place}", in_place("undo import", one.number), ButtonStyle.danger)
        share = Button(f"Share the reviews of {place}", route("ask to share", one.number))
        rows.append([undo, share] if one.private_reviews else [undo])
    rows.append([Button("Get a sheet to fill in", route("full", request.domain))])
    return Card("Bring your ratings in", paragraphs(ACCEPTED, lines(*told)), rows=rows)


@action("undo import")
async def undo(request: Request, upload: int) -> Card:
    undone = await request.ringo.imports.undo(request.viewer, upload)
    nouns = {"score": "rating", "review": "review", "mark": "mark", "seed": "interview question"}
    taken = [counted(undone[kind], noun) for kind, noun in nouns.items() if undone[kind]] or [
        "nothing"
    ]
    return Card(
        "Import undone",
        f"Taken back: {listed(taken)}. Whatever you have changed since stays as you left it.",
        rows=[[Button("Past imports", in_place("imports"))]],
    )


@action("ask to share")
async def ask_to_share(request: Request, upload: int) -> Card:
    buttons = [
        main_button("Share them", in_place("share import", upload)),
        Button("Keep them private", in_place("keep private")),
    ]
    return Card("Share the reviews that you imported?", SHARING, rows=[buttons])


@action("share import")
async def share(request: Request, upload: int) -> Card:
    count, waiting = await request.ringo.imports.share(request.viewer, upload)
    card = Card(body=f"Shared {counted(count, 'review')}, without your name.")
    if waiting:
        card.body += f" That is the most for ten minutes; {waiting:,} more are still private."
        card.rows = [[Button("Share more", in_place("share import", upload))]]
    return card


@action("keep private")
async def keep_private(request: Request) -> Card:
    return Card(body="Your imported reviews stay private.")
