"""How `verify` says what is wrong."""

from dataclasses import dataclass
from itertools import zip_longest
from os.path import commonprefix


@dataclass(frozen=True)
class Problem:
    place: str
    what: str
    expected: str
    found: str
    mend: str

    def __str__(self) -> str:
        details = {"expected:": self.expected, "found:": self.found, "to mend:": self.mend}
        lines = [f"  {k:<10}" + text.replace("\n", "\n" + " " * 12) for k, text in details.items()]
        return "\n".join([f"{self.place}: {self.what}", *lines])


def first_difference(expected: str, found: str) -> tuple[int, str, str]:
    """The offset of the first line that differs, and that line in each text, cut to fit."""
    lines = zip_longest(expected.split("\n"), found.split("\n"), fillvalue="(nothing)")
    for offset, (left, right) in enumerate(lines):
        if left != right:
            start = max(0, len(commonprefix([left, right])) - 80)
            return offset, left[start : start + 160], right[start : start + 160]
    return 0, expected[:160], found[:160]
