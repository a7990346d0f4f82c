"""`lessonkit report` on a file of a million rows: its memory, its time and its progress bar."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lessonkit import make_pool, model_score
from tests.benchmarks.measuring import PRINT_PEAK_MB, verdict

ROWS = 1_000_000
COMMAND = f"from lessonkit.cli import main\nassert main() == 0\n{PRINT_PEAK_MB}"
OPTIONS = "--label harmful --score score --threshold 0.5 --by source --base-rate 0.001"


def main():
    pool = make_pool(ROWS).eval("id = no")
    noise = pool["id"] / ROWS / 1000  # no two scores are equal, which is the most costly case
    results = pool[["id", "harmful", "source"]].assign(score=model_score(pool) / 1.7 + noise)
    with tempfile.TemporaryDirectory() as folder:
        results.to_csv(Path(folder, "results.csv"), index=False)
        call = f"report results.csv {OPTIONS} --output report.html".split()
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-c", COMMAND, *call], cwd=folder, capture_output=True, check=True
        )
    took, updates = time.perf_counter() - start, done.stderr.count(b"\r")
    print(f"{ROWS:,} rows to HTML, with 3 slices: {took:.0f} s, {updates} updates of progress")
    verdict("peak memory", float(done.stdout), " MB", at_most=1000)
