import socket
from contextlib import suppress
from typing import Any

import httpx2 as httpx
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from blogrec.core.outside import FAILURES, OutsideClient
from blogrec.webhooks import noticing, sending
from blogrec.webhooks.models import Delivery, Event, Webhook, new_secret

MAX_WEBHOOKS = 50


def save_webhook(webhook: Webhook, **changes: Any) -> Webhook:
    if changes.get("url", webhook.url) != webhook.url:
        _check_address(changes["url"])
    if not webhook.pk:
        if (count := Webhook.objects.count()) >= MAX_WEBHOOKS:
            raise ValidationError(_("A site can have up to %d webhooks.") % MAX_WEBHOOKS)
        if not count:
            noticing.start_afresh()
    if "events" in changes:
        changes["events"] = [event for event in Event.values if event in changes["events"]]
    for name, value in changes.items():
        setattr(webhook, name, value)
    webhook.save(update_fields=list(changes) if webhook.pk else None)
    return webhook


def renew_secret(webhook: Webhook) -> Webhook:
    return save_webhook(webhook, secret=new_secret())


def send_test(webhook: Webhook) -> Delivery:
    delivery = webhook.deliveries.create(event=Event.TEST)
    sending.send_soon()
    return delivery


def send_again(delivery: Delivery) -> Delivery:
    """With the same id, so that a receiver which has it can tell."""
    delivery.state, delivery.next_try_at = Delivery.State.WAITING, timezone.now()
    delivery.save(update_fields=["state", "next_try_at"])
    sending.send_soon()
    return delivery


def _check_address(address: str) -> None:
    """Each delivery checks again, so a name that is not yet known passes."""
    try:
        if (url := httpx.URL(address)).userinfo:
            raise ValueError(_("it holds a login, which would not be sent"))
        with suppress(socket.gaierror):
            OutsideClient(settings.WEBHOOK_NETWORKS).address_of(url)
    except FAILURES as error:
        raise ValidationError({"url": _("This cannot be used: %s.") % error}) from None
