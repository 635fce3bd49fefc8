"""The interview: one card, edited in place, that asks about one thing after another."""

from dataclasses import replace

from cogs.framework.actions import action
from cogs.framework.request import Request
from cogs.item import invites_review
from cogs.ui import pieces
from cogs.ui.card import Button, Card, Menu, Option, Row, main_button
from cogs.ui.routes import in_place, route
from cogs.ui.text import clip, counted, dotted, lines, listed, paragraphs, plain, title
from engine.catalogue.item import Item
from engine.domains import DEFAULT_DOMAIN, Domain
from engine.language import quote
from engine.service.ratings import Mark
from engine.service.recommend.advice import Wish
from engine.service.recommend.interview import MILESTONES, Questions, is_screenful_due

SURVEY_LENGTH = 30
# It must fit in the one message that the member sends back.
SURVEY_CHARACTERS = 1_800


@action("interview")
async def interview(request: Request, domain: Domain) -> Card:
    """A newcomer ticks names first, unless Ringo has heard of some that they know."""
    questions = await request.ringo.interview.questions(request.viewer, Wish(domain))
    if questions.rated < MILESTONES[0] and not questions.waiting:
        return await screenful(request, domain)
    return await _question(request, domain, questions)


@action("one at a time")
async def one_at_a_time(request: Request, domain: Domain) -> Card:
    return await next_question(request, domain)


async def next_question(
    request: Request,
    domain: Domain,
    last: str = "",
    buttons: tuple[Button, ...] = (),
    again: Item | None = None,
    *,
    ticking: bool = False,
) -> Card:
    """`last` and `buttons` are about the answer just given; `again` repeats a question.

    A member who is `ticking` gets another screenful when the names that they know run out.
    """
    questions = await request.ringo.interview.questions(request.viewer, Wish(domain))
    if ticking and not questions.waiting:
        return await screenful(request, domain, last=last, buttons=buttons)
    return await _question(request, domain, questions, last, buttons, again)


async def _question(
    request: Request,
    domain: Domain,
    questions: Questions,
    last: str = "",
    buttons: tuple[Button, ...] = (),
    again: Item | None = None,
) -> Card:
    ticking = questions.waiting > 0
    ready = questions.rated >= MILESTONES[0]
    picks = (main_button if ready else Button)("See my picks", route("picks", Wish(domain)))
    if not (item := again or next(iter(questions.items), None)):
        done = f"Ringo has no more {domain.plural} to ask you about. Bring in new ones with `/add`."
        return Card("That is everything", paragraphs(last, done), rows=[[*buttons, picks]])
    albums = await request.ringo.names.albums(request.viewer, item) if domain.albums else []
    known_for = f"Albums include {listed(plain(a.name, 60) for a in albums[:3])}" if albums else ""
    rows: list[Row] = [
        *pieces.score_rows(domain, lambda score: in_place("answer", item, score, ticking)),
        [
            *pieces.mark_row(domain, lambda mark: in_place("pass", item, mark, ticking)),
            Button("Tick names I know", in_place("screenful", domain)),
        ],
        [*buttons, picks],
    ]
    if not ready:
        rows.append(_genre_menu(request, domain, questions))
    elif questions.rated in MILESTONES and pieces.digest_offer(domain) not in buttons:
        rows.append([pieces.digest_offer(domain)])
    return Card(
        title(item, 250),
        lines(pieces.genres(item), known_for),
        fields=[pieces.legend(domain, questions.rated), ("Your last answer", last)],
        rows=rows,
        footer=_progress(questions.rated),
    )


@action("answer")
async def answer(request: Request, item: Item, score: int, ticking: bool = False) -> Card:
    ringo, viewer, domain = request.ringo, request.viewer, request.domain_of(item)
    before = await ringo.ratings.opinion(viewer, item)
    [guess] = await ringo.advice.forecast(viewer, item.domain, [item.id])
    version = await ringo.ratings.rate(viewer, item, score)
    tally = await ringo.dossiers.tally(viewer, item)
    strong = invites_review(domain, replace(before, score=score))
    told = [
        f"{title(item)}: **{score}**",
        f"Ringo guessed {guess.score:.1f}" if guess.personal and guess.score else "",
        f"average {tally.mean:.1f} from {counted(tally.ratings, 'rating')}" if tally else "",
    ]
    last = lines(dotted(*told), "Strong feelings! Care to say why?" * strong)
    undo = Button("Undo", in_place("ask again", item, version))
    review = (main_button if strong else Button)(
        f"Review {clip(item.name, 30)}", route("one line" if strong else "review", item)
    )
    return await next_question(request, domain, last, (undo, review), ticking=ticking)


