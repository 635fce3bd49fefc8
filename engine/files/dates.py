"""When a row says that something was rated. A date that could be two days is left out."""

import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(rf"\b({'|'.join(_MONTHS)})[a-z]*", re.I)
_YEAR_FIRST = re.compile(r"[0-9]{4}[-/][0-9]{2}[-/][0-9]{2}")
_ISO_TIME = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:")
_CLOCK = re.compile(r"T?[0-9]{1,2}:[0-9]{2}.*?(?= [0-9]{4}$|$)")
_NUMBER = re.compile("[0-9]+")
_ORDERS = ("ymd", "dmy", "mdy")
_LONGEST = 50  # characters
_DAY = 86_400
_NOON = 12  # is the same day nearly everywhere


def read_date(cell: str, orders: Callable[[], Iterable[str]]) -> float | None:
    """Unix time. `orders` says in which orders the cell's column may have day, month and year."""
    if not cell or len(cell) > _LONGEST:
        return None
    if _YEAR_FIRST.fullmatch(cell):  # as most services write it
        cell = f"{cell.replace('/', '-')}T{_NOON}:00"
    if _ISO_TIME.match(cell):
        with suppress(ValueError):
            moment = datetime.fromisoformat(cell.upper())
            return _past(moment.replace(tzinfo=moment.tzinfo or UTC))
    days = _readings(cell)
    if len(set(days.values())) > 1:
        days = {order: days[order] for order in orders() if order in days}
    return min(days.values()) if len(set(days.values())) == 1 else None


def orders_of(cells: Iterable[str]) -> set[str]:
    """The orders that fit a whole column: one 25/12/2024 settles every 01/02/2024 in it."""
    orders = set(_ORDERS)
    for cell in cells:
        # Spreadsheets write unmistakable dates in a style of their own, which says nothing.
        if len(cell) <= _LONGEST and not (_MONTH.search(cell) or cell[:4].isdigit()):
            orders &= _readings(cell).keys() or orders
    return orders


def write_date(when: float | None) -> str:
    return f"{datetime.fromtimestamp(when, UTC):%Y-%m-%dT%H:%M:%SZ}" if when else ""


def _readings(cell: str) -> dict[str, float]:
    """The day that the cell names in each order that makes one."""
    cell = _CLOCK.sub("", cell)
    named = _MONTH.search(cell)
    month = str(_MONTHS.index(named[1].casefold()) + 1) if named and named[1].isascii() else ""
    before, *after = _MONTH.split(cell, 1) if month else [cell]
    numbers = _NUMBER.findall(before)
    month_at = len(numbers)
    if month:
        numbers += [month, *_NUMBER.findall(after[1])]
    days = {}
    for order in _ORDERS if len(numbers) == 3 else ():
        year, month_number, day = (numbers[order.index(part)] for part in "ymd")
        if len(year) not in (2, 4) or len(day) > 2 or (month and order[month_at] != "m"):
            continue
        with suppress(ValueError, OverflowError):
            noon = datetime(int(f"20{year}"[-4:]), int(month_number), int(day), _NOON, tzinfo=UTC)
            if when := _past(noon):
                days[order] = when
    return days


def _past(moment: datetime) -> float | None:
    """Today's date may be a few hours ahead, in another zone."""
    when, now = moment.timestamp(), time.time()
    return when if 0 < when < now + _DAY else None
