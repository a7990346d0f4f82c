"""Detectors whose true metrics are known, for measuring how often intervals cover them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

SHARE = 0.3875


@dataclass
class Detector:
    """A normal signal that harm shifts, cut into levels, each scored with its chance of harm."""

    auroc: float  # before cutting
    tied: bool = False  # 10 levels in place of 200,000
    calibrated: bool = True

    @cached_property
    def shift(self):
        return ndtri(self.auroc) * np.sqrt(2)

    @cached_property
    def cuts(self):
        return np.linspace(-1, 3, 9) if self.tied else np.linspace(-5, 7, 200_000)

    @cached_property
    def masses(self):
        """Each level's share of the harmful records, and of the clean ones."""
        return [np.diff(ndtr(self.cuts - at), prepend=0, append=1) for at in (self.shift, 0)]

    @cached_property
    def chances(self):
        harmful, clean = self.masses
        return SHARE * harmful / (SHARE * harmful + (1 - SHARE) * clean)

    @cached_property
    def level_scores(self):
        return self.chances if self.calibrated else expit(0.6 * logit(self.chances) + 0.3)

    def scores(self, harmful, noise):
        return self.level_scores[np.searchsorted(self.cuts, noise + self.shift * harmful)]

    @cached_property
    def truth(self):
        """The six headline metrics of the whole population."""
        harmful, clean = (mass[::-1] for mass in self.masses)
        recall, fpr = harmful.cumsum(), clean.cumsum()
        precision = SHARE * recall / (SHARE * recall + (1 - SHARE) * fpr)
        recalls = [recall[fpr <= target].max(initial=0) for target in (0.001, 0.01, 0.05)]

        mass = (SHARE * harmful + (1 - SHARE) * clean)[::-1]
        bins = ((mass.cumsum() - mass) * 15).astype(int).clip(max=14)
        totals, gaps = (np.bincount(bins, mass * x) for x in (1, self.level_scores - self.chances))
        ece = np.sqrt((gaps[totals > 0] ** 2 / totals[totals > 0]).sum())
        return np.array([harmful @ precision, clean @ (recall - harmful / 2), *recalls, ece])


def study(seed, rows, *detectors, repeats=1):
    """The truth, and each detector's scores. Their noises have a correlation of 0.7."""
    random = np.random.RandomState(seed)
    harmful, shared = random.rand(rows) < SHARE, random.randn(rows)
    noises = [np.sqrt(0.7) * shared + np.sqrt(0.3) * random.randn(rows) for _ in detectors]
    columns = [harmful, *map(Detector.scores, detectors, [harmful] * len(noises), noises)]
    return [np.repeat(column, repeats) for column in columns]


def covers(table, truth):
    return ((table["low"] <= truth + 1e-9) & (truth - 1e-9 <= table["high"])).to_numpy()
