from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from blogrec.webhooks import actions
from blogrec.webhooks.models import CHOOSABLE_EVENTS, Delivery, Webhook
from blogrec.webhooks.web.forms import WebhookForm
from blogrec.webkit.guards import View, rate_limited, staff_with
from blogrec.webkit.paging import page_of
from blogrec.webkit.repeats import once

PERMISSION = "webhooks.change_webhook"


def _for_owners(view: View) -> View:
    return staff_with(PERMISSION)(rate_limited("write")(once(view)))


@_for_owners
def overview(request: HttpRequest) -> HttpResponse:
    form = WebhookForm.of(request, webhook=Webhook(events=list(dict(CHOOSABLE_EVENTS))))
    if added := form.submit():
        return redirect(added)
    context = {"form": form, "webhooks": Webhook.objects.all()}
    return render(request, "webhooks/overview.html", context)


@_for_owners
def webhook(request: HttpRequest, id: int) -> HttpResponse:
    found = get_object_or_404(Webhook, pk=id)
    form = WebhookForm.of(request, webhook=found)
    if form.submit():
        messages.success(request, _("The webhook is saved."))
        return redirect(found)
    context = {"form": form, "webhook": found, "page": page_of(request, found.deliveries.all())}
    return render(request, "webhooks/webhook.html", context)


@_for_owners
@require_POST
def send_test(request: HttpRequest, id: int) -> HttpResponse:
    return _queued(request, actions.send_test(get_object_or_404(Webhook, pk=id)))


@_for_owners
@require_POST
def send_again(request: HttpRequest, id: int, number: int) -> HttpResponse:
    return _queued(request, actions.send_again(get_object_or_404(Delivery, webhook=id, pk=number)))


@_for_owners
def renew_secret(request: HttpRequest, id: int) -> HttpResponse:
    found = get_object_or_404(Webhook, pk=id)
    if request.method == "POST":
        return redirect(actions.renew_secret(found))
    return render(request, "webhooks/confirm.html", {"webhook": found, "renews": True})


@_for_owners
def delete(request: HttpRequest, id: int) -> HttpResponse:
    found = get_object_or_404(Webhook, pk=id)
    if request.method == "POST":
        found.delete()
        return redirect("webhooks")
    return render(request, "webhooks/confirm.html", {"webhook": found})


def _queued(request: HttpRequest, delivery: Delivery) -> HttpResponse:
    messages.success(request, _("The message is queued. Reload the page to see the answer."))
    return redirect(delivery.webhook)
