import pytest
from hypothesis import settings

import reporter
from tests.makers import text_of

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of `make test`; run by `make test-slow`")


@pytest.fixture
def read(tmp_path):
    """Builds the HTML of an input and returns its text."""

    def build(inputs, **options):
        return text_of(reporter.build(inputs, tmp_path, formats="html", **options).paths["html"])

    return build
