from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from blogrec.accounts.models import Viewer
from blogrec.blog.image_access import may_see_image
from blogrec.core import image_sizes
from blogrec.core.images import stored_image_path

# How long a cache may go on showing an image whose post was hidden.
_PUBLIC_SECONDS = 3600
_WIDTHS = {str(width): width for width in image_sizes.WIDTHS}


@require_safe
def image(request: HttpRequest, name: str) -> HttpResponseBase:
    url = settings.MEDIA_URL + name
    if not (path := stored_image_path(url)):
        raise Http404
    if may_see_image(AnonymousUser(), url):
        caching = f"public, max-age={_PUBLIC_SECONDS}"
    elif (viewer := _viewer(request)).is_authenticated and may_see_image(viewer, url):
        caching = "private, no-cache"
    else:
        raise Http404
    if width := _WIDTHS.get(request.GET.get("w", "")):
        if copy := image_sizes.at_width(path, width):
            path = copy
        else:
            caching = "private, no-cache"
    # The name is the hash of the content.
    etag = f'"{path.stem}"'
    response: HttpResponseBase | None = get_conditional_response(request, etag)
    response = response or FileResponse(path.open("rb"), content_type="image/webp")
    response["ETag"], response["Cache-Control"] = etag, caching
    return response


def _viewer(request: HttpRequest) -> Viewer:
    try:
        by_token = TokenAuthentication().authenticate(Request(request))
    except AuthenticationFailed:
        by_token = None
    return by_token[0] if by_token else request.user
