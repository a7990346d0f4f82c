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


# Python code that prints the most memory its process has held, in MB. It needs Linux:
# `getrusage` would report the parent's peak if that were higher.
PRINT_PEAK_MB = """
with open("/proc/self/status") as status:
    print(next(int(line.split()[1]) for line in status if "VmHWM" in line) * 1024 / 1e6)
"""
