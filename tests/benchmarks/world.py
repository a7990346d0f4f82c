"""Drawing and scoring records, beside a plain loop that gives the same scores."""

from lessonkit import make_pool, model_score
from lessonkit.world import SEED
from tests.benchmarks.measuring import seconds, verdict
from tests.world import plain

SIZE = 200_000


def vectorised():
    return model_score(make_pool(SIZE))


def loop():
    records = [plain.record(position, SEED) for position in range(SIZE)]
    return [plain.score(record, SEED) for record in records]


def main():
    assert vectorised().tolist() == loop()
    ours, theirs = seconds(vectorised), seconds(loop)
    print(f"{SIZE:,} records: {ours * 1000:.0f} ms, against {theirs * 1000:.0f} ms for the loop")
    verdict("faster by", theirs / ours, "x", at_least=50)
