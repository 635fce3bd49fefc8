"""The kinds of thing that can be rated, each with its own scale and nouns."""

import tomllib
from functools import cached_property
from importlib import resources
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from engine.errors import RingoError
from engine.scale import Scale

DEFAULT_DOMAIN = "music"
OPERATORS_FILE = "domains.toml"

Word = Annotated[str, Field(min_length=1, max_length=24)]


class Domain(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(pattern=r"^[a-z][a-z0-9-]{0,19}$")
    noun: Word
    plural: Word
    verb: Word = "try"
    # One description a point, from 1 upward. Ten buttons fill a card's two rows.
    scores: tuple[Annotated[str, Field(max_length=60)], ...] = Field(min_length=2, max_length=10)
    albums: bool = False
    # The same title in another year is another work.
    remakes: bool = False
    # Names are web addresses.
    addresses: bool = False

    @cached_property
    def scale(self) -> Scale:
        return Scale(1, len(self.scores))

    def check_albums(self, wanted: bool = True) -> None:
        if wanted and not self.albums:
            raise RingoError(f"{self.plural.capitalize()} have no albums.")

    def describe(self, score: float) -> str:
        return self.scores[int(score + 0.5) - 1]


class Domains(dict[str, Domain]):
    def __missing__(self, name: str) -> Domain:
        if found := self.get(name.strip().lower()):
            return found
        raise RingoError(f"There is no domain called “{name[:30]}”; choose from {', '.join(self)}.")


def load_domains(folder: Path) -> Domains:
    """The built-in domains, and those that the operator declares in the data folder."""
    domains = _read(resources.files("engine").joinpath("domains.toml").read_bytes())
    path = folder / OPERATORS_FILE
    if not path.exists():
        return domains
    try:
        added = _read(path.read_bytes())
    except (UnicodeDecodeError, tomllib.TOMLDecodeError, RingoError) as error:
        raise RingoError(f"{path} cannot be used: {error}.") from error
    if taken := added.keys() & domains.keys():
        raise RingoError(f"{path} declares “{min(taken)}”, which is built in; pick another name.")
    return Domains(domains | added)


def _read(data: bytes) -> Domains:
    domains = Domains()
    for name, fields in tomllib.loads(data.decode("utf-8-sig")).items():
        if not isinstance(fields, dict):
            raise RingoError(f"“{name}” needs a heading above it, such as [restaurants]")
        try:
            domains[name.lower()] = Domain.model_validate(fields | {"name": name.lower()})
        except ValidationError as error:
            first = error.errors()[0]
            raise RingoError(f"under [{name}], {first['loc'][0]}: {first['msg']}") from error
    return domains
