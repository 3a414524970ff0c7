"""OneR's intervals of a numeric attribute, in a compiled loop (Witten and Frank, section 4.1)."""

import numpy as np
from numba import types

from ...core.arrays import Array
from ...core.compiling import compiled


@compiled(types.float64[:, ::1], types.int64)
def bucket_starts(tallies: Array, fewest: int) -> Array:
    """Where each bucket starts, given the classes' weights at each value in rising order.

    A bucket grows until its largest class has `fewest` rows, and then for as long as the values favour that class.
    """
    starts, bucket = [0], tallies[0].copy()
    for place in range(1, len(tallies)):
        largest = bucket.argmax()
        if bucket[largest] >= fewest and tallies[place].argmax() != largest:
            starts.append(place)
            bucket[:] = 0
        for label in range(len(bucket)):
            bucket[label] += tallies[place, label]
    return np.array(starts)
