"""Streaming a WordPress export through a parser that loads no DTD, entity or URL."""

import codecs
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from django.utils.translation import gettext as _
from lxml import etree

from blogrec.core.files import BadInput

# WordPress copies these from posts into its exports, though XML forbids them.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_CHUNK_BYTES = 2**16


class Element:
    """Children go by their local names, since the namespaces differ between versions."""

    def __init__(self, element: Any) -> None:
        self.name, self.line = _local_name(element), element.sourceline
        self.text: str = element.text or ""
        self.attributes: dict[str, str] = dict(element.attrib)
        self._children: dict[str, list[Any]] = {}
        for child in element:
            self._children.setdefault(_local_name(child), []).append(child)

    def __getitem__(self, name: str) -> str:
        children = self._children.get(name)
        return "".join(children[0].itertext()).strip() if children else ""

    def all(self, name: str) -> list["Element"]:
        return [Element(child) for child in self._children.get(name, [])]


def _local_name(element: Any) -> str:
    namespace, _brace, name = element.tag.rpartition("}")
    return "excerpt" if name == "encoded" and "excerpt" in namespace else name


def channel_elements(file: IO[bytes]) -> Iterator[Element]:
    """Each child of <channel>, which is forgotten once the next is read."""
    parser = etree.XMLPullParser(
        ("start", "end"),
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    depth, skipped_lines = 0, 0
    try:
        for number, chunk in enumerate(iter(partial(file.read, _CHUNK_BYTES), b"")):
            if number == 0:
                if chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                    raise BadInput(_("this is not UTF-8 text. Save the file as UTF-8."))
                # Plugins print empty lines ahead of the declaration.
                start = chunk.lstrip(b"\xef\xbb\xbf \t\r\n")
                skipped_lines, chunk = chunk.count(b"\n") - start.count(b"\n"), start
            parser.feed(chunk.translate(None, _CONTROLS))
            for event, element in parser.read_events():
                if depth == 0:
                    _check_root(element)
                depth += 1 if event == "start" else -1
                if event == "end" and depth == 2:
                    yield Element(element)
                    element.clear()
                    while element.getprevious() is not None:
                        del element.getparent()[0]
        parser.close()
    except etree.XMLSyntaxError as error:
        cause = (
            _("the XML is damaged or cut short (%s).") % error.msg.partition(", line")[0].strip()
        )
        raise BadInput(cause, line=error.lineno + skipped_lines) from None


def _check_root(root: Any) -> None:
    if root.getroottree().docinfo.doctype:
        raise BadInput(_("it has a DOCTYPE, which no WordPress export has."))
    if root.tag != "rss" or not any("wordpress.org/export" in uri for uri in root.nsmap.values()):
        raise BadInput(_("this is not a WordPress export (Tools > Export)."))
