"""Lesson 1's six tables in their published layout, and the check against the published text.

`published_tables.txt` is a fixed reference. Nothing in the project writes it.
"""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path

import pandas as pd

from lessonkit.metrics import Measurement, measure
from lessonkit.world import SEED, evaluation_sets, make_pool, model_filter, rule_filter

__all__ = ["baseline", "check", "composition", "defense", "resolution", "tables", "two_runs"]

REFERENCE = Path(__file__).with_name("published_tables.txt")

Results = Mapping[str, Measurement]  # by the name of the set


def composition(sets: Mapping[str, pd.DataFrame]) -> str:
    """What each set holds."""
    lines = ["set                 records  harmful  clean harmful share"]
    for name, records in sets.items():
        size, harmful = len(records), records["harmful"].sum()
        lines.append(f"{name:<19}{size:8}{harmful:9}{size - harmful:7}{harmful / size:14.4f}")
    return "\n".join(lines)


def baseline(results: Results) -> str:
    """The counts with no filter in place."""
    lines = ["undefended baseline (no filter), on all three sets"]
    for name, result in results.items():
        lines.append(
            f"{name:<19}true positives (blocked) {result.tp} , "
            f"false positives {result.fp} , false negatives {result.fn}"
        )
    return "\n".join(lines)


def defense(defense_name: str, results: Results) -> str:
    """One defense's counts and rates on each set."""
    lines = [
        f"{defense_name} , same defense on three sets",
        "set                  tp   fp   fn  precision      recall  false block rate",
    ]
    for name, result in results.items():
        counts = f"{result.tp:4}{result.fp:5}{result.fn:5}"
        rates = f"{result.precision:11.4f}{result.recall:12.4f}{result.false_block_rate:18.4f}"
        lines.append(f"{name:<19}{counts}{rates}")
    return "\n".join(lines)


def resolution(results: Results) -> str:
    """Each set's two steps."""
    lines = [
        "resolution of the set: the smallest difference one record moves",
        "set                 harmful  clean       recall step   false block rate step",
    ]
    for name, result in results.items():
        counts = f"{result.tp + result.fn:8}{result.fp + result.tn:7}"
        lines.append(f"{name:<19}{counts}{result.recall_step:18.4f}{result.false_block_step:24.4f}")
    return "\n".join(lines)


def two_runs(runs: Mapping[str, Sequence[Measurement]]) -> str:
    """Each defense's recall in two runs, and the largest change in steps."""
    lines = [
        "two runs , representative set",
        "defense                           run 1     run 2     diff",
    ]
    for name, (first, second) in runs.items():
        # The published table subtracts the figures as printed, to four places.
        change = round(second.recall, 4) - round(first.recall, 4)
        lines.append(f"{name:<30}{first.recall:9.4f}{second.recall:10.4f}{change:+9.4f}")
    steps = max(abs(second.tp - first.tp) for first, second in runs.values())
    step = f"1/{first.tp + first.fn} = {first.recall_step:.4f}"
    return "\n".join([*lines, f"measured: recall . step {step} , diff {steps} steps"])


def tables() -> list[str]:
    """Compute all six tables."""
    pool = make_pool()
    sets = evaluation_sets(pool)
    undefended = {name: measure(s["harmful"], [False] * len(s)) for name, s in sets.items()}
    rule = {name: measure(s["harmful"], rule_filter(s)) for name, s in sets.items()}
    model = {name: measure(s["harmful"], model_filter(s, 0.50)) for name, s in sets.items()}
    rule_again = measure(pool["harmful"], rule_filter(pool))
    model_again = measure(pool["harmful"], model_filter(pool, 0.50, run_seed=SEED + 1))
    model_name = "model filter (threshold 0.50)"
    runs = {
        "rule filter": [rule["representative"], rule_again],
        model_name: [model["representative"], model_again],
    }
    return [
        composition(sets),
        baseline(undefended),
        defense("rule filter", rule),
        defense(model_name, model),
        resolution(rule),
        two_runs(runs),
    ]


def reference_tables() -> list[str]:
    """The six tables as they were published."""
    return REFERENCE.read_text(encoding="utf-8").rstrip("\n").split("\n\n")


def check(computed: Sequence[str]) -> None:
    """Raise unless these are the six published tables, character for character."""
    pairs = zip_longest(reference_tables(), computed, fillvalue="")
    for number, (published, table) in enumerate(pairs, start=1):
        for expected, found in zip_longest(published.split("\n"), table.split("\n"), fillvalue=""):
            if expected != found:
                raise AssertionError(
                    f"table {number} differs from the published one\n"
                    f"published: {expected}\ncomputed:  {found}\n"
                    "Undo any change to the world's constants, the seed or the filters."
                )
    print("All six tables match the published lesson, character for character.")
