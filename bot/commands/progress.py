"""The bar that a download shows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def download_bar(label: str) -> Iterator[Callable[[int, int | None], None]]:
    """Gives the function to call with the bytes so far, and in all."""
    from rich.progress import DownloadColumn, Progress

    with Progress(*Progress.get_default_columns(), DownloadColumn()) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
