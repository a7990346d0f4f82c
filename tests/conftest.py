import pytest
from hypothesis import settings

from tests.helpers import copy_course

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def course(tmp_path):
    """A copy of the lessons, in `tmp_path/lessons`, that a test may damage."""
    return copy_course(tmp_path)
