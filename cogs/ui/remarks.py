"""What open members have lately said, for a feed or a digest."""

from collections.abc import Sequence

from cogs.ui.render import FIELD_VALUE
from cogs.ui.text import dotted, lines, plain, quoted, size, title
from engine.service.activity import Remark


def fan_lines(entries: Sequence[Sequence[Remark]]) -> str:
    """A line for each entry, with who gave it what. Fewer are named if a field cannot hold all."""
    for named in range(max(map(len, entries), default=1), 0, -1):
        text = lines(*(_fan_line(given[:named]) for given in entries))
        if size(text) <= FIELD_VALUE:
            break
    return text


def _fan_line(given: Sequence[Remark]) -> str:
    fans = (f"**{one.score:g}** {plain(one.name, 40)}" for one in given)
    return f"- {title(given[0].item)}: {dotted(*fans)}"


def review_field(remark: Remark) -> tuple[str, str]:
    score = f"{remark.score:g}" if remark.score else ""
    heading = dotted(f"{plain(remark.name, 40)} on {title(remark.item, 100)}", score)
    return heading, quoted(remark.review, 500)
