import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from blogrec.core.models import Run
from deploy.hadoop.host import wait_until
from tests.worker import yarn
from tests.worker.processes import hanging_pid, is_gone
from tests.worker.toy.roll_up import served
from worker.pipeline import run_job

pytestmark = pytest.mark.hadoop


@pytest.fixture(autouse=True)
def on_hadoop(cluster, viewed_post, settings):
    settings.JOB_RUNNER = "hadoop"


def assert_killed(run, task):
    assert wait_until(lambda: yarn.application(run.applications[0])["state"] == "KILLED", 60)
    assert wait_until(lambda: is_gone(task), 30)


def kill_workers(processes):
    """Gives a run whose application nobody has stopped, and its task."""
    worker = processes.start_worker("hang")
    processes.send("run_job", "roll-up")
    task = hanging_pid()
    worker.kill()
    assert_killed(Run.objects.first(), task)
    assert wait_until(lambda: not processes.alive(), 60)

    # With the job's launcher killed too, the application is left to the next run.
    processes.start_worker("hang")
    processes.send("tick")
    task = hanging_pid()
    processes.kill_all()
    stray = Run.objects.first()
    assert yarn.application(stray.applications[0])["state"] == "RUNNING"
    return stray, task


def stop_masters(roll_up, cluster):
    """Gives the task that was running."""

    def stop_during_the_task():
        task = hanging_pid()
        cluster.stop("resourcemanager")
        return task, time.monotonic()

    def assert_fails(master, stopping=None):
        started = time.monotonic()
        run = run_job(roll_up)
        seconds = time.monotonic() - (stopping.result()[1] if stopping else started)
        print(f"\nAfter {seconds:.0f} s: {run.error}")
        assert f"The {master} does not answer" in run.error
        assert seconds < 120

    roll_up.fault = "hang"
    with ThreadPoolExecutor() as pool:
        assert_fails("ResourceManager", stopping := pool.submit(stop_during_the_task))
    roll_up.fault = ""
    assert_fails("ResourceManager")
    cluster.stop("namenode")
    assert_fails("NameNode")
    return stopping.result()[0]


def test_old_results_serve_through_every_fault_and_the_next_run_tidies_up(
    roll_up, viewed_post, processes, cluster
):
    """In a row, so that one fault's run is the recovery from the last."""
    stray, task = kill_workers(processes)

    roll_up.fault = "raise"
    run = Run.objects.get(pk=run_job(roll_up).pk)
    assert_killed(stray, task)
    assert f"failed in {run.applications[0]}: ValueError: the kernel is broken" in run.error
    assert 'count_views.py", line' in run.log

    task = stop_masters(roll_up, cluster)
    assert served() == {viewed_post.pk: 1}

    cluster.start("namenode", "resourcemanager")
    assert run_job(roll_up).error == ""
    assert served() == {viewed_post.pk: 2}
    assert wait_until(lambda: is_gone(task), 60)
    assert yarn.hdfs("-ls", "-R", "-C", "blogrec/roll-up") == ""


def test_a_hanging_task_times_out_and_is_killed(roll_up, viewed_post, time_ends_on_hang):
    roll_up.fault = "hang"
    run = run_job(roll_up)
    assert "count timed out" in run.error
    assert_killed(run, time_ends_on_hang[0])
    assert served() == {viewed_post.pk: 1}
