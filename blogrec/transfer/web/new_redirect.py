"""The page and the API that lead a missing address to another."""

from typing import Any
from urllib.parse import quote, unquote

from django import forms
from django.contrib import messages
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from rapidfuzz import fuzz, process
from rest_framework import mixins, serializers
from rest_framework.permissions import BasePermission
from rest_framework.viewsets import ViewSetMixin

from blogrec.blog.models import Post
from blogrec.transfer import old_urls
from blogrec.transfer.models import Redirect
from blogrec.transfer.new_redirects import add_redirect
from blogrec.transfer.redirects import redirects_for
from blogrec.webkit.api import base as api
from blogrec.webkit.forms import ActionForm
from blogrec.webkit.guards import next_url, staff_with

_PERMISSION = "transfer.add_redirect"


class RedirectForm(ActionForm[Redirect]):
    path = forms.CharField(label=_("Missing address"), max_length=old_urls.MAX_LENGTH)
    leads_to = forms.CharField(
        label=_("Leads to"),
        max_length=old_urls.MAX_LENGTH,
        help_text=_("Any address on this site, such as a public post's or a tag's."),
        widget=forms.TextInput({"list": "similar-posts"}),
    )

    def act(self) -> Redirect:
        return add_redirect(**self.cleaned_data)


class RedirectSerializer(serializers.ModelSerializer[Redirect]):
    leads_to = serializers.CharField(max_length=old_urls.MAX_LENGTH)

    class Meta:
        model = Redirect
        fields = ["id", "path", "leads_to"]

    def create(self, validated_data: dict[str, Any]) -> Redirect:
        return add_redirect(**validated_data)


class RedirectViewSet(
    mixins.ListModelMixin,
    mixins.CreateModelMixin,
    mixins.RetrieveModelMixin,
    mixins.DestroyModelMixin,
    ViewSetMixin,
    api.ApiView,
):
    """Where missing addresses lead, newest first. A new one replaces those of its `path`."""

    queryset = Redirect.objects.none()
    serializer_class = RedirectSerializer
    lookup_field, lookup_value_converter = "id", "int"

    def get_permissions(self) -> list[BasePermission]:
        is_deleting = self.action == "destroy"
        return [api.staff_with("transfer.delete_redirect" if is_deleting else _PERMISSION)()]

    def filter_queryset(self, queryset: Any) -> Any:
        return redirects_for(self.request.user).order_by("-pk")


@staff_with(_PERMISSION)
def page(request: HttpRequest) -> HttpResponse:
    path = request.GET.get("path", "")[: old_urls.MAX_LENGTH]
    similar = _similar_posts(path)
    # The dashboard gives a path decoded, and these signs would end it.
    initial = {"path": "".join(quote(sign) if sign in "%?#" else sign for sign in path)}
    form = RedirectForm.of(request, initial=initial | {"leads_to": next(iter(similar), "")})
    if form.submit():
        messages.success(request, _("The address is now redirected."))
        return redirect(next_url(request, "dashboard-missing"))
    return render(request, "transfer/new_redirect.html", {"form": form, "similar": similar})


def _last_part(url: str) -> str:
    return unquote(old_urls.normal_path(url).rpartition("/")[2])


def _similar_posts(path: str) -> dict[str, str]:
    """Addresses and titles, the most alike first."""
    slugs = (public := Post.objects.visible_to(AnonymousUser())).values_list("slug", flat=True)
    found = process.extract(
        _last_part(path).lower(), list(slugs), scorer=fuzz.ratio, score_cutoff=50
    )
    titles = dict(public.filter(slug__in=[it[0] for it in found]).values_list("slug", "title"))
    return {f"/posts/{slug}/": titles[slug] for slug, *_score in found if slug in titles}
