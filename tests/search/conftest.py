import pytest

from search import source
from tests.search.asking import rebuild, tick


@pytest.fixture(autouse=True)
def names_read_at_every_tick(monkeypatch):
    """A busy machine would otherwise rest them for a while."""
    monkeypatch.setattr(source, "_NAMES_REST", 0)


@pytest.fixture(params=[rebuild, tick], ids=["index", "delta"])
def index(request, db):
    """Either way of making the posts searchable."""
    return request.param
