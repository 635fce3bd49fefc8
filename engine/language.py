r"""Ringo's text language: a message of many lines, read into what each line asks for.

    ? "Depeche Mode"
    7 "Beatles, The" "Help!" [A review, which may span lines.]
    6 "Royce da 5'9\""

Names and scores come back as typed; the catalogue and the domain's scale judge them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

from engine.catalogue.music_links import is_link
from engine.errors import RingoError


class Verb(StrEnum):
    RATE = auto()
    REVIEW = auto()
    PREDICT = auto()
    ALBUMS = auto()
    DOSSIER = auto()
    ADD = auto()
    DOMAIN = auto()
    JOIN = auto()
    HELP = auto()
    SURVEY = auto()
    SUGGEST = auto()
    AVOID = auto()
    CHARTS = auto()
    PROFILE = auto()
    FULL = auto()
    SUBSCRIBE = auto()
    UNSUBSCRIBE = auto()
    BAD = auto()


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    verb: Verb
    name: str = ""
    album: str = ""
    score: str = ""
    review: str = ""
    problem: str = ""


_ALONE = {"rate": Verb.SURVEY} | {
    word: Verb(word)
    for word in (
        *("join", "help", "suggest", "avoid", "charts"),
        *("profile", "full", "subscribe", "unsubscribe"),
    )
}
_WITH_NAME = {"?": Verb.PREDICT, "*": Verb.ALBUMS} | {
    word: Verb(word) for word in ("predict", "albums", "dossier", "add", "domain")
}
_FREQUENCIES = ("weekly", "fortnightly", "monthly")
# With no quotes to go by, a larger number is more likely part of a name: 50 Cent, 65 Days.
_LARGEST_BARE_SCORE = 10

_QUOTES = '"“”„«»'
_SPECIAL = rf"[{_QUOTES}\\`]"
# A quote closes a name only where a name can end, so ""Heroes"" needs no backslashes.
_QUOTED = re.compile(
    rf"[{_QUOTES}]((?>\\{_SPECIAL}|.)*?)[{_QUOTES}](?=[\s\[]|$|[{_QUOTES}][^\s\[])\s*"
)
_OPENING_QUOTE = re.compile(rf"(?<!\S)[{_QUOTES}]")
_WORD_ENDS = rf"(?=[\s{_QUOTES}]|$)"
_COMMAND = re.compile(rf"\?|\*|[a-zA-Z]++{_WORD_ENDS}")
_NUMBER = r"(?:[-+]?\.?[0-9]|[½★⭐☆])[-+0-9.,/?½%★⭐☆\ufe0f]*+"
# Only before a quote, since there is a band called Stars.
_STARS = rf"\s*stars?(?=\s*[{_QUOTES}])"
_SCORE = re.compile(
    rf"({_NUMBER}(?:\s+(?:or|to|out of|-|/)\s+{_NUMBER})?(?-i:{_STARS})?)_*+{_WORD_ENDS}", re.I
)
_SMILEY = re.compile(r"[:;=][-'^]?\]\]?")
_FENCE = re.compile(r"```[a-z]*")


def quote(name: str) -> str:
    """A name, which never holds a line break, written so that `parse` reads it back exactly."""
    return '"' + re.sub(_SPECIAL, r"\\\g<0>", name) + '"'


def parse(text: str) -> list[Line]:
    """What a message asks for. Empty lines and survey lines left unrated are dropped."""
    return list(_Message(text).read())


class _Message:
    def __init__(self, text: str) -> None:
        self._text = text.replace("\r\n", "\n") + "\n"
        self._closing = _pair_brackets(self._text)
        self._lines = [_unwrap(line) for line in self._text.split("\n")]
        self._last_end = max(
            (n for n, line in enumerate(self._lines, 1) if line.lower() == "end"), default=0
        )
        self._position = 0  # where the next unread line begins
        self._number = 0  # of the last line read
        self._last_character = 0  # where the last line read ends, without its wrapping

    def read(self) -> Iterator[Line]:
        adding = False
        while self._position < len(self._text):
            line = self._next_line()
            number, word = self._number, line.lower()
            if not line:
                continue
            # If `end` was forgotten, the list stops with the quoted names, so that the
            # commands after it do not become entries in the catalogue.
            adding = adding and (number <= self._last_end or line[0] in _QUOTES)
            try:
                if word == "add":
                    adding = True
                    self._expect_additions()
                elif word == "end" and adding:
                    adding = False
                elif adding:
                    yield self._request(number, Verb.ADD, line)
                else:
                    yield from self._command(number, line)
            except RingoError as error:
                yield Line(number, Verb.BAD, problem=str(error))

    def _next_line(self) -> str:
        line = self._lines[self._number]
        self._last_character = self._text.index(line, self._position) + len(line)
        self._position = self._text.index("\n", self._position) + 1
        self._number += 1
        return line

    def _expect_additions(self) -> None:
        following = (self._lines[n] for n in range(self._number, len(self._lines)))
        first = next(filter(None, following), "end")
        if first.lower() == "end" or (self._number > self._last_end and first[0] not in _QUOTES):
            raise RingoError("After add, give one name to a line, then end on a line of its own.")

    def _command(self, number: int, line: str) -> Iterator[Line]:
        if alone := _ALONE.get(line.lower().rstrip(".!")):
            yield Line(number, alone)
            return
        command = _COMMAND.match(line)
        word = command[0].lower() if command else ""
        rest = line[len(word) :].lstrip()
        if word == "*" and rest and line[1] not in _QUOTES and not line[1].isspace():
            raise RingoError('Put a space after * to list albums, or quote a name: ? "*NSYNC".')
        if word in _WITH_NAME:
            yield self._request(number, _WITH_NAME[word], rest)
        elif word == "subscribe":
            if rest.lower() not in _FREQUENCIES:
                raise RingoError("The digest comes weekly, fortnightly or monthly.")
            yield Line(number, Verb.SUBSCRIBE, rest.lower())
        elif word == "rate":
            yield from self._opinion(number, rest, may_skip=False)
        elif word in _ALONE:
            raise RingoError(f"Send {word} on a line of its own, or put a name in quotes.")
        elif line.lower() == "end":
            raise RingoError("This end has no add before it.")
        else:
            yield from self._opinion(number, line, may_skip=True)

    def _request(self, number: int, verb: Verb, rest: str) -> Line:
        name, album, review = self._subject(rest)
        if review:
            raise RingoError("Square brackets hold a review; quote a name that has them.")
        if album and verb in (Verb.ALBUMS, Verb.DOMAIN):
            raise RingoError("Only one name fits here.")
        return Line(number, verb, name, album)

    def _opinion(self, number: int, line: str, *, may_skip: bool) -> Iterator[Line]:
        rest = line.lstrip("_ \t\\")  # the survey's blank, which Discord may have escaped
        score = ""
        if typed := _SCORE.match(rest):
            score, rest = typed[1], rest[typed.end() :].lstrip()
            rest = rest.removeprefix("_ ").lstrip()
        elif not line.startswith(("_ ", "\\_")) and not _QUOTED.match(rest):
            rest = line  # the underscores belong to a name
        name, album, review = self._subject(rest)
        quoted = rest[0] in _QUOTES
        if score.isdigit() and not quoted and float(score) > _LARGEST_BARE_SCORE:
            raise RingoError('That number may be part of the name, so use quotes: 6 "50 Cent".')
        if score:
            yield Line(number, Verb.RATE, name, album, score, review)
        elif review:
            yield Line(number, Verb.REVIEW, name, album, review=review)
        elif is_link(name) and not quoted:
            raise RingoError("To rate a link, put a score before it, or ? for a prediction.")
        elif not (quoted and may_skip):
            raise RingoError('That is not a command: try 6 "Björk" or ? "Björk", or send help.')

    def _subject(self, rest: str) -> tuple[str, str, str]:
        """The name, album and review in the rest of the current line."""
        names: list[str] = []
        while len(names) < 2 and (quoted := _QUOTED.match(rest)):
            names.append(re.sub(rf"\\({_SPECIAL})", r"\1", quoted[1]))
            rest = rest[quoted.end() :]
        loose, bracket, after = rest.partition("[")
        review = self._review(self._last_character - len(after) - 1) if bracket else ""
        if names and loose:
            raise RingoError(
                "Write the score first, then the name and album each in quotes, then any [review]."
            )
        if _OPENING_QUOTE.search(loose):
            raise RingoError("A quote is missing: put a pair round the name and round any album.")
        name, album, *_ = [*(names or [loose.strip()]), ""]
        if not name.strip():
            raise RingoError("The name is missing.")
        return name, album, review

    def _review(self, opening: int) -> str:
        closing = self._closing.get(opening)
        if closing is None or self._swallows_a_rating(closing):
            raise RingoError("The review has a [ with no ] to close it.")
        while self._position <= closing:
            self._next_line()
        if closing + 1 < self._last_character:
            raise RingoError("Nothing may follow the ] that closes a review.")
        return self._text[opening + 1 : closing].strip()

    def _swallows_a_rating(self, closing: int) -> bool:
        """Whether a ] on a later line is a stray one, and the review's own was forgotten."""
        if closing < self._position:
            return False
        around = _SMILEY.finditer(self._text, max(closing - 3, 0), closing + 1)
        smiling = any(smiley.end() > closing for smiley in around)
        lines = self._text[self._position : closing].split("\n")
        return any(_is_rating(_unwrap(line), loosely=smiling) for line in lines)


def _is_rating(line: str, *, loosely: bool) -> bool:
    """Prose can start with a number too, so unless `loosely` the name must be in quotes."""
    score = _SCORE.match(line := re.sub(r"(?i)^rate\s+", "", line).lstrip("_ \t\\"))
    # "1." starts an item of a list.
    if not score or score[1].endswith("."):
        return False
    rest = line[score.end() :].lstrip("_ \t")
    names = rest
    while quoted := _QUOTED.match(rest):
        rest = rest[quoted.end() :]
    return loosely or (rest != names and rest[:1] in ("", "["))


def _unwrap(line: str) -> str:
    """A line without the code fence or invisible marks that it was pasted in."""
    line = line.strip()
    return "" if _FENCE.fullmatch(line) else line.strip("`\ufeff\u200b").strip()


def _pair_brackets(text: str) -> dict[int, int]:
    """Where each [ closes, found in one pass so that unclosed ones cost nothing more."""
    pairs: dict[int, int] = {}
    unclosed: list[int] = []
    for bracket in re.finditer(r"[\[\]]", text):
        if bracket[0] == "[":
            unclosed.append(bracket.start())
        elif unclosed:
            pairs[unclosed.pop()] = bracket.start()
    return pairs
