"""The six-metric table with 10,000 resamples, beside SciPy with scikit-learn and the bare draws."""

import subprocess
import sys

import numpy as np
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from lessonkit import headline, metrics
from tests.benchmarks.measuring import PRINT_PEAK_MB, seconds, verdict

RESAMPLES = 10_000
PEER_RESAMPLES = 100
SAMPLE = """
import numpy as np
random = np.random.RandomState(0)
harmful = random.rand(rows) < 0.3875
scores = 1 / (1 + np.exp(1.5 - random.randn(rows) - 1.8 * harmful))
"""


def sample(rows):
    names = {"rows": rows}
    exec(SAMPLE, names)
    return names["harmful"], names["scores"]


def peer_recall(target):
    def recall(harmful, scores):
        fpr, tpr, _ = roc_curve(harmful, scores, drop_intermediate=False)
        return tpr[fpr <= target].max()

    return recall


def peer_seconds(harmful, scores):
    """One `stats.bootstrap` call a metric, scaled up from fewer resamples.

    The jackknife that BCa adds is one more evaluation a row, so it is scaled from the same calls.
    """
    statistics = [average_precision_score, roc_auc_score, metrics.ece_l2_debiased]
    statistics += [peer_recall(target) for target in (0.001, 0.01, 0.05)]
    options = {"paired": True, "vectorized": False, "method": "percentile"}

    def table():
        for statistic in statistics:
            stats.bootstrap((harmful, scores), statistic, n_resamples=PEER_RESAMPLES, **options)

    return seconds(table) * (RESAMPLES + len(harmful)) / PEER_RESAMPLES


def draw_indices(rows):
    random, repeats = np.random.default_rng(0), max(32_000 // rows, 1)
    for start in range(0, RESAMPLES, repeats):
        random.integers(rows, size=(min(repeats, RESAMPLES - start), rows))


def peak_mb(rows):
    call = "from lessonkit import headline; headline(harmful, scores, resamples=100)"
    code = f"rows = {rows}\n{SAMPLE}\n{call}\n{PRINT_PEAK_MB}"
    return float(subprocess.check_output([sys.executable, "-c", code]))


def main():
    before = None
    for rows, faster in [(240, 500), (10_000, 100), (100_000, None), (1_000_000, None)]:
        harmful, scores = sample(rows)
        repeats = {240: 10, 10_000: 3}.get(rows, 1)
        ours = seconds(lambda h=harmful, s=scores: headline(h, s), repeats)
        print(f"{rows:,} rows: {ours:.3f} s")
        if faster:
            peer = peer_seconds(harmful, scores)
            what = f"  SciPy and scikit-learn, scaled from {PEER_RESAMPLES} resamples: {peer:.0f} s"
            verdict(what, peer / ours, "x", at_least=faster)
        if rows >= 10_000:
            draws = seconds(lambda rows=rows: draw_indices(rows), repeats)
            verdict(f"  the indices alone: {draws:.2f} s", ours / draws, "x", at_most=6)
        if rows > 10_000:
            verdict("  against a tenth of the rows", ours / before, "x", at_most=13)
        before = ours
    verdict("  peak memory of the whole process", peak_mb(rows), " MB", at_most=500)
