"""Array types, and the few array idioms that NumPy lacks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

_CHEAP_TO_COPY, _LARGEST_IMPORT = 10_000, 300_000  # rows


def grown(array: NDArray[Any], length: int, fill: float = 0) -> NDArray[Any]:
    """The array with at least `length` rows. It grows by a share, so that appending stays cheap."""
    if length <= len(array):
        return array
    # Zeros cost nothing until they are written to.
    longer = np.zeros((max(length, len(array) * 5 // 4), *array.shape[1:]), array.dtype)
    if fill:
        longer[len(array) :] = fill
    longer[: len(array)] = array
    return longer


def with_room(table: NDArray[Any], length: int) -> NDArray[Any]:
    """As `grown`, for a wide table of zeros that would stall everyone if it were copied often."""
    if length > max(len(table), _CHEAP_TO_COPY):
        length += _LARGEST_IMPORT
    return grown(table, length)


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges that begin at `starts`, end to end."""
    ends = lengths.cumsum()
    positions: Ints = (starts - ends + lengths).repeat(lengths)
    positions += np.arange(len(positions))
    return positions


def largest(values: Floats | Ints, count: int) -> Ints:
    """Where the `count` largest values are, largest first."""
    falling = -values
    if 4 * count >= len(values):
        return falling.argsort(kind="stable")[:count]
    best = falling.argpartition(count)[:count]
    best.sort()
    return best.take(falling.take(best).argsort(kind="stable"))


def inserted(old: Sequence[NDArray[Any]], new: Sequence[NDArray[Any]]) -> list[NDArray[Any]]:
    """Two sets of parallel arrays as one. Each set is in the order of its first array."""
    places = old[0].searchsorted(new[0])
    if len(places) == 1:
        at = int(places[0])
        return [np.concatenate((a[:at], b, a[at:])) for a, b in zip(old, new, strict=True)]
    return [np.insert(a, places, b) for a, b in zip(old, new, strict=True)]


def removed(arrays: Sequence[NDArray[Any]], places: Ints) -> list[NDArray[Any]]:
    """Parallel arrays without the entries in these places."""
    if len(places) == 1:
        at = int(places[0])
        return [np.concatenate((array[:at], array[at + 1 :])) for array in arrays]
    return [np.delete(array, places) for array in arrays]


def places_in(rising: Ints, values: Ints) -> Ints:
    """Where each value is in a sorted array, or −1."""
    if not len(rising):
        return np.full(len(values), -1)
    places: Ints = rising.searchsorted(values)
    places[rising.take(places, mode="clip") != values] = -1
    return places


def among(values: Ints, others: Ints) -> Bools:
    """As `np.isin`, which is several times slower on thousands of widely spread values."""
    return places_in(np.sort(others), values) >= 0


def ranks_within(groups: Ints) -> Ints:
    """For each entry, how many earlier ones are of the same group."""
    order = groups.argsort(kind="stable")
    ranks = np.empty(len(groups), np.int64)
    ranks[order] = np.arange(len(groups)) - groups[order].searchsorted(groups[order])
    return ranks


def filtered(table: sparse.csr_array, kept: Bools) -> sparse.csr_array:
    """With only these of its entries."""
    if kept.all():
        return table
    starts = np.append(np.int32(0), kept.cumsum(dtype=np.int32))[table.indptr]
    return sparse.csr_array((table.data[kept], table.indices[kept], starts), shape=table.shape)


def with_data(table: sparse.sparray, data: NDArray[Any]) -> sparse.sparray:
    """With other values in the same cells."""
    return type(table)((data, table.indices, table.indptr), shape=table.shape)


def orthonormal(tall: Floats) -> Floats:
    """The left singular vectors, strongest first, less those that are only rounding error."""
    energies, directions = np.linalg.eigh(tall.T @ tall)
    real = np.flatnonzero(energies > 1e-6 * energies[-1])[::-1]
    vectors: Floats = tall @ (directions[:, real] / np.sqrt(energies[real]))
    return vectors


def cells_of(matrix: sparse.csr_array, rows: Ints) -> tuple[Ints, Ints]:
    """Where these rows' entries are stored, and how many each has. SciPy's indexing is slower."""
    starts = matrix.indptr.take(rows)
    lengths = matrix.indptr.take(rows + 1) - starts
    return spans(starts, lengths), lengths


def weighted_rows(matrix: sparse.csr_array, rows: Ints, weights: Floats) -> Floats:
    where, lengths = cells_of(matrix, rows)
    values = matrix.data.take(where) * weights.repeat(lengths)
    return np.bincount(matrix.indices.take(where), values, matrix.shape[1]).astype(np.float32)


def dense_part(matrix: sparse.csr_array, rows: Ints, columns: Ints) -> Floats:
    """Some rows by some columns. Of a column that is asked for twice, one copy stays empty."""
    part = np.zeros((len(rows), len(columns) + 1), np.float32)
    if matrix.nnz:
        where, lengths = cells_of(matrix, rows)
        places = np.full(matrix.shape[1], -1, np.int32)
        places[columns] = np.arange(len(columns))
        owners = np.arange(len(rows)).repeat(lengths)
        part[owners, places.take(matrix.indices.take(where))] = matrix.data.take(where)
    return part[:, :-1]


def shortlist(weights: Floats, open_: Bools, length: int) -> Ints:
    """The ids of the open items with most weight, if they have any."""
    ids = (open_ & (weights > 0)).nonzero()[0]
    return ids[largest(weights[ids], length)]
