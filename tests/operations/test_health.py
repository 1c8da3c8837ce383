import io
import shutil
from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from blogrec.core.models import Run
from blogrec.core.registry import JOBS
from worker import health

pytestmark = pytest.mark.django_db


def doctor():
    output = io.StringIO()
    # No worker runs here, so it always has something to report.
    with pytest.raises(CommandError, match="job worker, live worker, beat"):
        call_command("doctor", stdout=output)
    return " ".join(output.getvalue().split())


def record_run(state, **fields):
    return Run.objects.create(job="recommend", state=state, finished_at=timezone.now(), **fields)


def test_a_site_without_workers_is_degraded_but_up(client):
    response = client.get("/healthz")
    assert (response.status_code, response.json()["status"]) == (200, "degraded")
    checks = response.json()["checks"]
    assert (checks["database"], checks["broker"], checks["beat"]) == ("ok", "ok", "failed")
    assert {f"job {name}" for name in JOBS} <= set(checks)
    assert "no-store" in response["Cache-Control"]
    assert client.get("/healthz?strict").status_code == 503
    assert "Fix: Start `blogrec serve`" in doctor()


def test_a_job_is_judged_by_its_last_run_and_its_age(client):
    assert "failed job recommend It should run every 180 s; no success yet" in doctor()
    with time_machine.travel(timezone.now(), tick=False) as clock:
        record_run("succeeded")
        clock.shift(timedelta(minutes=5))
        assert "ok job recommend last success 0:05:00 ago" in doctor()
        clock.shift(timedelta(hours=1))
        assert "every 180 s; last success 1:05:00 ago" in doctor()
        record_run("skipped")
        assert "ok job recommend last success 0:00:00 ago" in doctor()
        record_run("failed", error="The load step failed: /private/path")
        assert "/private/path Fix: Run `blogrec run_job recommend`" in doctor()
    assert b"private" not in client.get("/healthz").content


def test_a_missing_migration_is_named():
    MigrationRecorder.Migration.objects.filter(app="sessions").delete()
    report = doctor()
    assert "failed database Migrations not applied: 1. Fix: Run `blogrec migrate`" in report
    assert "unknown job recommend" in report


def test_a_nearly_full_disk_is_named(settings, monkeypatch):
    monkeypatch.setattr(health, "LEAST_FREE_BYTES", shutil.disk_usage(settings.HOME).total)
    assert "failed disk Only" in doctor()


def test_a_missing_hadoop_is_named(settings, monkeypatch, tmp_path):
    settings.JOB_RUNNER = "hadoop"
    monkeypatch.setenv("HADOOP_HOME", str(tmp_path))
    assert "failed runner There is no `hadoop` program" in doctor()


def test_a_damaged_embedded_broker_is_named(settings, tmp_path):
    settings.REDIS_URL, settings.BROKER_FILE = "", tmp_path / "broker.sqlite3"
    settings.BROKER_FILE.write_text("not a database " * 100)
    output = io.StringIO()
    with pytest.raises(CommandError, match="Failed: broker"):
        call_command("doctor", stdout=output)
    assert f"delete {settings.BROKER_FILE}" in output.getvalue()
