"""A member's file in Ringo's terms: each row in a domain, with its score on that domain's scale."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.identifiers import Answer
from engine.domains import DEFAULT_DOMAIN, Domain, Domains
from engine.errors import RingoError
from engine.files.entries import UNRATED, Entry, Layout, Unclear, Upload
from engine.files.scales import check_not_too_short, is_only_reading, is_too_short
from engine.files.sheets import NAME, SHEET
from engine.files.table import Problem
from engine.scale import Scale
from engine.service.reviews import checked_text

MOST_SEEDS = 200
_COMMON_SCALES = [
    *(Scale(low, high) for high in (5, 10) for low in (1, 0.5, 0)),
    *(Scale(1, 7), Scale(0, 20), Scale(0, 100)),
    Scale(0, 1),  # a workbook keeps 85% as 0.85
]


class ScaleUnclear(Unclear):
    """The file does not say what its scores are out of. Only its owner knows."""

    def __init__(self, scores: NDArray[np.float64], own: Scale) -> None:
        scales = dict.fromkeys([own, *_COMMON_SCALES])
        self.likely = [scale for scale in scales if not is_too_short(_given(scores, scale), scale)]
        super().__init__(
            f"The scores run from {scores.min():g} to {scores.max():g}, "
            "and the file does not say on what scale."
        )


class DomainUnclear(Unclear):
    def __init__(self, entries: Sequence[Entry], domains: Domains) -> None:
        self.choices = list(domains.values())
        names = ", ".join(f"“{entry.name[:40]}”" for entry in entries[:3])
        super().__init__(f"The file has names such as {names}, and does not say what they are.")


@dataclass(frozen=True, slots=True)
class Terms:
    """What the member has said about the file."""

    usual: Domain  # the channel's
    domain: Domain | None = None
    scale: Scale | None = None
    # Scores given in Ringo before this time give way to the file's.
    replace_before: float = 0.0
    # For each doubtful name that they were asked about, what it means.
    answers: Mapping[str, Answer] = field(default_factory=dict)
    layout: Layout = field(default_factory=Layout)


@dataclass(slots=True)
class Batch:
    source: str
    terms: Terms
    # Written by hand, so that its domain and scale are the member's to say.
    by_hand: bool = False
    # Its lines are artists to be asked about, most played first.
    listening: bool = False
    # What each heading of a sheet by hand was taken for.
    columns: list[str] = field(default_factory=list)
    # How a file that was not UTF-8 or UTF-16 was read.
    encoding: str = ""
    lines: dict[Domain, list[Entry]] = field(default_factory=dict)
    scales: dict[Domain, Scale] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)

    @property
    def size(self) -> int:
        return sum(map(len, self.lines.values()))


def prepare(upload: Upload, domains: Domains, terms: Terms) -> Batch:
    batch = Batch(upload.source, terms, upload.source == SHEET)
    batch.problems, batch.skipped = list(upload.problems), upload.skipped.copy()
    shown = domains[upload.domain] if upload.domain else None
    if not (batch.by_hand or upload.native):
        _check_agrees(upload, shown, terms)
    elif shown and shown.albums and terms.usual.albums:
        shown = terms.usual  # an operator's own domain of artists
    home = terms.domain or shown or _unstated(upload, domains, terms)
    batch.columns, batch.encoding = _told(upload.columns, home, terms.layout), _encoding(upload)
    if upload.listened:
        names, ids = upload.listened[:MOST_SEEDS], upload.listened_ids
        seeds = [Entry(0, name, ids=ids.get(name, ())) for name in names]
        batch.listening, batch.lines = True, {home: seeds}
    by_name: dict[str, list[Entry]] = defaultdict(list)
    for entry in upload.entries:
        by_name[entry.domain or home.name].append(entry)
    mixed = upload.native and len(by_name.keys() & domains.keys()) > 1
    if mixed and terms.scale:
        raise RingoError("The file covers several domains, so each must be on its own scale.")
    club = bool(terms.layout.column or terms.layout.person)
    for name, entries in by_name.items():
        if domain := domains.get(name):
            scale = _scale(upload, domain, entries, domain.scale if mixed else terms.scale, club)
            _convert(batch, domain, entries, scale)
        else:
            reason = f"There is no domain called “{name[:30]}” here."
            batch.problems += (Problem(entry.row, reason) for entry in entries)
    return batch


def _unstated(upload: Upload, domains: Domains, terms: Terms) -> Domain:
    """The domain of rows that name none. Being the default is no sign that they are music."""
    named = {entry.domain for entry in upload.entries if entry.domain}
    if len(named) == 1 and (only := domains.get(min(named))):
        return only
    unnamed = [entry for entry in upload.entries if not entry.domain]
    if unnamed and terms.usual.name == DEFAULT_DOMAIN:
        raise DomainUnclear(unnamed, domains)
    return terms.usual


def _encoding(upload: Upload) -> str:
    if upload.unicode:
        return ""
    told = "The file is not valid UTF-8 or UTF-16, so it was read as Windows-1252."
    names = ", ".join(f"“{name[:60]}”" for name in upload.accented)
    return f"{told} If {names} should read otherwise, save it as CSV UTF-8." if names else told


def _told(columns: dict[str, str | None], domain: Domain, layout: Layout) -> list[str]:
    """A column that goes unread, or is taken for another, must not pass unseen."""
    roles = {heading[:30]: domain.noun if to == NAME else to for heading, to in columns.items()}
    read = [f"“{heading}” as the {role}" for heading, role in roles.items() if role]
    unread = [f"“{heading}”" for heading, role in roles.items() if not role]
    if layout.person:
        read.append(f"only the rows of “{layout.person[:30]}”")
    return [*read, f"not read: {', '.join(unread)}"] if unread else read


def _check_agrees(upload: Upload, shown: Domain | None, terms: Terms) -> None:
    if shown and terms.domain not in (None, shown):
        raise RingoError(
            f"This {upload.source} file is about {shown.name}, so name no other domain."
        )
    if upload.scale and terms.scale not in (None, upload.scale):
        raise RingoError(f"{upload.source} scores run from {upload.scale}, so give no other scale.")


def _scale(
    upload: Upload, domain: Domain, entries: Sequence[Entry], said: Scale | None, club: bool
) -> Scale:
    scores = np.array([entry.score for entry in entries if entry.score is not None])
    if said:
        check_not_too_short(_given(scores, said), said)
    if stated := said or upload.scale:
        return stated
    if upload.native:
        clear = not is_too_short(_given(scores, domain.scale), domain.scale)
    else:
        # One person's sevens say nothing of a club that scores out of ten.
        clear = is_only_reading(scores, domain.scale) and not (club and len(scores))
    if not clear:
        raise ScaleUnclear(scores, domain.scale)
    return domain.scale


def _given(scores: NDArray[np.float64], scale: Scale) -> NDArray[np.float64]:
    """A 0 is no score, on a scale that begins above it."""
    return scores[scores != 0] if scale.low > 0 else scores


def _convert(batch: Batch, domain: Domain, entries: Sequence[Entry], scale: Scale) -> None:
    lines = batch.lines[domain] = []
    for entry in entries:
        score = None if entry.score == 0 and scale.low > 0 else entry.score
        tenths, review = None, ""
        if score is not None:
            if score not in scale:
                reason = f"The score {score:g} is outside the scale of {scale}."
                batch.problems.append(Problem(entry.row, reason))
                continue
            tenths, batch.scales[domain] = round(domain.scale.convert(score, scale) * 10), scale
        try:
            review = entry.review and checked_text(entry.review)
        except RingoError as error:
            rest = " The score was kept." if tenths else ""
            batch.problems.append(Problem(entry.row, f"{error}{rest}"))
        if tenths or review or entry.mark:
            entry.tenths, entry.review = tenths, review
            lines.append(entry)
        elif not entry.review:
            batch.skipped[UNRATED] += 1
