"""Bringing a member's ratings in from a file."""

from engine.service.audience import Audience
from engine.service.core import Core, Part


class Imports(Part):
    def __init__(self, core: Core, audience: Audience) -> None:
        super().__init__(core)
        self._audience = audience
