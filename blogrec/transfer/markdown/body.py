"""A generator's Markdown, as this site's."""

import re
from urllib.parse import unquote

from blogrec.core.slugs import slugify
from blogrec.transfer.generators.base import own_url
from blogrec.transfer.images import Images
from blogrec.transfer.markdown import shortcodes
from blogrec.transfer.markdown.liquid_text import TYPED
from blogrec.transfer.markdown.site import MARKDOWN, Entry, SourceSite
from blogrec.transfer.markup import breaks, html, links
from blogrec.transfer.markup.code import Shelf
from blogrec.transfer.report import Remark, Report

_HEADING_ID = re.compile(r"^(#+ (.{1,500}?)) *\{:? ?#([^\s{}]+)[^{}\n]*\} *$", re.M)
# Kramdown's attribute lists, and the list item that marks the place of its table of contents.
_KRAMDOWN = re.compile(r"^[*-] .*\n\{: ?toc ?\}|\{: ?(?:[.#][a-z]|[a-z_]+[= }])[^{}\n]*\}?", re.M)
_LIQUID = re.compile(
    r"\{% *highlight(?:(?!\{% *highlight).)*?endhighlight *%\}|\{[{%][^{}]*[%}]\}", re.S
)
_EMBEDDED_IMAGE = re.compile(
    r"!\[\[([^\[\]|\n]+\.(?i:png|jpe?g|gif|webp|avif|svg))(?:\|([^\[\]\n]*))?\]\]"
)
_IMAGE_SIZE = re.compile(
    r"""(!\[[^\[\]\n]*\]\([^()\n]{1,2000}?) +=(?:\d+%?x\d*%?|x\d+%?)(?= *[)"'])"""
)
_MARKDOWN_BLOCK = re.compile(
    r"""<(?:div|section|details|blockquote)\b[^<>]*\bmarkdown=["']?(?:1|block)[^<>]*>"""
)
_NUNJUCKS_COMMENT = re.compile(r"\{#(?:(?!\{#).)*?#\}", re.S)
_NEEDS_TIDYING = re.compile(r"\{[:#]|<(?:iframe|video|audio|embed)")


class Body:
    """Converts the text of one post."""

    def __init__(self, site: SourceSite, entry: Entry, images: Images, report: Report) -> None:
        self._site, self._entry, self._images, self._report = site, entry, images, report
        self._headings: dict[str, str] = {}

    def convert(self, text: str, *, line_breaks: bool = False) -> str:
        if self._entry.name.endswith(".html"):
            text = self._from_html(text)
        elif "![[" in text or " =" in text or "markdown=" in text or "{#" in text:
            shelf = Shelf()
            text = shelf.restore(self._from_dialects(shelf.hide_code(text)))
        text = shortcodes.expand(text, self._report, self._post_address)
        if _NEEDS_TIDYING.search(text):
            shelf = Shelf()
            text = _HEADING_ID.sub(self._forget_id, shelf.hide_code(text))
            text = shelf.restore(links.embeds_as_links(_KRAMDOWN.sub("", text)))
        if line_breaks and not self._entry.name.endswith(".html"):
            text = breaks.with_hard_breaks(text)
        self._images.expect(text)
        return links.change_addresses(text.strip("\n"), self._address).replace(TYPED, "{")

    def image(self, address: str) -> str | None:
        """The address on this site of an image that the folder holds."""
        own_host = links.split_url(self._site.config.text("url", "baseurl")).netloc
        url = links.split_url(address)
        paths = dict.fromkeys([unquote(url.path), url.path]) if url.netloc in ("", own_host) else {}
        places = (place for path in paths for place in self._site.places_of(path, self._entry))
        return self._images.take(address, self._site.folder, places)

    def _from_dialects(self, text: str) -> str:
        if self._site.generator == "hexo":
            text = _NUNJUCKS_COMMENT.sub("", text)
        text = _MARKDOWN_BLOCK.sub("\\g<0>\n\n", _IMAGE_SIZE.sub(r"\1", text))
        return _EMBEDDED_IMAGE.sub(self._embedded_image, text)

    def _embedded_image(self, found: re.Match[str]) -> str:
        name, words = found[1].strip(), found[2] or ""
        is_near = any(
            place in self._site.folder for place in self._site.places_of(name, self._entry)
        )
        elsewhere = "" if is_near else self._site.file_named(name)
        description = "" if re.fullmatch(r"\d+(x\d+)?", words) else words
        return links.image(description, f"/{elsewhere}" if elsewhere else name)

    def _from_html(self, text: str) -> str:
        # Tags are expanded afterwards, so the conversion must not escape them.
        tags: list[str] = []

        def hide(tag: re.Match[str]) -> str:
            tags.append(tag[0])
            return f"liquidtag{len(tags) - 1}x"

        text = html.to_markdown(_LIQUID.sub(hide, text))
        markers = {f"liquidtag{number}x": tag for number, tag in enumerate(tags)}
        return re.sub(r"liquidtag\d+x", lambda marker: markers.get(marker[0], marker[0]), text)

    def _forget_id(self, heading: re.Match[str]) -> str:
        self._headings[heading[3]] = heading[2]
        return heading[1]

    def _address(self, address: str) -> str | None:
        url = links.split_url(address)
        if address.startswith("#") and url.fragment:
            return self._anchor(url.fragment)
        if not url.scheme and not url.netloc and url.path.endswith(MARKDOWN):
            return self._post_address(unquote(address))
        return self.image(address)

    def _post_address(self, reference: str) -> str:
        path, _, fragment = reference.partition("#")
        if not path:
            return f"#{fragment}"
        if not (entry := self._site.find(path, self._entry)):
            self._report.remark(Remark.MISSING_LINK, reference)
            return links.destination(reference)
        anchor = self._anchor(fragment) if fragment else ""
        return links.destination(own_url(entry)) + anchor

    def _anchor(self, fragment: str) -> str:
        words = self._headings.get(fragment, unquote(fragment))
        return "#h-" + slugify(words.removeprefix("h-"))
