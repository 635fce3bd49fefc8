"""Scores as people type them into a sheet of their own: 8/10, 85%, 4.5 stars, ★★★½."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from engine.errors import RingoError
from engine.files.scales import COMMON_TOPS, is_too_short
from engine.files.table import number, read_score
from engine.scale import Scale

_POINT = r"([0-9]{1,3}(?:\.[0-9])?)"
_RANGE = re.compile(rf"{_POINT} ?(?:-|–|to) ?{_POINT}")
_OUT_OF = re.compile(rf"(?:(?:/|(?:out )?of) ?{_POINT}(?: ?stars)?|%)\)?$", re.I)
_COUNTED_STARS = re.compile(r"(?<=[0-9½]) ?(?:stars?|[★⭐*])(?= ?(?:/|out|of|$))", re.I)
_DRAWN_STARS = re.compile(r"([★⭐*]*) ?(½?) ?(☆*)")
_STARRED = re.compile(r"[★⭐*☆]|star|^½", re.I)
_STARS = Scale(0.5, 5)
_AND_A_HALF = re.compile(r"(?<=[0-9]) ?½")
_DATE = re.compile(r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}|[0-9]{1,2}[-.] ?[A-Za-z]{3}")


class _Typed(NamedTuple):
    points: str
    out_of: float | None


def typed_score(cell: str, scale: Scale | None) -> float:
    """`scale` is the one that the sheet states."""
    if _DATE.fullmatch(cell):
        raise RingoError(
            f"The score “{cell}” is a date, which is what a spreadsheet makes of 8/10: "
            "type the number alone."
        )
    points, out_of = _split(cell)
    if number(points) is None:
        points = cell  # so that the message quotes all of it
    elif out_of is not None and not (scale and scale.high == out_of):
        raise RingoError(f"The score “{cell[:20]}” is not on the scale of its column.")
    return read_score(points, scale)


def is_score(cell: str) -> bool:
    points = number(_split(cell).points)
    return points is not None and 0 <= points <= max(COMMON_TOPS)


def entered_score(typed: str, scale: Scale) -> float | None:
    """One score that a member typed, mapped to this scale; None for the 0 that clears a rating."""
    points, out_of = _split(typed := typed.strip())
    score, starred = number(points), _STARRED.search(typed)
    if score is None:
        return scale.parse(typed)
    if out_of is None and not starred:
        return scale.parse(points)
    source = stated_scale("", Counter([typed]))
    if (_STARS.high if out_of is None else out_of) == scale.high:
        source, score = scale, score if score < 0 else max(score, scale.low)
    elif starred and out_of in (None, _STARS.high):
        source, score = _STARS, score or _STARS.low
    return scale.convert(score, source) if source and score in source else scale.parse(typed)


def stated_scale(heading: str, cells: Counter[str]) -> Scale | None:
    """The scale in a heading such as "Score (1–10)" or "Rating /5", or in cells such as 8/10."""
    if stated := _RANGE.search(heading):
        return Scale(float(stated[1]), float(stated[2]))
    tops: Counter[float] = Counter()
    bare, lowest = [], 1.0
    for cell, count in cells.items():
        points, out_of = _split(cell)
        if (score := number(points)) is None:
            continue
        if 0 <= score < lowest:
            lowest = score
        if out_of:
            tops[out_of] += count
        else:
            bare += [score] * count
    headed = _split(heading).out_of
    top = headed or max(tops, key=tops.__getitem__, default=None)
    # In a cell, 5/6 may well mean five or six.
    if not top or top <= 1 or not (headed or top in COMMON_TOPS):
        return None
    # Half a star is the least that most five-star scales allow.
    scale = Scale(lowest if top <= 10 and lowest in (0.5, 1) else 0, top)
    # One 4/5 does not speak for a column of eights and nines.
    return scale if headed or not is_too_short(np.array(bare), scale) else None


def _split(cell: str) -> _Typed:
    cell = cell.replace("\ufe0f", "")  # keyboards put it after each emoji star
    if cell and (drawn := _DRAWN_STARS.fullmatch(cell)):
        full, half, empty = map(len, drawn.groups())
        return _Typed(str(full + half / 2), full + half + empty if empty else None)
    cell = _AND_A_HALF.sub(".5", _COUNTED_STARS.sub("", cell))
    if top := _OUT_OF.search(cell):
        return _Typed(cell[: top.start()], float(top[1] or 100))
    return _Typed(cell, None)
