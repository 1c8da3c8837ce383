"""Reading a series, and putting one together."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import AnonymousUser
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from blogrec.blog.web.cards import cards_of
from blogrec.blog.web.list_pages import list_page
from blogrec.curation.models import Series
from blogrec.curation.queries import parts_of, series_edited_by, series_known_to, series_visible_to
from blogrec.curation.web.forms import PartForm, SeriesForm
from blogrec.webkit.guards import View, rate_limited, signed_in_user
from blogrec.webkit.paging import page_of
from blogrec.webkit.repeats import once


def index(request: HttpRequest) -> HttpResponse:
    page = page_of(request, series_visible_to(request.user))
    return render(request, "curation/index.html", {"page": page})


def show(request: HttpRequest, id: int) -> HttpResponse:
    series = get_object_or_404(series_known_to(request.user), pk=id)
    page = page_of(request, list(parts_of(id, request.user).values_list("pk", flat=True)))
    cards = cards_of(request, {post_id: {} for post_id in page.object_list})
    facts = {
        "may_edit": series.may_be_edited_by(request.user),
        # The page's title goes into the traffic log.
        "is_public": parts_of(id, AnonymousUser()).exists(),
    }
    return list_page(request, "curation/series.html", page, cards, facts, series=series)


def _for_writers(view: View) -> View:
    return login_required(rate_limited("write")(once(view)))


@_for_writers
def own(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    form = SeriesForm.of(request, series=Series(owner=user))
    if made := form.submit():
        return redirect("edit-series", made.pk)
    rows = Series.objects.filter(owner=user).annotate(total=Count("parts")).order_by("-pk")
    return render(request, "curation/own.html", {"form": form, "page": page_of(request, rows)})


@_for_writers
def edit(request: HttpRequest, id: int) -> HttpResponse:
    user, series = signed_in_user(request), _editable(request, id)
    form = SeriesForm.of(request, series=series)
    if form.submit():
        messages.success(request, _("The series is saved."))
        return redirect("edit-series", id)
    context = {"form": form, "series": series, "adding": PartForm(None, series, user)}
    posts = parts_of(id, user, own_drafts=True).defer("body", "html", "toc")
    return render(request, "curation/edit.html", context | {"posts": posts})


@_for_writers
@require_POST
def place(request: HttpRequest, id: int) -> HttpResponse:
    form = PartForm.of(request, series=_editable(request, id), user=request.user)
    # The keyboard goes on from where it was.
    anchor = f"#part-{post}" if (post := form.submit()) else ""
    for problems in form.errors.values():
        messages.error(request, " ".join(map(str, problems)))
    return redirect(reverse("edit-series", args=[id]) + anchor)


@_for_writers
def delete(request: HttpRequest, id: int) -> HttpResponse:
    series = _editable(request, id)
    if request.method == "POST":
        series.delete()
        return redirect("my-series")
    return render(request, "curation/delete.html", {"series": series})


def _editable(request: HttpRequest, id: int) -> Series:
    return get_object_or_404(series_edited_by(signed_in_user(request)), pk=id)
