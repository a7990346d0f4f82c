"""Opening the course in JupyterLab."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from lessonkit.course.lessons import START_PAGE, course_folder, init

# Left to itself, JupyterLab looks online for news, updates and extensions.
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


def lab(jupyter_options: Sequence[str]) -> None:
    """Serve the course on its start page until JupyterLab is stopped."""
    from jupyterlab.labapp import main as run_jupyterlab

    folder = course_folder()
    if folder is None:
        init(Path())
        folder = Path("lessons")
    options = [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{START_PAGE}",
        *OFFLINE,
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # usual in a container
        print("You are root, so the notebooks will run as root too.", file=sys.stderr)
        options.append("--allow-root")
    run_jupyterlab([*options, *jupyter_options])
