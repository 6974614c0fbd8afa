"""Equations whose matrix is a covariance. SciPy's `solve` would take longer to check such small ones than to solve."""

import numpy as np
from scipy.linalg.lapack import dposv

from enose.base.arrays import Floats


def solve_positive(matrix: Floats, wanted: Floats) -> Floats:
    """`matrix` is symmetric and positive definite, and is overwritten."""
    solution: Floats
    _, solution, failed = dposv(matrix.T, wanted, lower=True, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("the matrix is not positive definite")
    return solution
