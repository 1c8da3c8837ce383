"""Leading a missing address to another on this site."""

from urllib.parse import unquote, urlsplit, urlunsplit

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http.request import validate_host
from django.urls import is_valid_path
from django.utils.encoding import iri_to_uri
from django.utils.translation import gettext as _

from blogrec.blog.models import Post
from blogrec.transfer import old_urls
from blogrec.transfer.models import Redirect


@transaction.atomic
def add_redirect(path: str, leads_to: str) -> Redirect:
    """It replaces any that the path had."""
    if (path := old_urls.normal_path(path)) == "/":
        raise ValidationError({"path": _("The front page is not missing.")})
    try:
        post, target = destination(path, leads_to)
    except ValidationError as error:
        raise ValidationError({"leads_to": error.messages}) from None
    Redirect.objects.filter(fingerprint=old_urls.fingerprint(path), path=path).delete()
    return Redirect.objects.create(path=path, post=post, target=target)


def destination(path: str, address: str) -> tuple[Post | None, str]:
    """The `post` and `target` of a redirect from `path`."""
    elsewhere = ValidationError(_("This is not an address on this site."))
    try:
        url = urlsplit(address)
    except ValueError:
        raise elsewhere from None
    is_own = not url.netloc or validate_host(url.hostname or "", settings.ALLOWED_HOSTS)
    if not (address and is_own and url.scheme in ("", "http", "https")):
        raise elsewhere
    place = "/" + url.path.lstrip("/")
    if not is_valid_path(unquote(place)):
        place += "/"
    ending = iri_to_uri(urlunsplit(("", "", "", url.query, url.fragment)))
    if not (route := is_valid_path(unquote(place))):
        raise elsewhere
    if len(target := iri_to_uri(place) + ending) > old_urls.MAX_LENGTH:
        raise ValidationError(_("This address is too long."))
    if route.view_name == "post":
        public = Post.objects.visible_to(AnonymousUser())
        if post := public.at(route.kwargs["slug"].replace("\0", "")).first():
            return post, ending
        raise ValidationError(_("No public post has this address."))
    if _leads_back(target, _mark(path)):
        raise ValidationError(_("This address redirects back to the missing one."))
    return None, target


def _leads_back(target: str, start: str) -> bool:
    """A route also matches a tag or an author that is gone, and may so be redirected itself."""
    seen, marks = {start}, {_mark(target)}
    while marks := marks - seen:
        seen |= marks
        onward = Redirect.objects.filter(fingerprint__in=marks, post=None)
        if start in (marks := set(map(_mark, onward.values_list("target", flat=True)))):
            return True
    return False


def _mark(url: str) -> str:
    return old_urls.fingerprint(old_urls.normal_path(url))
