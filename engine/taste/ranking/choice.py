"""A list of picks as it was chosen, before any is explained."""

from typing import NamedTuple

from engine.taste.arrays import Ints
from engine.taste.inputs import Wanted
from engine.taste.model.forecasting import Outlook
from engine.taste.ranking.candidates import Interest
from engine.taste.ranking.leads import Leads


class Choice(NamedTuple):
    row: int
    wanted: Wanted
    side: int  # 1 for what the member would love, and -1 for what they would hate
    ids: Ints  # best first
    outlook: Outlook  # for all the finalists
    places: Ints  # of the ids among the finalists
    leads: Leads
    interest: Interest
    rarities: dict[int, int]  # by item id, the row of the close neighbour who loves it
