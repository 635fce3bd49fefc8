"""All that one domain's model is fitted to."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.atlas.atlas import Atlas
from engine.catalogue.catalogue import Catalogue
from engine.domains import Domain
from engine.scale import Scale
from engine.store import atlas as stored_atlas
from engine.store import snapshots
from engine.store.connection import Connection
from engine.tallies import Scores
from engine.taste import Hints, Ints, ItemTable, Ratings

# Of a link that an outside service gave with no figure.
_USUAL_STRENGTH = 0.5


class Snapshot(NamedTuple):
    scale: Scale
    scores: Scores
    items: ItemTable
    hints: Hints

    @property
    def ratings(self) -> Ratings:
        scores = self.scores
        return Ratings(scores.members, scores.items, scores.tenths / np.float32(10))


def read_snapshot(
    db: Connection, domain: Domain, scores: Scores, catalogue: Catalogue, atlas: Atlas
) -> Snapshot:
    table = catalogue.table(domain.name, atlas.styles.numbers)
    ids = table.items.astype(np.int64)
    hints, stocked = (
        snapshots.read_hints(db, ids),
        stored_atlas.read(db, domain.name, atlas.scene_numbers),
    )
    # By id, the entry of this table that it leads to, or else 0.
    listed = np.zeros(len(survivors := catalogue.survivors.copy()) + 1, np.int64)
    listed[ids] = ids
    leads_to = np.append(listed[survivors], 0)

    def now(stored: Ints) -> Ints:
        return leads_to.take(stored, mode="clip")

    scenes = stocked.scenes
    scenes[:, 1] = now(scenes[:, 1])
    acclaim, measured = np.zeros((2, len(leads_to)), np.float32)
    acclaim[now(stocked.acclaim[:, 0])] = stocked.acclaim[:, 1]
    measured[now(stocked.measured)] = stocked.measured_fame
    guessed, measured = table.fame, measured[ids]
    fame = np.where(guessed * measured > 0, (guessed + measured) / 2, guessed + measured)
    links = np.concatenate([now(stocked.links), hints.links])
    strengths = np.append(stocked.strengths, np.full(len(hints.links), _USUAL_STRENGTH))
    in_use = listed.take(scores.items, mode="clip") > 0
    return Snapshot(
        domain.scale,
        scores if in_use.all() else scores.at(in_use),
        replace(table, fame=fame, acclaim=acclaim[ids], scenes=scenes[scenes[:, 1] > 0]),
        replace(hints, links=links, strengths=strengths),
    )
