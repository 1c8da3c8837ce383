"""What a request reads once, however many views and templates ask."""

from django.http import HttpRequest

from blogrec.blog.pulse import Pulse, take_pulse
from blogrec.blog.shelves import Shelf, shelf_for
from blogrec.blog.site import Site


def pulse_of(request: HttpRequest) -> Pulse:
    state = vars(request)
    if "pulse" not in state:
        state["pulse"] = take_pulse()
    return state["pulse"]


def site_of(request: HttpRequest) -> Site:
    return pulse_of(request).site


def shelf_of(request: HttpRequest) -> Shelf:
    state = vars(request)
    if "shelf" not in state:
        state["shelf"] = shelf_for(request.user, pulse_of(request))
    return state["shelf"]
