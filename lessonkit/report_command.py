"""The options of `lessonkit report`, and where its output goes."""

import argparse
import io
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from lessonkit.course.lessons import UsageError

if TYPE_CHECKING:  # every command loads these options, so `practice` is imported only when used
    from lessonkit.practice import Report

FORMAT_OF = {".json": "json", ".html": "html", ".htm": "html"}
PASSED_ON = [
    "label",
    "score",
    "verdict",
    "positive",
    "threshold",
    "by",
    "group",
    "base_rate",
    "resamples",
    "sheet",
]


def number(text: str) -> float:
    from lessonkit.practice.columns import read_number

    if math.isnan(value := read_number(text)):
        raise ValueError(text)
    return value


def add_report_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("file", metavar="FILE", type=Path, help="the results")
    add("--label", metavar="COL", required=True, help="the truth")
    add("--score", metavar="COL", action="append", help="higher is riskier; may be repeated")
    add("--verdict", metavar="COL", action="append", help="blocked or not; may be repeated")
    add(
        "--positive",
        metavar="VALUE",
        action="append",
        help="the label or verdict that means harmful, if not 1 or true; may be repeated",
    )
    add(
        "--confidence",
        metavar=("SCORE_COL", "VERDICT_COL"),
        nargs=2,
        action="append",
        help="read SCORE_COL as a classifier's confidence in VERDICT_COL, and turn it into risk",
    )
    add("--threshold", metavar="T", type=number, help="block at a score of T or more")
    add("--by", metavar="COL", help="also report each value of this column")
    add("--group", metavar="COL", help="rows with one value here are related")
    add(
        "--base-rate", metavar="R", type=number, help="your traffic's harmful share: 0.001 or 0.1%%"
    )
    add("--resamples", metavar="N", type=int, default=10_000, help="default: 10000")
    add("--sheet", metavar="NAME", help="the workbook's sheet, if several would do")
    add("--format", choices=["text", "json", "html"], help="default: by PATH's ending, or text")
    add("--output", metavar="PATH", type=Path, help="default: print it")


def write_report(arguments: argparse.Namespace) -> None:
    from lessonkit.practice import ReportError, report

    output = arguments.output and arguments.output.expanduser()
    if output:
        _check_output(output, arguments.file.expanduser())
    try:
        found = report(
            arguments.file,
            **{name: getattr(arguments, name) for name in PASSED_ON},
            confidence=dict(arguments.confidence or []),
            progress=True,
        )
    except ReportError as error:
        raise UsageError(str(error)) from None
    text = _laid_out(found, arguments.format or FORMAT_OF.get(output and output.suffix.lower()))
    if output:
        output.write_text(text, encoding="utf-8")
        print(f"Wrote {output}. Warnings: {len(found.warnings)}.", file=sys.stderr)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):  # JSON and HTML are UTF-8 whatever the terminal is
        encoding = "utf-8" if arguments.format in ("json", "html") else None
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    print(text, end="")


def _check_output(output: Path, source: Path) -> None:
    """Fail before the long work, and never write over the input, even through a link."""
    if output.exists() and source.exists() and output.samefile(source):
        raise UsageError("--output names the input file, which is never overwritten")
    if output.is_dir() or not output.parent.is_dir():
        raise UsageError(f"--output must be a file in a folder that exists, not {str(output)!r}")


def _laid_out(found: "Report", format: str | None) -> str:
    if format == "json":
        return found.to_json() + "\n"
    from lessonkit import views  # slow to import

    return views.report_html(found) if format == "html" else views.report_text(found)
