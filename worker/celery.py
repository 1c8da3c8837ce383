"""The Celery app and its schedule: `celery -A worker worker` and `celery -A worker beat`."""

import os
from typing import Any

import django
from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "blogrec.settings")
# The web server has checked the project; each worker start need not load every view again.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

# Each queue has a worker of its own, so that a long job can't hold up the 5-second task.
JOBS_QUEUE, LIVE_QUEUE = "jobs", "live"
TICK_SECONDS = 5

app = Celery("blogrec", include=["worker.tasks", "worker.heartbeats"])


def _configuration() -> dict[str, Any]:
    django.setup()
    from blogrec.core.registry import JOBS

    def every(seconds: int, task: str, *arguments: str) -> dict[str, Any]:
        # A message that waited a whole period has a successor behind it.
        options = {"expires": seconds}
        return {"task": task, "schedule": seconds, "args": arguments, "options": options}

    return {
        "broker_url": settings.REDIS_URL or f"sqla+sqlite:///{settings.BROKER_FILE}",
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "task_default_queue": JOBS_QUEUE,
        "task_routes": {"worker.tasks.tick": {"queue": LIVE_QUEUE}},
        "task_ignore_result": True,
        "worker_prefetch_multiplier": 1,
        "worker_enable_remote_control": False,
        "beat_schedule_filename": str(settings.HOME / "beat-schedule"),
        "beat_schedule": {
            "tick": every(TICK_SECONDS, "worker.tasks.tick"),
            "tidy": every(3600, "worker.tasks.tidy"),
        }
        | {
            f"job:{job.name}": every(job.interval, "worker.tasks.run_job", job.name)
            for job in JOBS.values()
        },
    }


app.add_defaults(_configuration)
