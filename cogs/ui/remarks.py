"""What open members have lately said, for a feed or a digest."""

from collections.abc import Iterable, Sequence

from cogs.ui.text import dotted, lines, plain, quoted, title
from engine.service.activity import Remark


def fan_lines(entries: Iterable[Sequence[Remark]]) -> str:
    """A line for each entry, with who gave it what. Five such lines fit in a field."""
    return lines(
        *(
            f"- {title(given[0].item, 64)}: "
            + dotted(*(f"**{one.score:g}** {plain(one.name, 22)}" for one in given))
            for given in entries
        )
    )


def review_field(remark: Remark) -> tuple[str, str]:
    score = f"{remark.score:g}" if remark.score else ""
    heading = dotted(f"{plain(remark.name, 40)} on {title(remark.item, 100)}", score)
    return heading, quoted(remark.review, 500)
