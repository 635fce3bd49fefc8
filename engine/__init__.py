"""Ringo without Discord. `Ringo.open` gives the service; docs/architecture.md has an example."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.catalogue.item import Item
    from engine.errors import RingoError
    from engine.service.access.viewer import Viewer
    from engine.service.recommend.advice import Wish
    from engine.service.ringo import Ringo

__all__ = ["Item", "Ringo", "RingoError", "Viewer", "Wish"]

# Each is loaded when first asked for, so that `ringo --help` does not wait for the maths.
_HOMES = {
    "Item": "engine.catalogue.item",
    "Ringo": "engine.service.ringo",
    "RingoError": "engine.errors",
    "Viewer": "engine.service.access.viewer",
    "Wish": "engine.service.recommend.advice",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(name)
        return getattr(import_module(_HOMES[name]), name)
