from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import psutil
import pytest
import time_machine
from django.core.management.base import CommandError
from django.db import OperationalError, connection
from django.utils import timezone

from blogrec.behavior.models import Event, Kind
from blogrec.core.bulk import insert_in_short_transactions
from blogrec.core.models import JobState, Run
from blogrec.core.registry import Workspace
from hadoop.parts import part_files
from tests.factories import command, like, make_post, make_user, read
from tests.worker.toy.files import BINARY
from tests.worker.toy.roll_up import Total, marker, served
from worker import lease, stages, tasks
from worker.pipeline import run_job


def elsewhere(action, *arguments):
    """Run to its end on another connection, as another process would."""

    def act():
        try:
            return action(*arguments)
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        return pool.submit(act).result(timeout=30)


def before_load(job, monkeypatch, action):
    load = job.load

    def interrupted(run, workspace):
        monkeypatch.setattr(job, "load", load)
        action()
        return load(run, workspace)

    monkeypatch.setattr(job, "load", interrupted)


def after_tasks(monkeypatch, action):
    verify = stages.verify_parts
    monkeypatch.setattr(
        stages, "verify_parts", lambda folder, lines: (action(folder), verify(folder, lines))
    )


def test_a_run_is_recorded_and_only_changed_input_runs_again(roll_up, viewed_post, settings):
    second = run_job(roll_up)
    second.refresh_from_db()
    assert served() == {viewed_post.pk: 2}
    assert (second.state, second.records_in, second.records_out) == ("succeeded", 2, 1)
    assert set(second.step_seconds) == {"export", "run", "load", "switch"}
    assert second.counters == {"count": [{"blogrec": {"result lines": 1}}]}

    assert run_job(roll_up).state == "skipped"
    assert JobState.objects.get(name="roll-up").live_run == second
    assert set(Total.objects.values_list("run_id", flat=True)) == {second.pk}
    left = settings.JOB_FOLDER.glob("roll-up/*/*")
    assert list(left) == [Workspace.of("roll-up", second.pk).root / "output"]

    JobState.objects.update(problem="The results are unreadable.")
    assert run_job(roll_up).state == "succeeded"
    assert run_job(roll_up, force=True).state == "succeeded"


def test_a_fingerprint_stands_for_the_input(roll_up, viewed_post, monkeypatch):
    export = roll_up.export
    monkeypatch.setattr(roll_up, "export", lambda *given: replace(export(*given), fingerprint="1"))
    assert run_job(roll_up).state == "succeeded"
    read(make_user("carol"), viewed_post)
    assert run_job(roll_up).state == "skipped"


def test_empty_input_succeeds_and_replaces_the_results(roll_up, viewed_post):
    Event.objects.all().delete()
    run = run_job(roll_up)
    assert (run.state, run.records_in, run.records_out, served()) == ("succeeded", 0, 0, {})


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("raise", "count failed: ValueError: the kernel is broken"),
        ("kill", "count was killed by SIGKILL."),
    ],
)
def test_a_failed_task_leaves_the_last_results(roll_up, viewed_post, fault, cause):
    roll_up.fault = fault
    with pytest.raises(CommandError, match=cause):
        command("run_job", "roll-up")
    run = Run.objects.first()
    assert (run.state, run.error) == ("failed", f"The run step failed: {cause}")
    assert not Workspace.of("roll-up", run.pk).root.exists()
    assert served() == {viewed_post.pk: 1}

    roll_up.fault = ""
    command("run_job", "roll-up")
    assert served() == {viewed_post.pk: 2}


def test_a_tasks_warning_is_logged_and_fails_nothing(roll_up, viewed_post):
    roll_up.fault = "warn"
    run = run_job(roll_up)
    assert (run.state, served()) == ("succeeded", {viewed_post.pk: 2})
    assert "UserWarning: the kernel is 吃力" in run.log


def test_a_hanging_task_is_stopped_at_the_time_limit(roll_up, viewed_post, time_ends_on_hang):
    roll_up.fault = "hang"
    assert "count timed out after 3600 seconds" in run_job(roll_up).error
    assert not psutil.pid_exists(int(marker().read_text()))
    assert served() == {viewed_post.pk: 1}


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda part: part.unlink(), "missing or truncated: the job wrote 1 lines and 0 arrived"),
        (lambda part: part.write_bytes(b""), "missing or truncated"),
        (lambda part: part.write_bytes(part.read_bytes()[:-1]), "part-00000 is truncated"),
        (lambda part: part.write_bytes(b"1\t{\n"), "part-00000 is damaged at line 1"),
    ],
)
def test_a_damaged_part_file_never_goes_live(roll_up, viewed_post, monkeypatch, damage, cause):
    after_tasks(monkeypatch, lambda folder: damage(part_files(folder)[0]))
    assert cause in Run.objects.get(pk=run_job(roll_up).pk).error
    assert served() == {viewed_post.pk: 1}


