"""The page on which a post is written. Its script sends the same form, and is answered in JSON."""

from contextlib import suppress
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _

from blogrec.blog import actions, autosaves
from blogrec.blog.models import Autosave, Post
from blogrec.blog.tag_suggestions import suggest_tags
from blogrec.blog.web.forms.conflicts import comparison
from blogrec.blog.web.forms.posts import PostForm
from blogrec.blog.web.views.writing import editable_post, outcome
from blogrec.core import images, markdown
from blogrec.core.markdown.detection import detect_language
from blogrec.webkit.guards import account_button, next_url, rate_limited, signed_in_user

_BACK_WITHIN = timedelta(hours=1)


@rate_limited("write")
def editor(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    user = request.user
    if request.method != "POST":
        return (
            _open(request, slug)
            if user.is_authenticated
            else redirect_to_login(request.get_full_path())
        )
    if not user.is_authenticated or request.POST.get("author", str(user.pk)) != str(user.pk):
        # A redirect would drop the text of someone whose session ended while they wrote.
        return render(request, "accounts/signed_out.html", status=403)
    post = (
        editable_post(request, slug) if slug else _post_of_editor(request) or _just_written(request)
    )
    if post and request.POST.get("post_id") not in (None, "", str(post.pk)):
        # The editor's post was deleted, and another has its address now.
        raise Http404
    if "preview" in request.POST:
        form = PostForm.of(request, author=user, post=post)
        return _page(form, _preview(form))
    return _save(request, post)


@account_button
def discard_autosave(request: HttpRequest, key: UUID) -> HttpResponse:
    autosaves.discard(signed_in_user(request), key)
    return redirect(next_url(request, "my-posts"))


def _post_of_editor(request: HttpRequest) -> Post | None:
    """The post that the request names, or that its form became in a save whose answer was lost."""
    given = request.POST if request.method == "POST" else request.GET
    user = signed_in_user(request)
    places = [
        ("post", "pk", Post.objects.editable_by(user)),
        ("origin", "origin", user.posts.all()),
    ]
    for name, column, posts in places:
        with suppress(ValueError, ValidationError):
            if given.get(name) and (post := posts.filter(**{column: given[name]}).first()):
                return post
    return None


def _just_written(request: HttpRequest) -> Post | None:
    """Without scripts, Back fetches a form with a new origin, and fills in the old text."""
    title, body = (request.POST.get(name, "") for name in ("title", "body"))
    if _is_in_place(request) or not (body and request.POST.get("origin")):
        return None
    recent = signed_in_user(request).posts.filter(
        origin__isnull=False, updated_at__gt=timezone.now() - _BACK_WITHIN, title=title.strip()
    )
    return next((post for post in recent if post.body == body.replace("\r\n", "\n")), None)


def _is_in_place(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def _open(request: HttpRequest, slug: str | None) -> HttpResponse:
    if not slug and (started := _post_of_editor(request)):
        query = {"autosave": request.GET["autosave"]} if "autosave" in request.GET else None
        return redirect(reverse("edit-post", args=[started.slug], query=query))
    form = PostForm.of(
        request, author=request.user, post=editable_post(request, slug) if slug else None
    )
    response = _page(form, _restore(request, form))
    if "autosave" in request.GET:
        # Back must not bring an older state of the unsaved text.
        add_never_cache_headers(response)
    return response


def _restore(request: HttpRequest, form: PostForm) -> dict[str, Any]:
    """Load the autosaved text that the address names, or else list those of this post."""
    own = Autosave.objects.filter(author=form.user).order_by("-saved_at")
    with suppress(ValidationError):
        # Text that was kept just before its post was made belongs to no post yet.
        named = own.filter(Q(post=form.post) | Q(post=None), key=request.GET.get("autosave", ""))
        if autosave := named.first():
            form.initial |= autosave.values | {"restored": autosaves.lineage(autosave)}
            return {"restored": autosave}
    return {"autosaves": own.filter(post=form.post).defer("values")[:3]}


def _preview(form: PostForm) -> dict[str, Any]:
    form.fields["title"].required = False
    if not form.is_valid():
        return {}
    values = form.cleaned_data
    try:
        preview = markdown.render(values["body"])
    except markdown.TooLarge as error:
        form.add_error(None, error)
        return {}
    text, chosen = markdown.plain_text(preview.html), actions.split_tags(values["tags"])
    tags = suggest_tags(form.user, values["title"], text, chosen)
    language = values["language"] or detect_language(values["title"], preview.html)
    return {"preview": preview, "preview_language": language, "suggested_tags": tags}


def _save(request: HttpRequest, post: Post | None) -> HttpResponse:
    form = PostForm.of(request, author=request.user, post=post)
    old_status = form.stored["status"]
    is_in_place = _is_in_place(request)
    if saved := form.submit():
        done = outcome(saved, old_status, form.user)
        if not is_in_place or form.cleaned_data["status"] == Post.Status.PUBLISHED:
            messages.success(request, done)
        if is_in_place:
            form.reload(saved)
            return _answer(form, {"saved": done}, form.rebase())
        if saved.status == Post.Status.DRAFT and saved.is_by(form.user):
            return redirect("edit-post", saved.slug)
        return redirect(_where_to_read(form, saved))
    if post is None and (twin := _post_of_editor(request)):
        # The same form was sent twice at once, and the other request won.
        return _save(request, twin)
    context, values = {}, {}
    if post:
        # A save that fails leaves its changes on the instance.
        if not (stored := Post.objects.editable_by(form.user).filter(pk=post.pk).first()):
            raise Http404
        form.reload(stored)
        if form.has_error(NON_FIELD_ERRORS, "conflict"):
            context = {"conflict": comparison(form, stored)}
            # They have now been shown the other version, so saving again goes through.
            values = form.rebase(keeping=form.edited())
    response = _answer(form, context, values) if is_in_place else _page(form, context)
    response.status_code = 409 if context else 400 if is_in_place else response.status_code
    return response


def _where_to_read(form: PostForm, post: Post) -> str:
    """What an editor has published to its author's friends is out of the editor's reach."""
    return post.get_absolute_url() if post.may_be_edited_by(form.user) else reverse("editing")


def _context(form: PostForm) -> dict[str, Any]:
    post = form.post
    return {
        "form": form,
        "post": post,
        "is_draft": not post or post.status == Post.Status.DRAFT,
        "may_publish": form.user.may_publish,
        "is_others": bool(post and not post.is_by(form.user)),
        "action": reverse("edit-post", args=[post.slug]) if post else reverse("write"),
    }


def _page(form: PostForm, context: dict[str, Any]) -> HttpResponse:
    context = _context(form) | context | {"max_image_bytes": images.MAX_BYTES}
    status = 400 if form.has_error("body", markdown.TooLarge.CODE) else 200
    return render(form.request, "blog/editor.html", context, status=status)


def _answer(form: PostForm, context: dict[str, Any], values: dict[str, str]) -> HttpResponse:
    """The parts of the page that a save changes. `values` are the fields that it changed."""
    context = _context(form) | context
    parts = {
        name: render_to_string(f"blog/partials/editor_{name}.html", context)
        for name in ("notices", "buttons")
    }
    return JsonResponse(
        {
            **parts,
            "saved": context.get("saved"),
            "problem": _("Nothing was saved. See the top of the page.") if form.errors else None,
            "errors": {
                field.name: str(field.errors) for field in form.visible_fields() if field.errors
            },
            "values": values,
            "action": context["action"],
            "url": form.post and _where_to_read(form, form.post),
        }
    )
