"""Who may act for a server or for the whole installation."""

from engine.errors import NotAllowed
from engine.service.access.viewer import Viewer


def moderated_server(viewer: Viewer) -> int:
    """The server that the viewer moderates, which is only ever the one they are in."""
    if viewer.server is None:
        raise NotAllowed("That is done in a server that Ringo has been added to.")
    if not viewer.moderator:
        raise NotAllowed("That is for this server's moderators: it needs Manage Server.")
    return viewer.server


def server_in_charge(viewer: Viewer) -> int | None:
    """As `moderated_server`, but the operator may do without one."""
    if viewer.operator and not (viewer.moderator and viewer.server):
        return None
    return moderated_server(viewer)


def check_operator(viewer: Viewer) -> None:
    if not viewer.operator:
        raise NotAllowed("The catalogue is shared by every server, so only its operator may.")
