"""The page that leads a missing address to a post."""

from urllib.parse import quote, unquote

from django import forms
from django.contrib import messages
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from rapidfuzz import fuzz, process

from blogrec.blog.models import Post
from blogrec.transfer import old_urls
from blogrec.transfer.models import Redirect
from blogrec.webkit.forms import ActionForm
from blogrec.webkit.guards import next_url, staff_with


class RedirectForm(ActionForm[Redirect]):
    path = forms.CharField(label=_("Missing address"), max_length=old_urls.MAX_LENGTH)
    post = forms.CharField(
        label=_("Leads to"),
        max_length=old_urls.MAX_LENGTH,
        help_text=_("The address of a public post."),
        widget=forms.TextInput({"list": "similar-posts"}),
    )

    def clean_path(self) -> str:
        if (path := old_urls.normal_path(self.cleaned_data["path"])) == "/":
            raise ValidationError(_("The front page is not missing."))
        return path

    def clean_post(self) -> Post:
        public = Post.objects.visible_to(AnonymousUser())
        if post := public.at(_last_part(self.cleaned_data["post"])).first():
            return post
        raise ValidationError(_("No public post has this address."))

    def act(self) -> Redirect:
        path, post = self.cleaned_data["path"], self.cleaned_data["post"]
        Redirect.objects.filter(fingerprint=old_urls.fingerprint(path), path=path).delete()
        return Redirect.objects.create(path=path, post=post)


@staff_with("transfer.add_redirect")
def page(request: HttpRequest) -> HttpResponse:
    path = request.GET.get("path", "")[: old_urls.MAX_LENGTH]
    similar = _similar_posts(path)
    # The dashboard gives a path decoded, and these signs would end it.
    initial = {"path": "".join(quote(sign) if sign in "%?#" else sign for sign in path)}
    form = RedirectForm.of(request, initial=initial | {"post": next(iter(similar), "")})
    if form.submit():
        messages.success(request, _("The address now leads to the post."))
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
