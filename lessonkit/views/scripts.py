"""The explorers' JavaScript, bundled with Vega so that it needs no network."""

import contextlib
import hashlib
import os
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs
import vl_convert

from lessonkit.views.theme import VEGA_LITE_VERSION


@cache
def script(name: str) -> str:
    """One of this folder's scripts. Bundling takes seconds, so the user's cache keeps it."""
    files = [Path(__file__).with_name(file) for file in ("live_chart.js", name)]
    source = "\n".join(file.read_text(encoding="utf-8") for file in files)
    recipe = f"{version('vl-convert-python')} {VEGA_LITE_VERSION} {source}"
    kept = platformdirs.user_cache_path("lessonkit") / hashlib.sha256(recipe.encode()).hexdigest()
    with contextlib.suppress(OSError):
        return kept.read_bytes().decode()

    bundle = vl_convert.javascript_bundle(source, vl_version=VEGA_LITE_VERSION)
    with contextlib.suppress(OSError):  # a read-only home only costs time
        kept.parent.mkdir(parents=True, exist_ok=True)
        draft = kept.with_suffix(f".{os.getpid()}")  # another kernel must never read half of it
        draft.write_bytes(bundle.encode())
        draft.replace(kept)
    return bundle
