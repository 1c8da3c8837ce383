"""Views that are the site's own work, and so no traffic."""

import re
from urllib.parse import unquote

from blogrec.accounts.models import Viewer
from blogrec.blog.models import Post
from hadoop.traffic_terms import WORK_PAGES

_POST = re.compile(r"/posts/([^/]+)/")


def is_own_view(path: str, viewer: Viewer) -> bool:
    if re.match(WORK_PAGES, path):
        return True
    if not ((post := _POST.match(path)) and viewer.is_authenticated):
        return False
    return Post.objects.filter(author=viewer.pk, slug=unquote(post[1]).replace("\0", "")).exists()
