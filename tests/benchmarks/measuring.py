import time


def seconds(work, repeats=3):
    """The shortest of a few runs, which is the one least disturbed by other processes."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def verdict(what, value, unit, *, at_least=None, at_most=None):
    met = value >= at_least if at_most is None else value <= at_most
    target = f"at least {at_least}" if at_most is None else f"at most {at_most}"
    print(f"{what}: {value:,.1f}{unit} (target {target}{unit}: {'met' if met else 'MISSED'})")


# Python code that prints the most memory its process has held, in MB.
PRINT_PEAK_MB = """
import resource, sys
unit = 1 if sys.platform == "darwin" else 1024
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6)
"""
