"""A class runs lesson 1 at once on JupyterHub: does each get the tables, and in how much memory?"""

import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from lessonkit import published
from tests.benchmarks.hub import Hub, Student
from tests.benchmarks.measuring import seconds, verdict
from tests.helpers import LESSON_1, ROOT

STUDENTS = 20


def megabytes(processes, kind):
    """RSS counts shared libraries in full for each process, and PSS divides them fairly."""
    return sum(getattr(process.memory_full_info(), kind) for process in processes) / 1e6


def report_memory(hub):
    servers = [child for child in hub.children() if "singleuser" in " ".join(child.cmdline())]
    assert len(servers) == STUDENTS
    for kind in ("rss", "pss"):
        server = statistics.mean(megabytes([one], kind) for one in servers)
        kernel = statistics.mean(megabytes(one.children(), kind) for one in servers)
        print(f"{kind.upper()} for each student: server {server:.0f} MB, kernel {kernel:.0f} MB")
    others = [hub, *(child for child in hub.children() if child not in servers)]
    print(f"RSS of the hub and its proxy: {megabytes(others, 'rss'):.0f} MB")


def main():
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(STUDENTS) as at_once:
        hub, printed = Hub(Path(folder)), []
        students = [Student(hub, f"student-{number}") for number in range(STUDENTS)]
        with hub.running() as process:
            arrive = seconds(
                lambda: list(at_once.map(lambda s: s.arrive(ROOT.as_uri()), students)), repeats=1
            )
            run = seconds(
                lambda: printed.extend(at_once.map(lambda s: s.run_all(LESSON_1), students)),
                repeats=1,
            )
            print(f"{STUDENTS} students at once: {arrive:.0f} s to arrive, {run:.0f} s to Run All")
            report_memory(psutil.Process(process.pid))
    tables = published.reference_tables()
    right = sum(all(table in text for table in tables) for text in printed)
    verdict("students with all the published tables", right, "", at_least=STUDENTS)
