"""The operator's settings, from the environment or from `.env` in the working folder."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from engine.errors import RingoError

if TYPE_CHECKING:
    from engine.lookups.web import Online

ENV_FILE = Path(".env")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="RINGO_",
        env_file=ENV_FILE,
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        str_strip_whitespace=True,
    )

    token: SecretStr | None = Field(default=None, validation_alias="DISCORD_TOKEN")
    data: Path = Field(default_factory=lambda: user_data_path("ringo", appauthor=False))
    algorithm: str = "ringo"
    offline: bool = False
    operators: Annotated[frozenset[int], NoDecode] = frozenset()
    contact: str = ""
    lastfm_key: SecretStr | None = Field(default=None, validation_alias="LASTFM_KEY")

    def online(self, contact: str) -> "Online":
        """How to reach outside services, and the contact to give them."""
        from engine.lookups.web import Online

        key = self.lastfm_key.get_secret_value().strip() if self.lastfm_key else ""
        return Online(contact, lastfm_key=key)

    @field_validator("data")
    @classmethod
    def _whole_path(cls, folder: Path) -> Path:
        try:
            return folder.expanduser().absolute()
        except RuntimeError as nobodys_home:
            raise ValueError from nobodys_home

    @field_validator("algorithm")
    @classmethod
    def _known_algorithm(cls, name: str) -> str:
        if name == "ringo":
            return name  # without importing the maths, which takes longer than most commands
        from engine.taste import ALGORITHMS

        if name.lower() not in ALGORITHMS:
            raise ValueError
        return name.lower()

    @field_validator("operators", mode="before")
    @classmethod
    def _split_ids(cls, ids: object) -> object:
        return re.findall(r"[^\s,;]+", ids) if isinstance(ids, str) else ids

    @field_validator("contact")
    @classmethod
    def _fits_a_header(cls, contact: str) -> str:
        if not (contact.isascii() and contact.isprintable()):
            raise ValueError
        return contact


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        # The cause is dropped and the value is not repeated: it may be a misplaced token.
        raise RingoError(f"RINGO_{name.upper()} must be {_expected(name)}.") from None
    except OSError as error:
        raise RingoError(f"{ENV_FILE.absolute()} cannot be read ({error.strerror}).") from error
    except UnicodeDecodeError:
        raise RingoError(f"{ENV_FILE.absolute()} must be saved as UTF-8 text.") from None


def _expected(name: str) -> str:
    if name == "algorithm":
        from engine.taste import ALGORITHMS

        return f"one of {', '.join(ALGORITHMS)}"
    return {
        "data": "the path of a folder",
        "offline": "1 or 0",
        "operators": "Discord user ids, which are numbers, with commas between them",
        "contact": "an e-mail or web address in plain ASCII",
    }[name]
