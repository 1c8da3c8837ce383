"""What the tracker's hits must not tell staff: secrets, and the names of posts that are hidden."""

import re
from collections.abc import Callable
from urllib.parse import unquote

_BLANK = "-"
# `next` holds another address, which could hold any of the rest.
_SECRET = re.compile(r"(?<=[?&])(invitation|token|next)=[^&]*")
_PASSWORD_LINK = re.compile(r"^/reset/[^/?]+/[^/?]+/")
_OF_A_POST = re.compile(r"/(?P<own>me/)?posts/(?P<slug>[^/?]+)")
# These pages are named after drafts, reports and the like.
_PERSONAL = ("/me/", "/moderation/", "/report/", "/comments/")


def redacted(url: str, title: str, is_hidden: Callable[[str], bool]) -> tuple[str, str]:
    """Only a path is of this site. `is_hidden` is asked about a post's slug."""
    if not url.startswith("/"):
        return url, title
    url = _PASSWORD_LINK.sub(f"/reset/{_BLANK}/{_BLANK}/", _SECRET.sub(rf"\1={_BLANK}", url))
    if (post := _OF_A_POST.match(url)) and (post["own"] or is_hidden(unquote(post["slug"]))):
        return url[: post.start("slug")] + _BLANK + url[post.end("slug") :], ""
    return url, "" if url.startswith(_PERSONAL) else title
