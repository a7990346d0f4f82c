import hashlib

import pytest

from lessonkit import published
from tests.helpers import lessonkit


def test_the_reference_is_the_published_text():
    digest = hashlib.sha256(published.REFERENCE.read_bytes()).hexdigest()
    assert digest == "34ddb9609a999a9d9f9652a4523926829d2609d158350b34bcf97c2135b65060"


def test_the_command_prints_the_published_tables(tmp_path):
    assert lessonkit("tables", cwd=tmp_path).stdout == published.REFERENCE.read_text()


def test_check_names_the_table_that_differs():
    tables = published.tables()
    with pytest.raises(AssertionError, match="table 6 differs"):
        published.check(tables[:5])
    tables[2] = tables[2].replace("0.9136", "0.9137")
    with pytest.raises(AssertionError, match=r"(?s)table 3 differs.*0\.9136.*0\.9137"):
        published.check(tables)
