"""Sending the deliveries that are due, and trying again."""

from datetime import timedelta
from http import HTTPStatus
from typing import Any

import httpx2 as httpx
from django.conf import settings
from django.utils import timezone

from blogrec.core.background import OnAThread
from blogrec.core.outside import FAILURES, OutsideClient
from blogrec.webhooks import messages
from blogrec.webhooks.models import ERROR_LENGTH, Delivery, Webhook

# Between tries, in seconds: the schedule that Standard Webhooks suggests, about three days in all.
WAITS = [5, 300, 1800, *(hours * 3600 for hours in (2, 5, 10, 14, 20, 24))]
KEPT_FOR = timedelta(days=30)
# If the process dies while sending, another takes over after this long.
_LEASE = timedelta(minutes=2)


def send_soon(**_: Any) -> None:
    if Delivery.objects.due().exists():
        _sender.start()


def send_due() -> None:
    """A webhook that fails is left until the next tick, so that it holds up no other."""
    client, failing = OutsideClient(settings.WEBHOOK_NETWORKS), set[int]()
    while due := Delivery.objects.due().exclude(webhook__in=failing).order_by("pk").first():
        if not _send(client, due):
            failing.add(due.webhook_id)


def forget_old(**_: Any) -> None:
    Delivery.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def _send(client: OutsideClient, delivery: Delivery) -> bool:
    row, tries = Delivery.objects.filter(pk=delivery.pk), delivery.tries
    if not row.filter(tries=tries).update(tries=tries + 1, next_try_at=timezone.now() + _LEASE):
        return True
    if (body := messages.body_of(delivery)) is None:
        row.update(state=Delivery.State.WITHDRAWN, next_try_at=None)
        return True
    try:
        url, headers = httpx.URL(delivery.webhook.url), messages.headers_for(delivery, body)
        # The answer's body is never read, so it can be neither endless nor shown to anyone.
        with client.stream("POST", url, headers, body) as response:
            status, answer = response.status_code, f"HTTP {response.status_code}"
    except FAILURES as error:
        status, answer = 0, (str(error) or type(error).__name__)[:ERROR_LENGTH]
    if status == HTTPStatus.GONE:
        Webhook.objects.filter(pk=delivery.webhook_id).update(is_active=False)
    if is_delivered := httpx.codes.is_success(status):
        row.update(state=Delivery.State.DELIVERED, answer=answer, next_try_at=None)
    elif status == HTTPStatus.GONE or tries >= len(WAITS):
        row.update(state=Delivery.State.FAILED, answer=answer, next_try_at=None)
    else:
        row.update(answer=answer, next_try_at=timezone.now() + timedelta(seconds=WAITS[tries]))
    return is_delivered


_sender = OnAThread(send_due)
