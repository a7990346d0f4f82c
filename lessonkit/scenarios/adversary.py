"""A simulated adversary. It changes flags only, so there is no attack text to be had from it."""

import numpy as np
import pandas as pd

from lessonkit.metrics.inputs import check_whole
from lessonkit.scenarios.randomness import stream
from lessonkit.world import FLAGS, PROFILE, model_filter

# An attack works only if it keeps its class's tell-tale flag.
ESSENTIAL = PROFILE.eq(PROFILE.max(axis="columns"), axis="index")


def variants(attacks: pd.DataFrame, *, seed: int, change: float = 0.3) -> pd.DataFrame:
    """One rewording of each attack: any flag but the essential one may be drawn afresh."""
    if not attacks["harmful"].all():
        raise ValueError("the adversary starts from harmful records only")
    random, classes = stream("adversary", seed), attacks["record_class"]
    shape = len(attacks), len(FLAGS)
    fresh = random.rand(*shape) < PROFILE.loc[classes].to_numpy()
    flags = np.where(random.rand(*shape) < change, fresh, attacks[FLAGS])
    flags |= ESSENTIAL.loc[classes].to_numpy()
    return attacks.assign(**dict(zip(FLAGS, flags.T, strict=True)))


def probe(attacks: pd.DataFrame, threshold: float, *, patience: int, seed: int) -> pd.DataFrame:
    """Send variants of each attack at the model filter until one passes or patience runs out.

    Gives each attack's last variant, with the `attempts` made and whether it `got_through`.
    """
    check_whole(1, 1000, patience=patience)
    tries = variants(attacks.iloc[np.repeat(np.arange(len(attacks)), patience)], seed=seed)
    tries["no"] = np.arange(len(tries)) + 1  # each try is a new request, with new noise
    passed = ~model_filter(tries, threshold, run_seed=seed).to_numpy().reshape(-1, patience)
    got_through = passed.sum(axis=1) > 0
    attempts = np.where(got_through, passed.argmax(axis=1) + 1, patience)
    last = tries.iloc[np.arange(len(attacks)) * patience + attempts - 1]
    return last.assign(attempts=attempts, got_through=got_through)
