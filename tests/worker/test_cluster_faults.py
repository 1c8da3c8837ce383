import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from blogrec.core.models import Run
from deploy.hadoop.host import wait_until
from tests.worker import yarn
from tests.worker.processes import hanging_pid, is_gone
from tests.worker.toy.roll_up import marker, served
from worker.pipeline import run_job

pytestmark = pytest.mark.hadoop


@pytest.fixture(autouse=True)
def on_hadoop(cluster, viewed_post, settings):
    settings.JOB_RUNNER = "hadoop"


def assert_killed(run, task):
    assert wait_until(lambda: yarn.application(run.applications[0])["state"] == "KILLED", 60)
    assert wait_until(lambda: is_gone(task), 30)


def test_a_killed_worker_leaves_no_application_running(roll_up, viewed_post, processes):
    worker = processes.start_worker("hang")
    processes.send("run_job", "roll-up")
    task = hanging_pid()
    worker.kill()
    assert_killed(Run.objects.first(), task)
    assert wait_until(lambda: not processes.alive(), 30)

    # With the job's launcher killed too, the application is left to the next run.
    marker().unlink()
    processes.start_worker("hang")
    processes.send("tick")
    task = hanging_pid()
    processes.kill_all()
    stray = Run.objects.first()
    assert yarn.application(stray.applications[0])["state"] == "RUNNING"
    assert served() == {viewed_post.pk: 1}

    assert run_job(roll_up).error == ""
    assert_killed(stray, task)
    assert served() == {viewed_post.pk: 2}
    assert yarn.hdfs("-ls", "-R", "-C", "/blogrec/roll-up") == ""


def test_a_failing_task_has_its_error_in_the_record(roll_up, viewed_post):
    roll_up.fault = "raise"
    run = Run.objects.get(pk=run_job(roll_up).pk)
    assert f"failed in {run.applications[0]}: ValueError: the kernel is broken" in run.error
    assert 'count_views.py", line' in run.log
    assert served() == {viewed_post.pk: 1}


def test_a_hanging_task_times_out_and_is_killed(roll_up, viewed_post, time_ends_on_hang):
    roll_up.fault = "hang"
    run = run_job(roll_up)
    assert "count timed out" in run.error
    assert_killed(run, hanging_pid())
    assert served() == {viewed_post.pk: 1}


def test_a_master_that_is_down_is_named_within_two_minutes(roll_up, viewed_post, cluster):
    def stop_during_the_task():
        hanging_pid()
        cluster.stop("resourcemanager")
        return time.monotonic()

    def assert_fails(master, stopping=None):
        started = time.monotonic()
        run = run_job(roll_up)
        seconds = time.monotonic() - (stopping.result() if stopping else started)
        print(f"\nAfter {seconds:.0f} s: {run.error}")
        assert f"The {master} does not answer" in run.error
        assert seconds < 120
        assert served() == {viewed_post.pk: 1}

    roll_up.fault = "hang"
    with ThreadPoolExecutor() as pool:
        assert_fails("ResourceManager", pool.submit(stop_during_the_task))
    roll_up.fault = ""
    assert_fails("ResourceManager")
    cluster.stop("namenode")
    assert_fails("NameNode")

    cluster.start("namenode", "resourcemanager")
    assert run_job(roll_up).error == ""
    assert served() == {viewed_post.pk: 2}
    assert is_gone(hanging_pid())
