"""Sphinx's settings for the course site."""

project = "Evaluating AI guardrails"
author = "the lessonkit authors"
copyright = "2026. The lessons are CC BY-SA 4.0"

extensions = ["myst_nb"]
nb_execution_mode = "off"  # the stored outputs are the verified ones
myst_heading_anchors = 3

html_theme = "sphinx_book_theme"
html_title = project
html_copy_source = False
html_static_path = ["_static"]
html_css_files = ["course.css"]
html_js_files = [("explorers.js", {"defer": "defer"})]
html_theme_options = {"use_download_button": False, "use_fullscreen_button": False}
