"""Giving the stored images in a post's HTML their size, and copies for narrow screens.

It is done when a page is rendered, so stored HTML, feeds and the API name only the originals.
"""

import re

from django.conf import settings

from blogrec.blog.models import Upload
from blogrec.core.bulk import batches
from blogrec.core.image_sizes import widths_for
from blogrec.core.images import urls_in

# --column and twice a phone's --gutter, in tokens.css.
_COLUMN, _GUTTERS = 720, 32
# An image within so much of the HTML is likely on the first screen, and is not put off.
_OPENING = 1000
# Every tag, so that nothing within another's attribute can pass for an image.
_TAG = re.compile(r"""<(?:[^>"]|"[^"]*")*+>""")
_ATTRIBUTE = re.compile(r' ([a-z-]+)="([^"]*)"')
_PIXELS = re.compile(r"([1-9][0-9]{0,4})(?:px)?")


def with_fitted_images(clean_html: str) -> str:
    if settings.MEDIA_URL not in clean_html:
        return clean_html
    uploads = Upload.objects.values_list("url", "width", "height")
    sizes = {
        url: (width, height)
        for urls in batches(urls_in(clean_html))
        for url, width, height in uploads.filter(url__in=urls)
    }

    def fitted(tag: re.Match[str]) -> str:
        attributes = dict(_ATTRIBUTE.findall(tag[0])) if tag[0].startswith("<img ") else {}
        if not (size := sizes.get(attributes.get("src", ""))):
            return tag[0]
        attributes |= _fitting(attributes["src"], *size, attributes.get("width", ""))
        if tag.start() < _OPENING:
            attributes.pop("loading", None)
        return "<img" + "".join(f' {name}="{value}"' for name, value in attributes.items()) + ">"

    return _TAG.sub(fitted, clean_html)


def _fitting(url: str, width: int, height: int, authors_width: str) -> dict[str, str]:
    pixels = _PIXELS.fullmatch(authors_width)
    shown = int(pixels[1]) if pixels else width
    if authors_width and not pixels:
        # A percentage stays, and the shape goes in a style.
        found = {"style": f"aspect-ratio: {width} / {height}"}
    else:
        found = {"width": str(shown), "height": str(max(1, round(height * shown / width)))}
    if copies := [f"{url}?w={each} {each}w" for each in widths_for(width, height)]:
        slot = min(shown, _COLUMN)
        found["srcset"] = ", ".join([*copies, f"{url} {width}w"])
        found["sizes"] = f"(max-width: {slot + _GUTTERS}px) calc(100vw - {_GUTTERS}px), {slot}px"
    return found
