import pytest

from deploy.testing import MySQL, Redis


@pytest.fixture
def mysql(tmp_path):
    """A server of the test's own, which it may stop."""
    server = MySQL(tmp_path / "mysql")
    server.start()
    yield server
    server.kill()


@pytest.fixture
def redis(tmp_path):
    with Redis(tmp_path / "redis") as server:
        yield server
