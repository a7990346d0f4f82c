import re

from tests.helpers import ROOT, lessonkit

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("lessons/**/*.md")]


def test_a_lesson_can_be_added_by_following_the_page(course):
    page = (ROOT / "docs" / "writing.md").read_text("utf-8")
    files = re.findall(r"^`(lessons/\S+)` .*?```\w+\n(.*?)```", page, re.DOTALL | re.MULTILINE)
    assert len(files) == 3
    for name, text in files:
        (course.parent / name).write_text(text, encoding="utf-8")
    for command in ("build", "verify"):
        result = lessonkit(command, "20", cwd=course.parent)
        assert result.returncode == 0, result.stdout + result.stderr
    assert "Not attempted" in (course / "20_coins.ipynb").read_text("utf-8")


def test_links_lead_to_files_and_headings():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https://)([^)]+)\)", page.read_text("utf-8")):
            name, _, anchor = target.partition("#")
            path = page.parent / name if name else page
            assert path.exists(), f"{page}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
                assert anchor in slugs, f"{page}: {target}"
