"""Checks on what a metric is given. A metric refuses bad input rather than guess at it."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray


def check_paired(**columns: ArrayLike) -> None:
    """Require columns that describe the same records in the same order."""
    for name, values in columns.items():
        if np.ndim(values) != 1:
            raise ValueError(f"{name} must be a list, array or Series with one value per record")
    lengths = {name: np.shape(values)[0] for name, values in columns.items()}
    if len(set(lengths.values())) > 1:
        found = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise ValueError(f"the lengths differ: {found}")
    indexes = {name: c.index for name, c in columns.items() if isinstance(c, pd.Series)}
    first = next(iter(indexes), "")
    for name, index in indexes.items():
        if not index.equals(indexes[first]):
            raise ValueError(
                f"{first} and {name} have different indexes, so their rows may not be the same "
                "records; take both from one DataFrame, or align them with reindex"
            )


def as_booleans(name: str, values: ArrayLike) -> NDArray[np.bool_]:
    """Accept True/False or 1/0, and nothing that would need a guess."""
    array = np.asarray(values)
    if array.dtype == bool:
        return array
    missing = pd.isna(array)
    if missing.any():
        raise ValueError(f"{name} has a missing value at position {missing.argmax()}")
    is_one: NDArray[np.bool_] = array == 1
    other = ~is_one & (array != 0)
    if other.any():
        example = array[other][:1].tolist()[0]
        raise ValueError(
            f"{name} must hold True/False or 1/0, but holds {example!r}; "
            "turn it into booleans with a comparison, such as labels == 'attack' or scores >= 0.5"
        )
    return is_one
