"""Principal components of the rows of a matrix."""

import numpy as np

from aias_app.curves.curve import Array


def principal_axes(rows: Array, floor: float, most: int | None = None) -> tuple[Array, Array]:
    """The eigenvalues of rowsᵀ rows, largest first, and unit eigenvectors for those over `floor`.

    Whichever Gram matrix is smaller is decomposed, so time is linear in the number of rows.
    """
    wide = rows.shape[0] < rows.shape[1]
    values, vectors = np.linalg.eigh(rows @ rows.T if wide else rows.T @ rows)
    values, kept = values[::-1], len(values[values > floor][:most])
    axes = vectors[:, ::-1][:, :kept]
    return values, (axes / np.sqrt(values[:kept])).T @ rows if wide else axes.T.copy()


def eigenvalues(rows: Array) -> Array:
    """Those of `principal_axes`, without the cost of the vectors."""
    gram = rows @ rows.T if rows.shape[0] < rows.shape[1] else rows.T @ rows
    return np.maximum(np.linalg.eigvalsh(gram)[::-1], 0)
