"""A list of picks in words: what it is of, what it rests on, and why each is on it."""

from cogs.ui import pieces
from cogs.ui.raters import backing
from cogs.ui.text import counted, dotted, lines, listed, plain, title
from engine.atlas.scenes import STILL_RUNNING, Years
from engine.service.recommend.advice import Suggestion, Suggestions, Wish
from engine.taste import Match, Reason


def subject(wish: Wish) -> str:
    """What a list is of, as in "jazz albums"."""
    return plain(f"{wish.genre} {'albums' if wish.albums else wish.domain.plural}")


def understood(wish: Wish) -> str:
    """What narrows a list, apart from what its title says."""
    terms = [
        " or ".join(wish.styles),
        " or ".join(wish.scenes),
        f"from {' or '.join(wish.places)}" if wish.places else "",
        period(wish.years) if wish.years else "",
        wish.depth or "",
    ]
    return plain(dotted(*terms), 400)


def period(years: Years) -> str:
    first, last = years
    if last == STILL_RUNNING:
        return f"{first} onward" if first > 1 else "any year"
    if first == 1:
        return f"up to {last}"
    return str(first) if first == last else f"{first}–{last}"


def basis(found: Suggestions, wish: Wish) -> str:
    if not found.picks:
        narrowed = wish.genre or wish.like or wish.adventurous or understood(wish)
        advice = "Ask for less, or rate more." if narrowed else "Rate more, or `/add` some."
        return f"Ringo has nothing it would honestly put on this list yet. {advice}"
    own = [
        counted(count, noun)
        for count, noun in ((found.rated, "rating"), (found.favourites, "favourite"))
        if count
    ]
    if not own:
        return "These are not personal yet. Name a few favourites, and they will be."
    if not (found.personal or found.favourites or any(pick.because for pick in found.picks)):
        return "These are not personal yet. A few more ratings or favourites will change that."
    return f"Picked from {listed(own)}, {pieces.SOURCES}."


def pick_fields(found: Suggestions, wish: Wish, before: int = 0) -> list[tuple[str, str]]:
    return [
        (
            f"{number}. {title(pick.item)}",
            lines(
                dotted(*_description(pick, wish)),
                backing(pick.backer),
                dotted(*_details(pick, wish)),
                pieces.excerpts(pick.reviews, pick.item, -1 if wish.avoid else 1),
            ),
        )
        for number, pick in enumerate(found.picks, start=before + 1)
    ]


def _description(pick: Suggestion, wish: Wish) -> list[str]:
    """Why it is here, unless its backer's line says so, and what it sounds like."""
    return [
        "" if pick.backer and pick.backer.name == pick.neighbor else _reason(pick, wish),
        "" if pick.reason is Reason.SCENE else plain(", ".join(pick.item.styles[:2]), 60),
    ]


def _details(pick: Suggestion, wish: Wish) -> list[str]:
    """A score that is the same for everyone would say nothing about why this is here."""
    forecast = pick.forecast
    # "Long shot" beside a range that lies wholly above neutral would contradict it.
    safe = forecast.personal and (forecast.low or 0) > wish.domain.scale.midpoint
    return [
        "" if wish.avoid or (safe and pick.match is Match.LONG_SHOT) else pick.match.capitalize(),
        pieces.outlook(forecast) if forecast.personal or wish.avoid else "",
        pieces.listen(pick.link),
    ]


def _reason(pick: Suggestion, wish: Wish) -> str:
    source, avoid = pick.because or wish.like, wish.avoid
    known = f"**{plain(source.title if source.artist else source.name, 70)}**" if source else ""
    disliked = ", which you scored low" * (avoid and pick.because is not None)
    match pick.reason:
        case Reason.SCENE if pick.scene:
            scene = f"*{plain(pick.scene, 80)}*"
            return f"Shares a scene with {known}{disliked}: {scene}" if known else f"From {scene}"
        case Reason.SIMILAR_TO if known:
            return f"For fans of {known}{disliked}"
        case Reason.SAME_ARTIST if pick.because and not wish.like:
            return f"Because you {'disliked' if avoid else 'like'} {known}"
        case Reason.SAME_ARTIST if known:
            return f"Close to {known}"
        case Reason.ONE_NEIGHBOR if pick.neighbor:
            feels = "dislikes" if avoid else "loves"
            return f"{plain(pick.neighbor, 40)}, whose taste is like yours, {feels} it"
        case Reason.NEIGHBORS:
            return f"People with similar taste {'dislike' if avoid else 'love'} it"
        case Reason.GENRE if pick.genre:
            return f"A pick from {plain(pick.genre)}"
        case Reason.POPULAR:
            return f"{'Poorly rated' if avoid else 'Well liked'} by others"
        case Reason.FAMOUS:
            return "Widely known"
        case Reason.ACCLAIMED:
            return "Widely thought weak" if avoid else "Widely admired"
        case Reason.ADVENTURE:
            return "Unlike anything rated so far"
        case _:
            return "Ringo's own guess"
