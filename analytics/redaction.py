"""What hits must not tell staff: secrets, and the names of posts that are hidden."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import unquote

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q

from blogrec.blog.models import OldSlug, Post

if TYPE_CHECKING:
    import polars as pl

IsHidden = Callable[[str], bool]

_BLANK = "-"
# An imported log doesn't say which hosts are this site's, so the rules hold for every host.
_URL = re.compile(
    r"(?s)(?:(?P<scheme>[^/?#]*//)(?:[^/?#]*@)?)?(?P<host>[^/?#]*)(?P<path>[^?#]*)(.*)"
)
_PARAMETER = re.compile(r"(?<=[?&#;])([^?&#;=]*)=([^&#]*)")
# `next` names a page that needs a sign-in.
_SECRET_NAME = re.compile(
    r"(?i)invit|token|secret|passw|nonce|signature|credential|sess(?:ion)?_?id|api_?key"
    r"|(?:^|[-_])(?:key|code|auth|sig|pwd?|pass|jwt|otp|ticket|sid|session)$|^next$"
)
_LINK = re.compile(r"/reset/[^/]+/[^/]+|/confirm-email/[^/]+")
_OF_A_POST = re.compile(r"/(?P<own>me/)?posts/(?P<slug>[^/]+)")
# These pages are named after drafts, reports and the like.
_PERSONAL = ("/me/", "/moderation/", "/report/", "/comments/")
# No rule applies to an address without one of these.
_WORTH_A_LOOK = r"[=@]|/(?:reset|confirm-email|posts|me|moderation|report|comments)/"


def is_hidden(slug: str) -> bool:
    post = Post.objects.filter(
        Q(slug=slug) | Q(pk__in=OldSlug.objects.filter(slug=slug).values("post"))
    )
    return not post.visible_to(AnonymousUser()).exists() and post.exists()


def hidden_slugs() -> set[str]:
    """All that `is_hidden` is true of."""
    hidden = Post.objects.exclude(pk__in=Post.objects.visible_to(AnonymousUser()).values("pk"))
    old = OldSlug.objects.filter(post__in=hidden)
    return {*hidden.values_list("slug", flat=True), *old.values_list("slug", flat=True)}


def redacted(url: str, title: str, is_hidden: IsHidden = is_hidden) -> tuple[str, str]:
    """`url` is a path, with or without a scheme and host before it."""
    scheme, host, path, rest = _URL.findall(url)[0]
    rest = _PARAMETER.sub(lambda found: _parameter(found[1], found[2], is_hidden), rest)
    if link := _LINK.match(path):
        _, route, *secrets = link[0].split("/")
        path = "/".join(["", route, *[_BLANK] * len(secrets)]) + path[link.end() :]
    if (post := _OF_A_POST.match(path)) and (post["own"] or is_hidden(unquote(post["slug"]))):
        path, title = path[: post.start("slug")] + _BLANK + path[post.end("slug") :], ""
    return scheme + host + path + rest, "" if path.startswith(_PERSONAL) else title


def _parameter(name: str, value: str, is_hidden: IsHidden) -> str:
    # Its value may be another address. One with parameters of its own is not looked into.
    inner = unquote(value)
    holds_one = "/" in inner and ("=" in inner or redacted(inner, "", is_hidden)[0] != inner)
    return f"{name}={_BLANK if holds_one or _SECRET_NAME.search(unquote(name)) else value}"


def redacted_hits(hits: "pl.DataFrame", is_hidden: IsHidden) -> "pl.DataFrame":
    """The same for a shard's rows."""
    import polars as pl

    urls = pl.concat([hits["url"], hits["referrer"]]).unique()
    safe = {
        url: redacted(url, "title", is_hidden)
        for url in urls.filter(urls.str.contains(_WORTH_A_LOOK))
    }
    changed = {url: new for url, (new, _) in safe.items() if new != url}
    untitled = pl.Series([url for url, (_, title) in safe.items() if not title], dtype=pl.String)
    return hits.with_columns(
        pl.col("url", "referrer").replace(changed),
        title=pl.when(pl.col("url").is_in(untitled.implode())).then(pl.lit("")).otherwise("title"),
    )
