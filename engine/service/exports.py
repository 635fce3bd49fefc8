"""Taking a member's data out."""

from engine.service.audience import Audience
from engine.service.core import Core, Part


class Exports(Part):
    def __init__(self, core: Core, audience: Audience) -> None:
        super().__init__(core)
        self._audience = audience
