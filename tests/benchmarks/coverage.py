"""How often each default 95% interval holds the truth, and its mean width, by simulation."""

import itertools
import os
from multiprocessing import Pool

import numpy as np

from lessonkit import compare, headline
from tests.benchmarks.measuring import verdict
from tests.metrics.populations import Detector, covers, study

STUDIES = int(os.environ.get("STUDIES", 1000))
RESAMPLES = 2000
COLUMNS = ["AUPRC", "AUROC", "Recall at 0.1%", "at 1%", "at 5%", "ECE"]
EXCUSES = "Finer than the set|nearly perfect"


def simulate(case):
    """For `headline` and `compare`, each study's cover, width and excuse for each metric."""
    rows, auroc, tied, calibrated = case
    a, b = Detector(auroc, tied, calibrated), Detector(auroc - 0.04, tied)
    results = {"headline": [], "compare": []}
    for seed in range(STUDIES):
        harmful, *scores = study(seed, rows, a, b)
        options = {"resamples": RESAMPLES, "seed": seed}
        for name, table, truth in [
            ("headline", headline(harmful, scores[0], **options), a.truth),
            ("compare", compare(harmful, *scores, **options), a.truth - b.truth),
        ]:
            excused = table["note"].str.contains(EXCUSES)
            results[name].append([covers(table, truth), table["high"] - table["low"], excused])
    return {name: np.array(found, dtype=float) for name, found in results.items()}


def main():
    cases = list(itertools.product([240, 2400], [0.9], [False, True], [True, False]))
    cases += [(240, 0.97, False, True), (240, 0.99, False, True)]
    with Pool(2) as pool:
        results = pool.map(simulate, cases[::-1], chunksize=1)[::-1]
    print(f"{STUDIES:,} studies a row, {RESAMPLES:,} resamples each. * has a note in 9 of 10.")
    for name in ("headline", "compare"):
        print(f"\n| `{name}` | {' | '.join(COLUMNS)} |\n|:--|{'--:|' * len(COLUMNS)}")
        lowest = 1
        for (rows, auroc, tied, calibrated), result in zip(cases, results, strict=True):
            covered, width, excused = np.nanmean(result[name], axis=0)
            lowest = min(lowest, *covered[excused < 0.9])
            marks = np.where(excused < 0.9, "", "*")
            cells = map("{:.1%}{} ({:.2f})".format, covered, marks, width)
            kind = ["tied"] * tied + ["miscalibrated"] * (not calibrated)
            kind += [f"AUROC {auroc}"] * (auroc != 0.9)
            print(f"| {', '.join([f'{rows:,} rows', *kind])} | {' | '.join(cells)} |")
        verdict("\nlowest coverage without a note", 100 * lowest, "%", at_least=92)
