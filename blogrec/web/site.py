from django.http import HttpRequest

from blogrec.blog.site import Site


def site_of(request: HttpRequest) -> Site:
    """The site's settings, read once for a request."""
    state = vars(request)
    if "blog_site" not in state:
        state["blog_site"] = Site.current()
    return state["blog_site"]
