"""A form that arrives twice, as from a double click, acts once."""

import hashlib
import time
from functools import wraps
from typing import Any

from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponseBase, HttpResponseRedirect

from blogrec.webkit.guards import View

_REMEMBERED_SECONDS = 30
_PATIENCE_SECONDS = 10


def once(view: View) -> View:
    """For a signed-in user's POST that redirects when it is done. A repeat is sent there too."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if request.method != "POST":
            return view(request, **arguments)
        sent = repr((request.user.pk, request.path, sorted(request.POST.lists())))
        key = f"once:{hashlib.sha256(sent.encode()).hexdigest()}"
        _wait_for_turn(f"{key}:busy")
        try:
            done = cache.get(key)
            # Each rendering of a form has its own token, so this is the very same form.
            if done and "csrfmiddlewaretoken" in request.POST:
                return HttpResponseRedirect(done)
            response = view(request, **arguments)
            if isinstance(response, HttpResponseRedirect):
                cache.set(key, response.url, _REMEMBERED_SECONDS)
            return response
        except Http404:
            if not done:
                raise
            return HttpResponseRedirect(done)
        finally:
            cache.delete(f"{key}:busy")

    return guarded


def _wait_for_turn(lock: str) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    # An unreachable cache answers None.
    while cache.add(lock, True, _PATIENCE_SECONDS) is False and time.monotonic() < deadline:
        time.sleep(0.05)
