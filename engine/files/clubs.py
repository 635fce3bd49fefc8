"""A sheet that holds several people's scores: which column or rows are the member's own."""

import csv
import io
from collections import Counter, defaultdict

from engine.errors import RingoError
from engine.files import headings
from engine.files.entries import Layout, LayoutUnclear
from engine.files.limits import MEMBER, MOST_PEOPLE
from engine.files.table import Table, column_key, name_key, one_line
from engine.files.typed import is_score

_THINGS = tuple(key for key in (*headings.NAMES, *headings.ALBUM, *headings.BOTH) if key != "name")


def person_heading(table: Table) -> str:
    """The column that says whose each row is, if there is one."""
    if heading := table.heading(*headings.PERSON):
        return heading
    name, thing = table.heading("name"), table.heading(*_THINGS)
    if not name:
        return ""
    if not thing:
        dashed = sum(bool(headings.DASH.search(heading)) for heading in table.header)
        return name if dashed > 1 else ""
    key = column_key(thing)
    # A name needs no second one beside it, unless that is an album's and the name its artist's.
    if key in (*headings.FILM, *headings.BOOK, headings.BOTH[0]) or mostly_dashed(table, thing):
        return name
    return name if _share_things(table, name, table.heading(*headings.ALBUM) or thing) else ""


def mostly_dashed(table: Table, heading: str) -> str:
    """A cell such as "Low - Trust", if most of the column is like it."""
    cells = table.cells(heading).keys() - {""}
    dashed = sorted(cell for cell in cells if headings.DASH.search(cell))
    return dashed[0] if len(dashed) > max(1, len(cells) / 2) else ""


def whose_rows(table: Table, heading: str, layout: Layout) -> str:
    """The member's name in that column, as a key."""
    people = {name_key(name): name for name in reversed(table.cells(heading)) if name}
    if len(people) > MOST_PEOPLE:
        raise RingoError(
            f"The column “{heading[:40]}” names {len(people):,} people, and the limit is "
            f"{MOST_PEOPLE}: keep only your own rows, and remove the column."
        )
    if people and name_key(layout.person) not in people:
        raise LayoutUnclear(
            f"The column “{heading[:40]}” seems to say whose each row is, so the file may hold "
            "other people's ratings.",
            "person",
            sorted(people.values(), key=str.casefold),
        )
    return name_key(layout.person)


def whose_column(table: Table, taken: set[str], layout: Layout) -> tuple[str, bool]:
    """The heading of the member's scores, and whether other columns hold scores as well."""
    free = {one_line(h): key for h, key in zip(table.header, table.keys, strict=True)}
    free = {heading: key for heading, key in free.items() if heading not in taken}
    found = {h: match for h, key in free.items() if (match := headings.SCORE.fullmatch(key))}
    own = [heading for heading, match in found.items() if match[1]]
    if layout.column:
        chosen = [heading for heading in free if name_key(heading) == name_key(layout.column)]
        if chosen:
            return chosen[0], chosen[0] not in found
    elif len(own) == 1:
        return own[0], False
    others = _score_columns(table, [heading for heading in free if heading not in found])
    # One more column of numbers beside a plain "Score" is more likely a count than a person.
    pooled = any(free[heading].startswith(("overall", "final")) for heading in found)
    if len(found) == 1 and len(others) <= (not pooled) and not layout.column:
        return next(iter(found)), False
    if not (choices := [*others, *found]):
        raise RingoError("The file has names but no scores: it needs a column headed Score.")
    raise LayoutUnclear(
        "Several columns could hold your scores."
        if len(choices) > 1
        else "No column is headed as yours, though one could hold your scores.",
        "column",
        choices[:MOST_PEOPLE],
    )


def turned(table: Table, layout: Layout) -> Table:
    """Where a form has given each person a row and each title a column, the member's as a list."""
    heading = person_heading(table)
    if not heading or table.heading(*_THINGS):
        return table
    if table.heading("name") not in ("", heading) or any(map(headings.SCORE.fullmatch, table.keys)):
        return table
    person, at = whose_rows(table, heading, layout), table.column(heading) or 0
    titles = set(_score_columns(table, [h for h in map(one_line, table.header) if h != heading]))
    text = io.StringIO()
    for _, cells in table:
        if name_key(cells[at]) == person:
            pairs = zip(map(one_line, table.header), cells, strict=False)
            csv.writer(text).writerows(pair for pair in pairs if pair[0] in titles)
            MEMBER.check_size(text.tell())
    own = Table(table.name, text.getvalue().encode(), ",", ["Title", "Score"], 0, MEMBER)
    own.problems, own.unicode = table.problems, table.unicode
    return own


def _score_columns(table: Table, among: list[str]) -> list[str]:
    """Those that hold mostly scores, going by the first rows, and are not headed as figures."""
    places = {
        heading: table.keys.index(key)
        for heading in among
        if not headings.FIGURES.fullmatch(key := column_key(heading))
        and not headings.SUMMARY.fullmatch(key)
    }
    votes: Counter[str] = Counter()
    scored = set()
    for cells in table.opening() if places else ():
        for heading, at in places.items():
            if (cell := one_line(cells[at])).strip("-–—?/xX"):
                votes[heading] += 1 if is_score(cell) else -1
                scored.add(heading)
    return [heading for heading in places if heading in scored and votes[heading] >= 0]


def _share_things(table: Table, name: str, thing: str) -> bool:
    """People come back row after row to rate the same things; artists and tracks do not."""
    name_at, thing_at = table.column(name) or 0, table.column(thing) or 0
    raters = defaultdict(set)
    for cells in table.opening():
        if cells[thing_at].strip():
            raters[name_key(cells[thing_at])].add(name_key(cells[name_at]))
    turns = Counter(person for people in raters.values() for person in people)
    shared = sum(len(people) > 1 for people in raters.values())
    returning = sum(count > 1 for count in turns.values())
    return 3 * shared >= len(raters) > 0 and 2 * returning >= len(turns)
