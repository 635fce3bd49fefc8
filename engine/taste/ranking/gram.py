"""The inverse of a sparse matrix's ridged Gram matrix, which is nearly all the cost of EASE.

SciPy's LAPACK would hold Python's lock throughout, and NumPy's would work in double precision at
four times the cost, so this works panel by panel with NumPy's products.
"""

import numpy as np
from scipy import sparse

from engine.taste.arrays import Floats

_PANEL = 192
_DENSE_CELLS = 1 << 22


def inverse_gram(matrix: sparse.csr_array, ridge: float) -> Floats:
    """(XᵀX + ridge·I)⁻¹. It is quickest with the fullest columns first."""
    gram = _lower_gram(matrix)
    gram[np.diag_indices(len(gram))] += ridge
    return _invert(gram)


def _lower_gram(matrix: sparse.csr_array) -> Floats:
    (height, width), columns = matrix.shape, matrix.T.tocsr()
    gram = np.zeros((width, width), np.float32)
    step = max(1, min(_PANEL, _DENSE_CELLS // max(height, 1)))
    for start in range(0, width, step):
        panel = columns[start : start + step].T.toarray(order="C")
        gram[start:, start : start + step] = columns[start:] @ panel
    return gram


def _invert(matrix: Floats) -> Floats:
    """Overwrite a positive-definite matrix, given by its lower triangle, with its inverse."""
    panels = [slice(start, start + _PANEL) for start in range(0, len(matrix), _PANEL)]
    # Down the diagonal for the Cholesky factor, whose diagonal blocks are kept inverted.
    for panel in panels:
        done, rest = slice(panel.start), slice(panel.start, None)
        column = matrix[rest, panel] - matrix[rest, done] @ matrix[panel, done].T
        root = np.linalg.inv(np.linalg.cholesky(column[:_PANEL]))
        matrix[panel, panel], matrix[panel.stop :, panel] = root, column[_PANEL:] @ root.T
    # And back up it for the inverse (Takahashi's recurrence).
    for panel in reversed(panels):
        done, root = slice(panel.stop, None), matrix[panel, panel]
        lean = matrix[done, panel] @ root
        column = -(matrix[done, done] @ lean)
        corner = root.T @ root - lean.T @ column
        matrix[panel, panel] = (corner + corner.T) / 2
        matrix[done, panel], matrix[panel, done] = column, column.T
    return matrix
