import re
from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from blogrec.blog.models import Site
from blogrec.blog.uploads import save_image
from blogrec.core import images, markdown

MENU_LINKS = 12
LINK_LABEL_LENGTH = 40
LINK_URL_LENGTH = 500
FAVICON_SIDE = 96

_LINK = re.compile(r"(?i)(/(?![/\\])|https?://[^/\s]|mailto:\S)[^\x00-\x1f]*")
_COLOR = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})")


def change_site(**changes: Any) -> Site:
    """Change any of the site's settings, or raise a ValidationError keyed by field.

    `logo` and `favicon` are a file's bytes, the address of a stored image, or empty.
    """
    pictures, problems = [], {}
    for name in changes.keys() & _CLEANERS.keys():
        try:
            changes[name] = changes[name] and _CLEANERS[name](changes[name])
        except ValidationError as error:
            problems[name] = error.messages
        if isinstance(changes[name], images.Prepared):
            pictures.append(changes[name])
            changes[name] = changes[name].url
    if problems:
        raise ValidationError(problems)
    named = images.urls_in(f"{changes.get('footer')} {changes.get('custom_css')}")
    pictures += [_logo(url) for url in named if images.stored_image_path(url)]
    with transaction.atomic():
        site = Site.locked()
        vars(site).update(changes)
        site.clean_fields()
        # The site claims them, so that they outlive the account that sent them.
        for picture in pictures:
            save_image(picture, None)
        site.save()
    return site


def _bytes_of(source: bytes | str) -> bytes:
    if isinstance(source, bytes):
        return source
    images.validate_stored_image(source)
    return images.stored_image_path(source).read_bytes()  # type: ignore[union-attr]


def _logo(source: bytes | str) -> images.Prepared:
    return images.prepare_image(_bytes_of(source))


def _favicon(source: bytes | str) -> images.Prepared:
    return images.prepare_image(_bytes_of(source), square=FAVICON_SIDE, also=["ICO"])


def _accent(text: str) -> str:
    if not (color := _COLOR.fullmatch(text.lower())):
        raise ValidationError(_("Give a color such as #0b7564."))
    return "#" + (color[1] if len(color[1]) == 6 else "".join(2 * digit for digit in color[1]))


def _footer(text: str) -> str:
    markdown.render(text)
    return text


def _menu(links: Sequence[Mapping[str, str]]) -> list[dict[str, str]]:
    if len(links) > MENU_LINKS:
        raise ValidationError(_("The menu can have up to %d links.") % MENU_LINKS)
    for link in links:
        if not link.get("label") or not link.get("url"):
            raise ValidationError(_("Each link needs a label and an address."))
        if len(link["label"]) > LINK_LABEL_LENGTH or len(link["url"]) > LINK_URL_LENGTH:
            problem = _("A label can have up to %(label)d characters, and an address %(url)d.")
            raise ValidationError(problem % {"label": LINK_LABEL_LENGTH, "url": LINK_URL_LENGTH})
        if not _LINK.fullmatch(link["url"]):
            problem = _("The address of “%s” must start with /, https://, http:// or mailto:.")
            raise ValidationError(problem % link["label"])
    return [{"label": link["label"], "url": link["url"]} for link in links]


_CLEANERS: dict[str, Any] = {
    "logo": _logo,
    "favicon": _favicon,
    "accent": _accent,
    "footer": _footer,
    "menu": _menu,
}
