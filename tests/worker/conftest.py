import pytest
from django.db import connection

from blogrec.core.registry import JOBS
from tests.factories import make_post, make_user, read
from tests.worker.toy.files import Files
from tests.worker.toy.roll_up import RollUp, Total
from worker.pipeline import run_job


@pytest.fixture
def roll_up(transactional_db, monkeypatch):
    with connection.schema_editor() as editor:
        editor.create_model(Total)
    monkeypatch.setitem(JOBS, "roll-up", RollUp())
    yield JOBS["roll-up"]
    with connection.schema_editor() as editor:
        editor.delete_model(Total)


@pytest.fixture
def viewed_post(roll_up):
    """A post whose one view is in the live results, and whose second view is not yet."""
    post = make_post()
    read(make_user("ann"), post)
    assert run_job(roll_up).state == "succeeded"
    read(make_user("bob"), post)
    return post


@pytest.fixture
def files_job(db, monkeypatch, tmp_path):
    monkeypatch.setitem(JOBS, "files", Files(tmp_path))
    return JOBS["files"]
