"""Each simulation's own random numbers."""

import zlib

import numpy as np


def stream(name: str, *seeds: int) -> np.random.RandomState:
    """A stream that others with the same seed do not share, or their luck would be linked."""
    return np.random.RandomState([zlib.crc32(name.encode()), *seeds])
