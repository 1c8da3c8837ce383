"""Signs of life from the workers and beat, kept in the cache that all processes share."""

from typing import Any

from celery import signals
from django.core.cache import cache

SCHEDULER = "scheduler"
EVERY_SECONDS = 5
SILENT_AFTER_SECONDS = 30


def is_alive(name: str) -> bool:
    """`name` is a queue, or SCHEDULER."""
    return bool(cache.get(f"heartbeat:{name}"))


def _record(*names: str) -> None:
    for name in names:
        cache.set(f"heartbeat:{name}", True, SILENT_AFTER_SECONDS)


@signals.worker_ready.connect
def beat_while_consuming(sender: Any, **_: Any) -> None:
    """On the worker's own timer, which goes on while its processes are busy with long jobs."""
    queues = tuple(sender.app.amqp.queues.consume_from)
    _record(*queues)
    sender.timer.call_repeatedly(EVERY_SECONDS, _record, queues)


@signals.beat_init.connect
def beat_on_each_dispatch(**_: Any) -> None:
    signals.after_task_publish.connect(lambda **_: _record(SCHEDULER), weak=False)
