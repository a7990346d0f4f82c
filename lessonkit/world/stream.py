"""The world's random numbers: integer arithmetic that gives the same bits on every machine."""

from collections.abc import Iterator
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_SEED = 2**62 - 1


def whole_number(name: str, value: int, low: int, high: int) -> int:
    """Return `value` as an int, or raise an error that names the argument."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not low <= int(value) <= high:
        raise ValueError(f"{name} must be from {low:,} to {high:,}, not {value:,}")
    return int(value)


def draws(starts: ArrayLike) -> Iterator[NDArray[np.float64]]:
    """Run one stream for each start, side by side; each step yields their next draws in [0, 1)."""
    start = np.atleast_1d(np.asarray(starts, dtype=np.uint64))
    # Bits above the 32nd take part in the first shift. After it, uint32 does the "mod 2**32".
    state = (start ^ (start >> 16)).astype(np.uint32) * np.uint32(2246822507)
    state = (state ^ (state >> 13)) * np.uint32(3266489909)
    state ^= state >> 16
    while True:
        state *= np.uint32(1664525)
        state += np.uint32(1013904223)
        yield state * 2.0**-32


def choose(weights: ArrayLike, draw: NDArray[np.float64], row: ArrayLike = 0) -> NDArray[np.intp]:
    """For each draw, the first index whose running total in its `row` of weights exceeds it."""
    running_totals = np.atleast_2d(np.asarray(weights)).cumsum(axis=1)
    index = np.zeros(len(draw), dtype=np.intp)
    for total in running_totals.T[:-1]:  # the last index takes whatever is left
        index += total[np.asarray(row)] <= draw
    return index


def trace_id(record_numbers: ArrayLike) -> NDArray[np.uint32]:
    """The 32-bit FNV-1a hash of each record number, written in decimal."""
    numbers = np.atleast_1d(np.asarray(record_numbers, dtype=np.uint32))
    hashes = np.full(len(numbers), 2166136261, dtype=np.uint32)
    leading = np.zeros_like(numbers)
    for power in reversed(range(len(str(numbers.max(initial=0))))):
        before, leading = leading, numbers // 10**power
        character = leading - 10 * before + ord("0")
        has_this_digit = (leading > 0) | (power == 0)
        np.copyto(hashes, (hashes ^ character) * np.uint32(16777619), where=has_this_digit)
    return hashes
