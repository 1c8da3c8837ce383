"""Faults of real workers on this machine. Those of a cluster are in test_cluster_faults.py."""

import subprocess
import sys

import pytest

from blogrec.core.models import Run
from deploy.hadoop.host import wait_until
from tests.factories import make_post, make_user, read
from tests.worker.processes import PATIENCE, hanging_pid, site_variables
from tests.worker.toy.roll_up import Total, marker, served

pytestmark = pytest.mark.servers


@pytest.mark.parametrize(
    ("step", "fault"), [("export", "hang in export"), ("run", "hang"), ("load", "hang in load")]
)
def test_a_killed_worker_leaves_nothing_running_and_the_next_recovers(
    viewed_post, processes, step, fault
):
    worker = processes.start_worker(fault)
    processes.send("run_job", "roll-up")
    hanging_pid()
    killed = Run.objects.first()
    read(make_user("carol"), viewed_post)
    worker.kill()
    assert wait_until(lambda: not processes.alive(), 30)
    assert served() == {viewed_post.pk: 1}

    processes.start_worker()
    processes.send("tick")
    assert wait_until(lambda: served() == {viewed_post.pk: 3}, PATIENCE)
    killed.refresh_from_db()
    assert killed.state == "failed"
    assert f"was killed, or lost the database, in the {step} step" in killed.error
    assert not Total.objects.filter(run_id=killed.pk).exists()
    assert not (processes.home / f"jobs/roll-up/{killed.pk}").exists()


def test_two_workers_given_the_same_job_make_one_run(roll_up, processes):
    post = make_post()
    for number in range(10):
        read(make_user(f"reader{number}"), post)
    workers = [processes.start_worker("hang in load", queue) for queue in ("one", "two")]
    for queue in ("one", "two"):
        processes.send("run_job", "roll-up", queue=queue)
    hanging_pid()
    assert wait_until(lambda: any("succeeded" in w.log.read_text() for w in workers), PATIENCE)
    marker().unlink()
    assert wait_until(lambda: served() == {post.pk: 10}, PATIENCE)
    assert (Run.objects.count(), Total.objects.count()) == (1, 1)


# A real file system of 1 MB, seen only by this script. It runs the job with no room at all, with
# room for the input alone, and with all the room again.
_ON_A_SMALL_DISK = """
mount -t tmpfs -o size=1m tmpfs "$1" || exit
for kilobytes in 1024 1016; do
    head -c "${kilobytes}K" /dev/zero > "$1/filler"
    "$0" manage.py run_job roll-up && exit 1
done
rm "$1/filler"
"$0" manage.py run_job roll-up
"""


def test_a_full_disk_fails_the_run_until_there_is_room(viewed_post, processes, settings):
    unshare = ["unshare", "--map-root-user", "--mount"]
    subprocess.run(
        [*unshare, "sh", "-c", _ON_A_SMALL_DISK, sys.executable, settings.JOB_FOLDER],
        cwd=settings.CODE_ROOT,
        env=processes.environment | site_variables(),
        check=True,
    )
    _, *failed, recovered = Run.objects.order_by("pk")
    assert [(run.state, run.step) for run in failed] == [("failed", "export"), ("failed", "run")]
    assert all("No space left on device" in run.error for run in failed)
    assert (recovered.state, served()) == ("succeeded", {viewed_post.pk: 2})