@action("pass")
async def pass_over(request: Request, item: Item, mark: Mark, ticking: bool = False) -> Card:
    domain = request.domain_of(item)
    version = await request.ringo.ratings.mark(request.viewer, item, mark)
    last = f"{title(item)}: {pieces.mark_name(domain, mark).lower()}"
    undo = Button("Undo", in_place("ask again", item, version))
    return await next_question(request, domain, last, (undo,), ticking=ticking)


@action("ask again")
async def ask_again(request: Request, item: Item, version: int) -> Card:
    await request.ringo.history.undo(request.viewer, version)
    mine = await request.ringo.ratings.opinion(request.viewer, item)
    kept = f" Your other score for it, **{mine.score:g}**, stands." if mine.score else ""
    return await next_question(request, request.domain_of(item), f"Undone.{kept}", again=item)


# These two are on cards from before answers had versions.
@action("unanswer")
async def undo_answer(request: Request, item: Item, before: float) -> Card:
    await request.ringo.ratings.rate(request.viewer, item, before or None)
    return await next_question(request, request.domain_of(item), "Undone.", again=item)


@action("unpass")
async def undo_pass(request: Request, item: Item) -> Card:
    await request.ringo.ratings.mark(request.viewer, item, None)
    return await next_question(request, request.domain_of(item), "Undone.", again=item)


@action("screenful")
async def screenful(
    request: Request, domain: Domain, *, last: str = "", buttons: tuple[Button, ...] = ()
) -> Card:
    """Many names at once, so that not knowing one costs nothing."""
    questions = await request.ringo.interview.screenful(request.viewer, Wish(domain))
    if not (items := questions.items):
        return await next_question(request, domain, last, buttons)

    async def ticked(later: Request) -> Card:
        known = [item.id for item in items if str(item.id) in later.chosen]
        await later.ringo.interview.tick(later.viewer, [item.id for item in items], known)
        told = f"You know {len(known)} of those {len(items)}, and Ringo will ask about them."
        told = told if known else "None of those, then."
        following = await later.ringo.interview.questions(later.viewer, Wish(domain))
        if is_screenful_due(following.waiting, following.answered):
            return await screenful(later, domain, last=told)
        return await _question(later, domain, following, told)

    items.sort(key=lambda item: item.name.casefold())
    options = [Option(item.title, str(item.id), ", ".join(item.styles)) for item in items]
    onward = [
        Button("None of these", request.later(ticked)),
        Button("Ask me one at a time", in_place("one at a time", domain)),
        Button("See my picks", route("picks", Wish(domain))),
    ]
    return Card(
        f"Which of these {domain.plural} do you know?",
        dotted(*(title(item, 80) for item in items)),
        fields=[("Your last answer", last)],
        rows=[
            Menu("Tick all that you know, liked or not", options, request.later(ticked)),
            _genre_menu(request, domain, questions, "screenful genres"),
            *filter(None, [buttons, onward]),
        ],
        footer="After a few of these lists, Ringo asks about those that you ticked.",
    )


@action("screenful genres")
async def pick_genres_to_tick(request: Request, domain: Domain) -> Card:
    await request.ringo.interview.like_genres(request.viewer, domain, request.chosen)
    return await screenful(request, domain)


@action("genres")
async def pick_genres(request: Request, domain: Domain) -> Card:
    await request.ringo.interview.like_genres(request.viewer, domain, request.chosen)
    return await next_question(request, domain)


@action("survey")
async def survey(request: Request, domain: Domain) -> Card:
    """The interview as a list to fill in and send back."""
    questions = await request.ringo.interview.questions(request.viewer, Wish(domain), SURVEY_LENGTH)
    if not questions.items:
        return await next_question(request, domain)
    sheet = "" if domain.name == DEFAULT_DOMAIN else f"domain {domain.name}\n"
    for item in questions.items:
        if len(sheet) + len(line := f"_ {quote(item.label)}\n") < SURVEY_CHARACTERS:
            sheet += line
    how = "Copy this list, put a score in place of the blank for those you know, and send it back."
    return Card(
        "Your survey",
        f"{how}\n```\n{sheet}```",
        fields=[pieces.legend(domain, questions.rated)],
        rows=[[main_button("Use buttons instead", route("interview", domain))]],
    )


def _genre_menu(
    request: Request, domain: Domain, questions: Questions, then: str = "genres"
) -> Menu:
    genres = sorted(request.ringo.styles.broad(domain)[:25])
    options = [Option(genre, genre, chosen=genre in questions.liked_genres) for genre in genres]
    return Menu("Pick genres you like, and Ringo starts there", options, in_place(then, domain))


def _progress(rated: int) -> str:
    first, good = MILESTONES
    if rated >= good:
        return f"{rated:,} rated · every answer sharpens your picks"
    goal, prize = (first, "better picks") if rated < first else (good, "sharper picks")
    done = rated * 10 // goal
    return f"{'▰' * done}{'▱' * (10 - done)} {rated} of {goal} rated for {prize}"
