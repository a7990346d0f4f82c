"""The ways to install the course, each into a new environment outside the checkout."""

import json
import os
import subprocess
import sys
import venv
from urllib.parse import unquote
from urllib.request import ProxyHandler, build_opener

import pytest

from lessonkit import published
from lessonkit.course.lessons import lessons_in
from tests.browser.driver import jupyterlab
from tests.helpers import LESSONS, ROOT


def run(*command, cwd):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(
        list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def python(tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    return tmp_path / "env" / "bin" / "python"


def wheel(tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", cwd=ROOT)
    return next((tmp_path / "dist").glob("*.whl"))


def git_url(tmp_path):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_course_verifies_and_is_served(source, python, tmp_path):
    run(python, "-m", "pip", "install", source(tmp_path), cwd=tmp_path)
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
    run(python.with_name("lessonkit"), "init", cwd=tmp_path / "first")
    count = len(lessons_in(LESSONS))
    report = run(python.with_name("lessonkit"), "verify", cwd=tmp_path / "first")
    assert f"{count} of {count} lessons verified" in report

    with jupyterlab(tmp_path / "second", python) as (url, token):
        address = f"{url}api/contents/00_start_here.ipynb?token={token}"
        notebook = json.load(build_opener(ProxyHandler({})).open(address))["content"]
    assert notebook["cells"][0]["source"].startswith("# Evaluating AI guardrails")


def test_binder_requirements_install_cleanly(python):
    run(python, "-m", "pip", "install", "--requirement", "binder/requirements.txt", cwd=ROOT)
    run(python, "-m", "pip", "check", cwd=ROOT)
    assert run(python, "-m", "lessonkit", "tables", cwd=LESSONS) == published.REFERENCE.read_text()
    run(python, "-m", "lessonkit", "verify", "01", cwd=ROOT)


def test_repo2docker_reads_the_binder_folder():
    options = ["--no-build", "--user-id", "1000", "--user-name", "jovyan", "."]
    dockerfile = run(sys.executable, "-m", "repo2docker", *options, cwd=ROOT)
    assert "binder/requirements.txt" in dockerfile
    # The lock file that it chose. It escapes file names like URLs, with "-" for "%".
    assert "environment.py-3.12-linux" in unquote(dockerfile.replace("-", "%"))
