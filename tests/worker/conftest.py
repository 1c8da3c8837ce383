import os

import pytest
from django.db import connection

from blogrec.core.registry import JOBS
from deploy.testing.hadoop import TwoNodeCluster
from tests.factories import make_post, make_user, read
from tests.worker.processes import Processes, hanging
from tests.worker.toy.files import Files
from tests.worker.toy.roll_up import RollUp, Total
from worker.pipeline import run_job
from worker.stages import Runner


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


@pytest.fixture
def time_ends_on_hang(monkeypatch):
    """The run's time is up once its task hangs, however long a busy machine takes to get there.

    Gives the pids of the tasks that were seen to hang.
    """
    watch, seen = Runner._watch, []

    def watch_marker(runner, *arguments):
        if pid := hanging():
            seen.append(pid)
            runner.deadline = 0
        watch(runner, *arguments)

    monkeypatch.setattr(Runner, "_watch", watch_marker)
    return seen


@pytest.fixture
def processes(transactional_db, tmp_path):
    started = Processes(tmp_path)
    yield started
    started.kill_all()


@pytest.fixture
def cluster():
    found = TwoNodeCluster.current()
    assert "HADOOP_CONF_DIR" in os.environ and found.running(), "Run `make test-hadoop`."
    # Whatever an earlier test has killed.
    found.start(*found.daemons)
    return found
