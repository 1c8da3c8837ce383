"""The cards of a list. Each is rendered once for every state of its post."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.http import HttpRequest
from django.utils.safestring import SafeString

from blogrec.behavior.models import Kind
from blogrec.behavior.queries import acts_on
from blogrec.behavior.readers import Reader
from blogrec.blog.loading import load_posts
from blogrec.blog.post_states import listed_states
from blogrec.webkit.shared_html import Parts, shared_pieces


def cards_of(
    request: HttpRequest,
    parts_by_id: Mapping[int, Parts],
    template: str = "blog/partials/post_card.html",
    **values: str | bool,
) -> SafeString:
    """Of those posts that the visitor may see, marked with their likes and favorites."""
    ids = list(parts_by_id)
    states, acts = listed_states(request.user, ids), acts_on(Reader.of(request), ids)

    def card(post_id: int) -> dict[str, Any]:
        pressed = (post_id, Kind.LIKE) in acts, (post_id, Kind.FAVORITE) in acts
        return {"card": (*states[post_id], *pressed), **values}

    pieces = [(card(post_id), parts) for post_id, parts in parts_by_id.items() if post_id in states]
    return shared_pieces(request, template, pieces, _with_posts)


def _with_posts(cards: Sequence[Mapping[str, Any]]) -> list[dict[str, Any] | None]:
    posts = load_posts([values["card"][0].id for values in cards])

    def context(values: Mapping[str, Any]) -> dict[str, Any] | None:
        state, counts, liked, favorited = values["card"]
        # It may have been hidden or liked between the two queries.
        if not (post := posts.get(state.id)) or post.status != state.status:
            return None
        vars(post).update(counts._asdict(), liked=liked, favorited=favorited)
        return {"post": post, **values}

    return [context(values) for values in cards]
