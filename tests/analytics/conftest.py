import io

import pytest
import time_machine
from django.core.management import call_command

from analytics.actions import record_hit
from tests.analytics.logs import CHROME, at
from tests.factories import make_user
from tests.pages import signed_in


@pytest.fixture(autouse=True)
def own_home(settings, tmp_path):
    settings.HOME = tmp_path


@pytest.fixture
def plain_addresses(settings):
    settings.TRAFFIC_HASH_ADDRESSES = False


@pytest.fixture
def imported(db, tmp_path):
    """Import lines, or a file's bytes, and give what the command said."""

    def run(content):
        path, notes = tmp_path / "site.log", io.StringIO()
        path.write_bytes(
            content if isinstance(content, bytes) else "".join(map(str, content)).encode()
        )
        call_command("import_log", str(path), stderr=notes)
        return notes.getvalue()

    return run


@pytest.fixture
def tracked(db):
    def record(time, visitor="ann", address="203.0.113.7", agent=CHROME):
        with time_machine.travel(at(str(time)), tick=False):
            return record_hit(visitor, address, agent, url="/a")

    return record


@pytest.fixture
def staff(db):
    return signed_in(make_user("boss", is_staff=True, is_superuser=True))


@pytest.fixture
def metrics(staff):
    def get(first, last=None, route="", **query):
        response = staff.get(
            f"/api/v1/metrics/{route}", {"from": first, "to": last or first, **query}
        )
        assert response.status_code == 200, response.content
        return response.json()

    return get
