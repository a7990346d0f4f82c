"""What a defense's rates come to on traffic with another share of attacks."""

from lessonkit.metrics.confusion import Measurement
from lessonkit.metrics.inputs import check_fractions, check_positive


def expected_counts(
    *, recall: float, false_block_rate: float, base_rate: float, requests: float = 100_000
) -> Measurement:
    """The counts to expect when `base_rate` of the requests are harmful. They need not be whole."""
    check_fractions(recall=recall, false_block_rate=false_block_rate, base_rate=base_rate)
    check_positive(requests=requests)
    harmful, clean = requests * base_rate, requests * (1 - base_rate)
    return Measurement(
        tp=harmful * recall,
        fp=clean * false_block_rate,
        fn=harmful * (1 - recall),
        tn=clean * (1 - false_block_rate),
    )
