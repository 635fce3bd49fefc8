"""Asks which of a file's doubtful names are entries that Ringo has, a screenful at a time."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence

from cogs.framework.request import Request
from cogs.ui.card import GREY, Button, Card, Menu, Option
from cogs.ui.plans import doubt_line
from cogs.ui.text import lines, paragraphs
from engine.catalogue.identifiers import Answer
from engine.catalogue.matching import Doubt

PAGE = 15
Answers = Mapping[str, Answer]
Done = Callable[[Request, Answers], Awaitable[Card]]


def asking(request: Request, doubts: Sequence[Doubt], answers: Answers, done: Done) -> str:
    """A route to the first screen. After the last, `done` has the answers."""

    async def screen(later: Request) -> Card:
        return await _page(later, doubts, answers, done)

    return request.later(screen)


async def _page(request: Request, doubts: Sequence[Doubt], answers: Answers, done: Done) -> Card:
    if not (waiting := [doubt for doubt in doubts if not answers.get(doubt.question)]):
        return await done(request, answers)
    shown, rest = waiting[:PAGE], waiting[PAGE:]

    def answering(same: Callable[[Request], Iterable[Doubt]]) -> str:
        async def screen(later: Request) -> Card:
            said: dict[str, Answer] = {doubt.question: 0 for doubt in shown}
            for doubt in same(later):
                said[doubt.question] = said[doubt.question] or doubt.yes
            return await _page(later, rest, {**answers, **said}, done)

        return request.later(screen)

    def ticked(later: Request) -> Iterable[Doubt]:
        return (doubt for place, doubt in enumerate(shown) if str(place) in later.chosen)

    options = [
        Option(f"{place + 1}. {doubt.written}", str(place), f"is {doubt.entry.title}")
        for place, doubt in enumerate(shown)
    ]
    buttons = [
        Button("All are the same", answering(lambda _: shown)),
        Button("None is the same", answering(lambda _: ())),
        Button("Back to the preview", request.later(lambda later: done(later, answers))),
    ]
    return Card(
        "Are these the same?",
        paragraphs(
            "Your file's name comes first, then in bold the entry that it may mean. Tick it to put "
            "your score there; a reissue counts as the same. The others get entries of their own. "
            "Your answers apply only to your files.",
            lines(
                *(
                    f"{place}\\. {doubt_line(doubt, bold=True)}"
                    for place, doubt in enumerate(shown, 1)
                )
            ),
        ),
        rows=[Menu("Tick those that are the same", options, answering(ticked)), buttons],
        colour=GREY,
        footer=f"{len(rest):,} more after these." if rest else "Nothing has changed yet.",
    )
