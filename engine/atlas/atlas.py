"""One domain's atlas. Each part is read from its files when it is first needed."""

import hashlib
from functools import cached_property
from pathlib import Path

from engine.atlas.entries import Entries
from engine.atlas.lines import lines
from engine.atlas.scenes import Scene, read_scenes
from engine.atlas.styles import Styles, plain

SHIPPED = Path(__file__).parent
# Raise it when `Entries` would make something else of the same files.
_READER = b"1"


class Atlas:
    def __init__(self, domain: str, root: Path | None = None) -> None:
        """`root` has a folder for each domain. A domain without one has an empty atlas."""
        self._domain, self._folder = domain, (root or SHIPPED) / domain
        self.styles = Styles(lines(self._folder, "styles"))

    @cached_property
    def scenes(self) -> list[Scene]:
        """The maths knows a scene by its position here."""
        return [scene for scene, _ in read_scenes(lines(self._folder, "scenes"))]

    @cached_property
    def scene_numbers(self) -> dict[str, int]:
        return {scene.name: number for number, scene in enumerate(self.scenes)}

    @cached_property
    def scene_spellings(self) -> dict[str, str]:
        return {plain(scene.name): scene.name for scene in self.scenes}

    @cached_property
    def places(self) -> dict[str, str]:
        """Every city and country, by its plain form."""
        names = {name for scene in self.scenes for place in scene.places for name in place}
        return {plain(name): name for name in sorted(names)}

    def edition(self) -> str:
        """Changes whenever a file does."""
        digest = hashlib.sha256(_READER)
        for path in sorted(self._folder.rglob("*.txt")):
            digest.update(path.read_bytes())
        return digest.hexdigest()

    def entries(self) -> Entries:
        """Slow and large, so it is read only to stock the catalogue."""
        return Entries(self._folder, self._domain, self.styles)
