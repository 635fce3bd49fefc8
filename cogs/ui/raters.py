"""Open members beside their scores."""

from collections.abc import Iterable

from cogs.ui.text import counted, dotted, lines, plain
from engine.service.people.raters import Rater
from engine.taste import CROWD, Accord


def agreement(accord: Accord | None) -> str:
    """Nothing where too few are in common for it to mean much."""
    if not accord or accord.common < CROWD:
        return ""
    return f"you two agree on {accord.agreed:,} of {accord.common:,}"


def rater_line(rater: Rater) -> str:
    albums = f" (from {counted(rater.albums, 'album')})" * bool(rater.albums)
    return dotted(f"**{rater.score:g}** {plain(rater.name, 40)}{albums}", agreement(rater.accord))


def raters_field(raters: Iterable[Rater]) -> tuple[str, str]:
    """A card leaves it out when nobody can be named."""
    return "Who rated it", lines(*map(rater_line, raters))


def backing(rater: Rater | None) -> str:
    """One member behind a pick, as a sentence."""
    if not rater:
        return ""
    what = f"{rater.albums:,} of their albums" if rater.albums else "it"
    mean = " on average" * (rater.albums > 1)
    return dotted(
        f"{plain(rater.name, 40)} gave {what} **{rater.score:g}**{mean}", agreement(rater.accord)
    )
