"""Renaming and merging tags and categories."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from blogrec.blog.models import Category, Label, Tag
from blogrec.blog.queries import labels_to_curate
from blogrec.curation.web.forms import MergeForm, RenameForm
from blogrec.webkit.guards import rate_limited, staff_only
from blogrec.webkit.paging import page_of

_PER_PAGE = 100
_OFFERED = 1000


@staff_only
def overview(request: HttpRequest, model: type[Category | Tag]) -> HttpResponse:
    context, query = _allowed(request, model), request.GET.get("q", "")[:100]
    labels = labels_to_curate(model.objects.all(), request.user)
    labels = labels.filter(folded_name__contains=Label.fold(query))
    page = page_of(
        request, labels.annotate(total=Count("posts")).order_by("folded_name"), _PER_PAGE
    )
    return render(request, "curation/labels.html", context | {"page": page, "asked": query})


@staff_only
@rate_limited("write")
def edit(request: HttpRequest, slug: str, model: type[Category | Tag]) -> HttpResponse:
    context, labels = _allowed(request, model), labels_to_curate(model.objects.all(), request.user)
    label = get_object_or_404(labels.at(slug))
    forms: dict[str, Any] = {"renaming": RenameForm(None, label), "merging": MergeForm(None, label)}
    # An old form must not act on the label that its own was merged into.
    if label.slug != slug:
        return redirect(context["route"], label.slug)
    if request.method == "POST":
        sent = "merging" if "into" in request.POST else "renaming"
        forms[sent] = forms[sent].of(request, label=label)
        if result := forms[sent].submit():
            messages.success(request, _("Its posts are now under “%s”.") % result)
            return redirect(f"{context['route']}-list")
    others = labels.exclude(pk=label.pk).values_list("name", flat=True)[:_OFFERED]
    return render(
        request, "curation/label.html", context | forms | {"label": label, "others": others}
    )


def _allowed(request: HttpRequest, model: type[Category | Tag]) -> dict[str, Any]:
    """Refuses those who may not change such labels, and names the pages for the rest."""
    kind = model._meta.model_name
    if not request.user.has_perm(f"blog.change_{kind}"):
        raise PermissionDenied
    return {"route": f"edit-{kind}", "heading": _("Tags") if model is Tag else _("Categories")}
