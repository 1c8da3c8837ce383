from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest, ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe
from django_htmx.middleware import HtmxDetails

from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post
from blogrec.blog.web.cards import cards_of
from blogrec.blog.web.list_pages import list_page
from blogrec.core.paths import path_to
from blogrec.webkit.guards import account_button, next_url, rate_limited, signed_in_user
from blogrec.webkit.paging import page_of
from blogrec.webkit.repeats import once
from recommend import actions, queries, tallies
from recommend.models import Dismissal, SlotTally
from recommend.reasons import Suggestion
from recommend.serving import LIST_LENGTH, note_shown, suggestions_for
from recommend.web.forms import TopicsForm


@require_safe
def for_you(request: HttpRequest) -> HttpResponse:
    reader = Reader.of(request)
    suggestions = suggestions_for(reader, continuing=request.GET.get("page", "1") != "1")
    page = page_of(request, suggestions)
    cards = _cards(request, list(page))
    note_shown(reader, list(page))
    is_blank = reader.viewer.pk and not page.has_previous() and suggestions.ranker.knows_nothing()
    asks = is_blank and reader.is_personalized
    personal = {"topics": TopicsForm(signed_in_user(request))} if asks else {}
    values = {"is_guest": not reader.viewer.pk, "is_personalized": reader.is_personalized}
    return list_page(request, "recommend/for_you.html", page, cards, values, **personal)


def _cards(request: HttpRequest, suggestions: list[Suggestion]) -> SafeString:
    tallies.count("impressions", [(one.place, one.slot) for one in suggestions])
    parts = {
        one.post.pk: {
            "reason": one.reason,
            "click": path_to("suggestion-click", one.slot, one.place),
        }
        for one in suggestions
    }
    may_dismiss = request.user.is_authenticated
    return cards_of(request, parts, "recommend/partials/card.html", may_dismiss=may_dismiss)


# It only adds to an anonymous count, and is sent as the reader leaves the page.
@csrf_exempt
@require_POST
@rate_limited("track")
def click(request: HttpRequest, place: str, slot: int) -> HttpResponse:
    if place not in SlotTally.Place.values or not 1 <= slot <= LIST_LENGTH:
        raise Http404
    tallies.count("clicks", [(place, slot)])
    return HttpResponse(status=204)


@account_button
@rate_limited("react")
def dismiss(request: HttpRequest, slug: str) -> HttpResponse:
    user = signed_in_user(request)
    post = get_object_or_404(Post.objects.visible_to(user).as_cards().at(slug))
    if not (target := {"post": post, "author": post.author}.get(request.POST.get("what", ""))):
        raise BadRequest("what must be post or author")
    dismissal = actions.dismiss(user, target)
    if HtmxDetails(request) and target is post:
        return render(request, "recommend/partials/hidden.html", {"dismissal": dismissal})
    messages.success(request, _("Hidden from your suggestions. You can undo this in Interests."))
    return HttpResponseRedirect(next_url(request, reverse("for-you")))


@account_button
@rate_limited("react")
@once
def restore(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(Dismissal, user=signed_in_user(request), pk=pk).delete()
    return HttpResponseRedirect(next_url(request, reverse("my-interests")))


@login_required
@rate_limited("write")
def interests(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    form = TopicsForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            actions.pick_topics(user, form.topics())
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, _("Your topics are saved."))
            return redirect("for-you")
    context = {"topics": form, "page": page_of(request, queries.dismissals_of(user))}
    return render(request, "recommend/interests.html", context)
