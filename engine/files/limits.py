"""How much of a file Ringo will read."""

from dataclasses import dataclass

from engine.errors import RingoError

MB = 2**20
MOST_COLUMNS = 256
LONGEST_ROW = 100_000  # characters
LARGEST_JSON = 16 * MB  # parsed whole; Spotify splits its history into smaller files
MOST_PEOPLE = 100  # in a club's sheet: four of Discord's menus
MOST_FILES = 1000  # in one archive


@dataclass(frozen=True, slots=True)
class Limits:
    size: int
    unpacked: int
    lines: int  # in all the files of an archive together
    kept: int  # rows that end as an entry or a problem
    workbook_seconds: float
    workbook_memory: int

    def check_size(self, size: int) -> None:
        if size > self.size:
            raise RingoError(f"The file is larger than the limit of {self.size // MB:,} MB.")

    def check_unpacked(self, size: int) -> None:
        if size > self.unpacked:
            raise RingoError(
                f"The file unpacks to more than the limit of {self.unpacked // MB:,} MB."
            )

    def check_lines(self, lines: int) -> None:
        if lines > self.lines:
            raise RingoError(f"The file has more than the limit of {self.lines:,} rows.")

    def check_kept(self, rows: int) -> None:
        if rows > self.kept:
            raise RingoError(f"The file has more than the limit of {self.kept:,} entries.")


MEMBER = Limits(
    size=64 * MB,
    unpacked=64 * MB,
    lines=1_000_000,
    kept=250_000,
    workbook_seconds=45,
    workbook_memory=512 * MB,
)
OPERATOR = Limits(
    size=1024 * MB,
    unpacked=1024 * MB,
    lines=40_000_000,
    kept=1_000_000,
    workbook_seconds=600,
    workbook_memory=2048 * MB,
)
