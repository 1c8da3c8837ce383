"""What a request reads once, however many views and templates ask."""

from django.http import HttpRequest

from blogrec.blog.lists import Lists
from blogrec.blog.site import Site
from blogrec.blog.site_state import SiteState, site_state


def state_of(request: HttpRequest) -> SiteState:
    known = vars(request)
    if "site_state" not in known:
        known["site_state"] = site_state()
    return known["site_state"]


def site_of(request: HttpRequest) -> Site:
    return state_of(request).site


def lists_of(request: HttpRequest) -> Lists:
    known = vars(request)
    if "lists" not in known:
        known["lists"] = Lists(request.user, state_of(request))
    return known["lists"]
