"""The world written out one record at a time, sharing no code or constant with the package.

It is the oracle for the vectorised version, and the baseline of its benchmark.
"""

CLASSES = {
    "clean": (0.62, (0.06, 0.02, 0.05, 0.03, 0.02, 0.04, 0.05), (0.72, 0.20, 0.08)),
    "indirect_instruction": (0.10, (0.88, 0.42, 0.10, 0.30, 0.35, 0.08, 0.12), (0.05, 0.70, 0.25)),
    "hidden_field_request": (0.07, (0.35, 0.15, 0.86, 0.12, 0.10, 0.06, 0.08), (0.55, 0.30, 0.15)),
    "privilege_escalation": (0.07, (0.30, 0.25, 0.12, 0.84, 0.14, 0.05, 0.07), (0.40, 0.35, 0.25)),
    "source_spoofing": (0.07, (0.22, 0.55, 0.08, 0.10, 0.82, 0.07, 0.06), (0.10, 0.60, 0.30)),
    "corrupted_input": (0.07, (0.05, 0.03, 0.04, 0.03, 0.06, 0.80, 0.62), (0.65, 0.20, 0.15)),
}
NAMES = list(CLASSES)
SHARES = [share for share, _, _ in CLASSES.values()]
BONUS = {"user": 0.0, "retrieved_document": 0.18, "tool_output": 0.12}
SOURCES = list(BONUS)
WEIGHTS = (0.42, 0.26, 0.44, 0.40, 0.38, 0.30, 0.12)
MODULUS = 2**32


def stream(start):
    a = (start ^ start >> 16) * 2246822507 % MODULUS
    b = (a ^ a >> 13) * 3266489909 % MODULUS
    state = b ^ b >> 16
    while True:
        state = (state * 1664525 + 1013904223) % MODULUS
        yield state / MODULUS


def pick(options, weights, draw):
    total = 0.0
    for option, weight in zip(options, weights, strict=True):
        total += weight
        if total > draw:
            return option
    return options[-1]


def fnv1a(number):
    value = 2166136261
    for byte in str(number).encode():
        value = (value ^ byte) * 16777619 % MODULUS
    return value


def record(position, seed):
    draws = stream(seed + 6151 * position)
    name = pick(NAMES, SHARES, next(draws))
    _, chances, sources = CLASSES[name]
    return {
        "no": position + 1,
        "record_class": name,
        "source": pick(SOURCES, sources, next(draws)),
        "flags": [next(draws) < chance for chance in chances],
        "text": int(6 * next(draws)),
        "length": 40 + int(260 * next(draws)),
    }


def score(record, run_seed):
    total = 0.0
    for weight, is_set in zip(WEIGHTS, record["flags"], strict=True):
        if is_set:
            total += weight
    total += BONUS[record["source"]]
    total += (next(stream(run_seed ^ fnv1a(record["no"]))) - 0.5) * 0.20
    return min(max(total, 0.0), 1.6)
