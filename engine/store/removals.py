"""What the operator has removed, so that neither members nor look-ups bring it back."""

from engine.catalogue.catalogue import Scope
from engine.catalogue.names import fold
from engine.store.database import Reader


async def removed_names(db: Reader, scope: Scope) -> set[str]:
    """The folded names removed from a domain, or from among an artist's albums."""
    names = await db.column(
        """SELECT name FROM actions JOIN items ON items.id = item
           WHERE kind = 'remove' AND removed AND coalesce(artist, domain) = ?""",
        scope if isinstance(scope, str) else scope.id,
    )
    return set(map(fold, names))