def test_part_files_named_as_java_jobs_do_load(roll_up, viewed_post, monkeypatch):
    after_tasks(monkeypatch, lambda folder: part_files(folder)[0].rename(folder / "part-r-00000"))
    run_job(roll_up)
    assert served() == {viewed_post.pk: 2}


def test_readers_like_during_a_load_and_see_none_of_it(roll_up, viewed_post, monkeypatch):
    reader, seen = make_user("carol"), {}

    def rows():
        for number in range(12_000):
            if number == 11_000:
                elsewhere(like, reader, viewed_post)
                seen.update(stored=elsewhere(Total.objects.count), served=elsewhere(served))
            yield number, 7

    def load(run, _):
        return insert_in_short_transactions(Total, ["post_id", "views"], rows(), {"run_id": run.pk})

    monkeypatch.setattr(roll_up, "load", load)
    assert run_job(roll_up).records_out == len(served()) == 12_000
    assert seen["stored"] > 1
    assert seen["served"] == {viewed_post.pk: 1}
    assert Event.objects.filter(user=reader, kind=Kind.LIKE).exists()


def test_beat_fires_twice_and_ten_views_count_once(roll_up, monkeypatch):
    post = make_post()
    for number in range(10):
        read(make_user(f"reader{number}"), post)
    before_load(roll_up, monkeypatch, lambda: elsewhere(tasks.run_job, "roll-up"))
    tasks.run_job("roll-up")
    assert [run.state for run in Run.objects.all()] == ["succeeded"]
    assert list(Total.objects.values_list("views", flat=True)) == [10]


def test_a_stalled_run_cannot_switch_after_another_took_over(roll_up, viewed_post, monkeypatch):
    def stall():
        JobState.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
        read(make_user("carol"), viewed_post)
        elsewhere(run_job, roll_up)

    before_load(roll_up, monkeypatch, stall)
    stalled = run_job(roll_up)
    assert "Another run took over" in stalled.error
    assert served() == {viewed_post.pk: 3}


def test_runs_that_keep_dying_are_retried_ever_later(files_job, monkeypatch):
    monkeypatch.setattr(lease, "_has_died", lambda process: True)
    monkeypatch.setattr(tasks.pipeline, "run_job", lambda job, **_: lease.acquire(job.name))

    def seconds_until_retry():
        runs, seconds = Run.objects.count(), 0
        while tasks.run_job("files", only_if_wanted=True) or Run.objects.count() == runs:
            seconds += 30
            assert seconds <= 600
            clock.shift(30)
        return seconds

    with time_machine.travel(timezone.now(), tick=False) as clock:
        lease.acquire("files")
        assert [seconds_until_retry() for _ in range(9)] == [0, 0, 0, 30, 60, 120, 300, 600, 600]
        assert run_job(files_job).state == "succeeded"
        lease.acquire("files")
        assert seconds_until_retry() == 0


def test_a_switch_whose_reply_was_lost_keeps_its_files(roll_up, viewed_post, monkeypatch):
    release = lease.release

    def lose_reply(run):
        release(run)
        raise OperationalError("Lost connection")

    monkeypatch.setattr(lease, "release", lose_reply)
    run = run_job(roll_up)
    assert served() == {viewed_post.pk: 2}
    assert part_files(Workspace.of("roll-up", run.pk).output("count"))


def test_whole_files_are_read_in_place_and_their_changes_noticed(files_job, settings, tmp_path):
    settings.JOB_FOLDER = tmp_path / "我的 jobs"
    run_job(files_job)
    assert files_job.contents() == {"a.log.gz": BINARY, "b.txt": b"one\ntwo"}
    assert run_job(files_job).state == "skipped"

    (files_job.words / "inner/word.txt").write_text("changed")
    run_job(files_job)
    assert files_job.found["b.txt"]["word"] == "changed"

    for shard in files_job.shards.iterdir():
        shard.unlink()
    assert (run_job(files_job).state, files_job.found) == ("succeeded", {})


@pytest.mark.parametrize(
    ("fault", "cause"), [("raise", "the kernel is broken"), ("kill", "terminated abruptly")]
)
def test_a_forked_task_that_fails_fails_the_run(files_job, monkeypatch, fault, cause):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    files_job.fault = fault
    assert cause in run_job(files_job).error


def test_a_missing_hadoop_is_named(files_job, settings, monkeypatch, tmp_path):
    settings.JOB_RUNNER = "hadoop"
    monkeypatch.setenv("HADOOP_HOME", str(tmp_path))
    assert f"no `hadoop` program in {tmp_path}/bin" in run_job(files_job).error
