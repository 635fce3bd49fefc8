"""What every part of the service has to hand."""

from engine.catalogue.catalogue import Catalogue
from engine.service.access.rate_limits import RateLimits
from engine.service.access.viewer import Viewer
from engine.service.access.visibility import Visibility
from engine.service.state.memberships import Memberships
from engine.service.state.state import State
from engine.store.actions import Actor
from engine.store.history import Source


class Core:
    def __init__(self, state: State) -> None:
        self.state = state
        self.visibility = Visibility(state)
        self.rate_limits = RateLimits(state.now)


class Part:
    """One subject of the service. It reads memory, and changes it only by writing to the store."""

    def __init__(self, core: Core) -> None:
        self.state = state = core.state
        self.db, self.domains, self.models, self.now = (
            state.db,
            state.domains,
            state.models,
            state.now,
        )
        self.visibility, self.rate_limits = core.visibility, core.rate_limits

    @property
    def catalogue(self) -> Catalogue:
        return self.state.memory.catalogue

    @property
    def memberships(self) -> Memberships:
        return self.state.memory.memberships

    def _source(self, viewer: Viewer) -> Source:
        return Source(viewer.member, self.now(), viewer.server)

    def _actor(self, viewer: Viewer, server: int | None) -> Actor:
        return Actor(viewer.member, server, self.now())
