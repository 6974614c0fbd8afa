"""A few weighted sums of the columns that a window has kept."""

from enose.base.arrays import Ints
from enose.pipeline.integer import saturate
from enose.pipeline.logarithm import logarithms
from enose.pipeline.projections import weighted_sums
from enose.pipeline.settings import LinearMap


def mapped(linear: LinearMap, columns: Ints) -> Ints:
    """A row of outputs for each row of columns."""
    inputs = logarithms(columns[:, linear.columns], linear.knee)
    sums = weighted_sums(inputs, linear.weights, linear.product_shift) + linear.biases
    return saturate(sums >> linear.shift)
