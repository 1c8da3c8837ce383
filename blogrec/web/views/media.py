from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from blogrec.core.images import stored_image_path


@require_safe
@cache_control(max_age=365 * 24 * 3600, immutable=True)
def image(request: HttpRequest, name: str) -> FileResponse:
    if not (path := stored_image_path(settings.MEDIA_URL + name)):
        raise Http404
    return FileResponse(path.open("rb"), content_type="image/webp")
