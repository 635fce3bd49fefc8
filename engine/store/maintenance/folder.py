"""The data folder: making it private, and keeping it to one running bot."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from engine.errors import RingoError

LOCK_FILE = "running.lock"


class Unwritable(RingoError):
    def __init__(self, folder: Path, cause: str | None) -> None:
        super().__init__(
            f"Ringo cannot write to its data folder {folder} ({cause}); "
            "set RINGO_DATA to one that it can."
        )


class AlreadyRunning(RingoError):
    pass


def check_writable(file: Path) -> None:
    """Find out without creating anything."""
    folder = file.parent
    # Unlike Path.exists, this does not raise behind a folder that may not be entered.
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise Unwritable(folder, f"{nearest} is not a folder")
    for path in (nearest, file):
        if os.path.lexists(path) and not os.access(path, os.R_OK | os.W_OK):
            raise Unwritable(folder, f"no permission for {path}")


def make_private(file: Path) -> None:
    """Create the file and its folder if need be, for their owner's eyes alone."""
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Never opened if it exists: closing it would drop this process's locks on it.
        if not file.exists():
            file.touch(mode=0o600)
        elif file.stat().st_mode & 0o077:
            file.chmod(0o600)
    except OSError as error:
        raise Unwritable(file.parent, error.strerror) from error


@contextmanager
def occupy(folder: Path) -> Iterator[None]:
    """Hold the folder against a second bot. The system lets go if the process is killed."""
    make_private(folder / LOCK_FILE)
    try:
        # The wait outlasts a glance by `is_occupied`.
        held = FileLock(folder / LOCK_FILE, mode=0o600).acquire(timeout=0.2)
    except Timeout:
        raise AlreadyRunning(f"Ringo is already running on {folder}; stop it first.") from None
    except OSError as error:
        raise Unwritable(folder, error.strerror) from error
    with held:
        yield


def is_occupied(folder: Path) -> bool:
    try:
        with occupy(folder):
            return False
    except AlreadyRunning:
        return True


@contextmanager
def preparing(database: Path) -> Iterator[None]:
    """Wait for any other program that is creating or upgrading this database."""
    try:
        held = FileLock(database.with_name("preparing.lock"), mode=0o600).acquire()
    except OSError as error:
        raise Unwritable(database.parent, error.strerror) from error
    with held:
        yield


class ImportLock:
    """Held while this process has imports under way, so that no other takes them for abandoned."""

    def __init__(self, database: Path) -> None:
        self._lock = FileLock(database.with_name("importing.lock"), timeout=0, mode=0o600)
        self._sweeping = False

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        while self._sweeping or not self._take():  # noqa: ASYNC110 (another process may have it)
            await asyncio.sleep(0.1)
        try:
            yield
        finally:
            self._lock.release()

    @contextmanager
    def if_idle(self) -> Iterator[bool]:
        """Whether no import is under way anywhere. If so, none begins until this ends."""
        if self._lock.is_locked or not self._take():
            yield False
            return
        self._sweeping = True
        try:
            yield True
        finally:
            self._sweeping = False
            self._lock.release()

    def _take(self) -> bool:
        try:
            self._lock.acquire()
        except Timeout:
            return False
        return True
