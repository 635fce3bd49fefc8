"""From the bytes of a file to the texts inside it, within limits."""

import gzip
import io
import json
import re
import subprocess
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from charset_normalizer import from_bytes

from engine.errors import RingoError
from engine.files import workbook
from engine.files.limits import MB, MOST_FILES, Limits

_ZIP, _GZIP, _OLD_EXCEL = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
_ZIP_ENTRY = b"PK\x01\x02"
_TABLES = (".csv", ".tsv", ".txt", ".xlsx")


def read_file(path: Path, limits: Limits) -> bytes:
    try:
        limits.check_size(path.stat().st_size)
        with path.open("rb") as file:
            # A pipe states no size, so it is read in steps.
            return _read_within(file, limits)
    except OSError as error:
        raise RingoError(f"Cannot read {path}: {error.strerror}.") from error


class Decoded(NamedTuple):
    text: str
    unicode: bool  # as opposed to Windows-1252, which nearly any bytes can pass for


def decode(data: bytes) -> Decoded:
    # Names look like noise, so the library is given no sample to judge by its looks.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=0,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise RingoError(
            "The file is not text, or is not wholly in UTF-8, UTF-16 or Windows-1252: save it as "
            "CSV UTF-8 or .xlsx."
        )
    return Decoded(str(match), match.encoding != "cp1252")


def texts(
    data: bytes, filename: str, limits: Limits, also: re.Pattern[str] | None = None
) -> Iterator[tuple[str, bytes]]:
    """Each file or sheet that may hold a table, with its name. Content decides, not the suffix.

    In an archive, files whose names match `also` are taken as well.
    """
    limits.check_size(len(data))
    if data.startswith(_GZIP):
        with _unpacking(), gzip.open(io.BytesIO(data)) as file:
            data = _read_within(file, limits)
    if data.startswith(_OLD_EXCEL):
        raise RingoError("This is an old or password-protected workbook: save it as .xlsx or CSV.")
    if not data.startswith(_ZIP):
        yield filename, data
        return
    archive = Archive(data, limits)
    if "mimetype" in archive.names or "Index/Document.iwa" in archive.names:
        raise RingoError("This is an OpenDocument or Numbers file: save it as .xlsx or CSV.")
    if "[Content_Types].xml" in archive.names:
        yield from _sheets(data, limits)
        return
    names = [
        name
        for name in archive.names
        if name.lower().endswith(_TABLES) or (also and also.search(name))
    ]
    for name in names:
        content = archive.read(name)
        if not content.startswith(_ZIP):
            yield name, content
        elif len(names) == 1:
            Archive(content, limits)  # held to the same limits as one sent by itself
            yield from _sheets(content, limits)
        else:
            raise RingoError("The archive holds a workbook among other files: send it by itself.")


class Archive:
    """A zip file whose stated sizes are within the limits, and are never read past."""

    def __init__(self, data: bytes, limits: Limits) -> None:
        if data.count(_ZIP_ENTRY) > MOST_FILES:  # counted first, since listing them is slow
            raise RingoError(f"The archive holds more than the limit of {MOST_FILES:,} files.")
        with _unpacking():
            self._zip = ZipFile(io.BytesIO(data))
        limits.check_unpacked(sum(entry.file_size for entry in self._zip.infolist()))
        self.names = [
            name
            for name in dict.fromkeys(self._zip.namelist())
            if not PurePosixPath(name).name.startswith(".")  # macOS adds a hidden twin of each
        ]

    def read(self, name: str) -> bytes:
        entry = self._zip.getinfo(name)
        # The other methods cannot be stopped at the stated size.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or entry.flag_bits & 1:
            raise RingoError("The archive has a password or unusual compression: unpack it first.")
        with _unpacking(), self._zip.open(entry) as file:
            return file.read(entry.file_size + 1)


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (
        BadZipFile,
        EOFError,
        NotImplementedError,
        OSError,
        OverflowError,
        ValueError,
        zlib.error,
    ) as error:
        raise RingoError("The file is damaged or incomplete: save or download it again.") from error


def _read_within(file: io.BufferedIOBase, limits: Limits) -> bytes:
    content = io.BytesIO()
    while chunk := file.read(MB):
        content.write(chunk)
        limits.check_unpacked(content.tell())
    return content.getvalue()


def _sheets(data: bytes, limits: Limits) -> Iterator[tuple[str, bytes]]:
    too_large = RingoError("The workbook takes too much time or memory to read: save it as CSV.")
    caps = [str(limits.workbook_memory), str(limits.unpacked)]
    try:
        result = subprocess.run(
            [sys.executable, "-P", workbook.__file__, *caps],
            input=data,
            capture_output=True,
            timeout=limits.workbook_seconds,
        )
    except subprocess.TimeoutExpired:
        raise too_large from None
    if result.returncode == workbook.TOO_LARGE:
        raise too_large
    if result.returncode:
        raise RingoError("The file is not a workbook that Ringo can read: save it as CSV.")
    for name, text in json.loads(result.stdout).items():
        yield name, text.encode("utf-8-sig", "replace")
