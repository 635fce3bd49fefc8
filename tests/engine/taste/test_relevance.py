import numpy as np
import pytest
from scipy import sparse

from engine.taste.ranking.gram import inverse_gram
from engine.taste.ranking.relevance import ItemLinks, PeopleLinks, SparseLinks

PEOPLE, ITEMS = np.ogrid[:90, :150]
# People mostly know the items of their own parity.
CHANCES = np.where(PEOPLE % 2 == ITEMS % 2, 0.5, 0.02)
TICKS = sparse.csr_array(np.random.default_rng(0).random(CHANCES.shape) < CHANCES, dtype=np.float32)
SOURCES, OTHERS, WEIGHTS = np.array([0, 2, 4]), np.arange(5, 150), np.array([1, 0.5, 1])


def test_solving_over_people_or_items_gives_the_same_links():
    by_items, by_people = (
        kind(TICKS).between(SOURCES, OTHERS) for kind in (ItemLinks, PeopleLinks)
    )
    np.testing.assert_allclose(by_items, by_people, atol=1e-5)


@pytest.mark.parametrize("learn", [ItemLinks, PeopleLinks, SparseLinks.strongest])
def test_links_lead_within_a_cluster_and_add_up_to_the_relevance(learn):
    links = learn(TICKS)
    totals = links.spread(SOURCES, WEIGHTS)[OTHERS]
    np.testing.assert_allclose(totals, WEIGHTS @ links.between(SOURCES, OTHERS), atol=1e-5)
    assert not (OTHERS[totals.argsort()[-30:]] % 2).any()


def test_single_precision_holds_for_a_large_dense_community():
    chances = 0.9 / np.sqrt(1 + np.arange(1000) / 50)
    ticks = (np.random.default_rng(0).random((6000, 1000)) < chances).astype(np.float32)
    inverse = np.linalg.inv((ticks.T @ ticks).astype(float) + 170 * np.eye(1000))
    every = np.arange(1000)
    links = ItemLinks(sparse.csr_array(ticks)).between(every, every)
    np.testing.assert_allclose(links, np.eye(1000) - inverse / inverse.diagonal(), atol=1e-4)


@pytest.mark.parametrize("width", [0, 1, 191, 192, 193, 500])
def test_the_inverse_is_right_however_the_panels_fall(width):
    ticks = (np.random.default_rng(width).random((80, width)) < 0.2).astype(np.float32)
    inverse = inverse_gram(sparse.csr_array(ticks), 5)
    np.testing.assert_allclose(
        inverse @ (ticks.T @ ticks + 5 * np.eye(width)), np.eye(width), atol=1e-3
    )
