"""The cards of a list. Each is rendered once for every state of its post."""

from collections.abc import Hashable

from django.http import HttpRequest
from django.template.loader import render_to_string

from blogrec.behavior.models import Kind
from blogrec.behavior.queries import acts_on
from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post
from blogrec.blog.versions import versions_of
from blogrec.core.memo import Memo
from blogrec.webkit.reuse import MARKS, Html, look_of

_kept: Memo[Html] = Memo(24 * 2**20, lambda html: html.size)


def cards_of(
    request: HttpRequest,
    ids: list[int],
    template: str = "blog/partials/post_card.html",
    **context: Hashable,
) -> dict[int, Html]:
    """Of those posts that the visitor may see, marked with their likes and favorites."""
    look = (look_of(request), template, *context.items())
    acts = acts_on(Reader.of(request), ids)
    keys = {
        version.id: (
            look,
            version,
            (version.id, Kind.LIKE) in acts,
            (version.id, Kind.FAVORITE) in acts,
        )
        for version in versions_of(request.user, ids)
    }
    cards = {post_id: _kept.get(key) for post_id, key in keys.items()}
    if missing := [post_id for post_id, card in cards.items() if not card]:
        for post in Post.objects.visible_to(request.user).filter(pk__in=missing).as_cards():
            _, version, post.liked, post.favorited = keys[post.pk]
            # A like may have come between the two queries.
            post.like_count, post.favorite_count, post.comment_count = version.counts
            # With no request, nothing else of this visitor can get in.
            text = render_to_string(template, {"post": post, **MARKS, **context})
            cards[post.pk] = _kept.put(keys[post.pk], Html(text))
    return {post_id: card for post_id, card in cards.items() if card}
