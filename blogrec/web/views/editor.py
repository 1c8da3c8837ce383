"""The page on which a post is written."""

import difflib
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from blogrec.blog import actions, autosaves
from blogrec.blog.models import Autosave, Post
from blogrec.blog.tag_suggestions import suggest_tags
from blogrec.core import images, markdown
from blogrec.core.markdown.detection import detect_language
from blogrec.web.forms.posts import PostForm
from blogrec.web.views.guards import account_button, next_url, rate_limited, signed_in_user
from blogrec.web.views.writing import announce, own_post

_COMPARED_LINES = 5000


@rate_limited("write")
def editor(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    if not request.user.is_authenticated:
        if request.method == "POST":
            # A redirect would drop the text of someone whose session ended while they wrote.
            return render(request, "web/accounts/signed_out.html", status=403)
        return redirect_to_login(request.get_full_path())
    post = own_post(request, slug) if slug else None
    form = PostForm.of(request, author=request.user, post=post)
    # Noted first: a save that fails leaves its changes on the instance.
    old_status = post.status if post else Post.Status.DRAFT
    context: dict[str, Any] = {"form": form, "post": post, "is_draft": old_status == "draft"}
    context["max_image_bytes"] = images.MAX_BYTES
    if not form.is_bound:
        context |= _restore(request, form)
    elif "preview" in request.POST:
        context |= _preview(form)
    elif saved := form.submit():
        if saved.status == Post.Status.DRAFT:
            messages.success(request, _("Draft saved."))
            return redirect("edit-post", saved.slug)
        announce(request, saved, old_status)
        return redirect(saved)
    elif post and form.has_error(NON_FIELD_ERRORS, "conflict"):
        if not (stored := Post.objects.filter(pk=post.pk).first()):
            raise Http404
        context["differences"] = _differences(stored, form)
        # They have now been shown the other version, so saving again replaces it.
        form.replace("revision", stored.revision)
        return render(request, "web/me/editor.html", context | {"conflict": True}, status=409)
    return render(request, "web/me/editor.html", context)


@account_button
def discard_autosave(request: HttpRequest, key: UUID) -> HttpResponse:
    autosaves.discard(signed_in_user(request), key)
    return redirect(next_url(request, "my-posts"))


def _restore(request: HttpRequest, form: PostForm) -> dict[str, Any]:
    """Load the autosaved text that the address names, and list any others of this post."""
    own = Autosave.objects.filter(author=form.user, post=form.post).order_by("-saved_at")
    others = list(own.defer("values"))
    for autosave in others:
        if str(autosave.key) == request.GET.get("autosave"):
            form.initial.update({"is_page": False, **autosave.values, "autosave": autosave.key})
            return {"restored": autosave}
    return {"autosaves": others[:3]}


def _preview(form: PostForm) -> dict[str, Any]:
    form.fields["title"].required = False
    if not form.is_valid():
        return {}
    values = form.cleaned_data
    preview = markdown.render(values["body"])
    text, chosen = markdown.plain_text(preview.html), actions.split_tags(values["tags"])
    tags = suggest_tags(form.user, values["title"], text, chosen)
    language = values["language"] or detect_language(values["title"], preview.html)
    return {"preview": preview, "preview_language": language, "suggested_tags": tags}


def _differences(stored: Post, form: PostForm) -> list[tuple[str, str]]:
    """Lines of the stored version ("-") and of the form ("+"), with a little context."""
    theirs = PostForm(None, author=form.user, post=stored)
    versions = []
    for version in (theirs, form):
        lines = []
        for name in ("title", "tags", "summary", "cover", "audience", "language", "slug"):
            value = str(version[name].value() or "")
            shown = dict(getattr(version.fields[name], "choices", [])).get(value, value)
            lines.append(f"{version['new_cover' if name == 'cover' else name].label}: {shown}")
        versions.append(lines + (version["body"].value() or "").splitlines()[:_COMPARED_LINES])
    changes = list(difflib.unified_diff(versions[0], versions[1], n=1, lineterm=""))[3:]
    return [(" ", "…") if line[0] == "@" else (line[0], line[1:]) for line in changes]
