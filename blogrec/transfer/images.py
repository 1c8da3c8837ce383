"""The images of an import, held in a scratch file until its posts are stored."""

import pickle
import re
import tempfile
from collections.abc import Iterable
from functools import cached_property
from typing import Self

from django.conf import settings
from django.core.exceptions import ValidationError

from blogrec.accounts.models import User
from blogrec.blog.uploads import save_image
from blogrec.core.bulk import insert_rows
from blogrec.core.images import MAX_BYTES, prepare_image, stored_image_path, urls_in
from blogrec.transfer.downloads import Downloader, NotFetched
from blogrec.transfer.folders import Folder, normal_name
from blogrec.transfer.markup.links import split_url
from blogrec.transfer.models import CopiedImage
from blogrec.transfer.report import Remark, Report

_IMAGE = re.compile(r"\.(png|jpe?g|jfif|gif|webp|avif|bmp|svg|tiff?|heic)$", re.I)
_ATTACHMENT = re.compile(r"\.(pdf|zip|rar|7z|gz|mp[34]|webm|mov|(doc|xls|ppt)x?)$", re.I)
_SHOWN = re.compile(
    r"""(?:!\[[^\[\]]*\]\( *<?|<img\s[^<>]*?\bsrc=["']?)((?:https?:)?//[^\s"'<>()]+)"""
)


class Images:
    def __init__(self, report: Report, *, download: bool = False) -> None:
        self._report, self._downloader = report, Downloader() if download else None
        self._expected: set[str] = set()
        self._fetched: dict[str, str | None] = {}
        self._urls: dict[str, str | None] = {}
        self._offsets: dict[str, int] = {}
        self._claims: set[tuple[str, int | None]] = set()
        self._claimed_urls: set[str] = set()

    def __enter__(self) -> Self:
        self._spool = tempfile.TemporaryFile(dir=settings.HOME)
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def expect(self, text: str) -> None:
        """Note what a text shows as an image, since other sites' addresses may not tell."""
        if self._downloader or self._copied:
            self._expected = set(_SHOWN.findall(text))

    def take(self, address: str, folder: Folder, places: Iterable[str]) -> str | None:
        """The future URL of the image at the first of the places that the folder has."""
        url = split_url(address)
        if not (_IMAGE.search(url.path) or (url.netloc and address in self._expected)):
            if not (url.scheme or url.netloc) and _ATTACHMENT.search(url.path):
                self._report.remark(Remark.ATTACHMENT, address)
            return None
        if name := next((name for name in map(normal_name, places) if name in folder), None):
            if name not in self._urls:
                with folder.open(name) as file:
                    content = file.read(MAX_BYTES + 1)
                self._urls[name] = self._prepare(content, name)
            return self._urls[name]
        if url.netloc and (copy := self._copy(address)):
            return copy
        if url.netloc:
            self._report.remark(Remark.REMOTE_IMAGE, url.netloc)
        elif not stored_image_path(address):
            self._report.remark(Remark.MISSING_IMAGE, address)
        return None

    def claim(self, text: str, owner_id: int | None) -> None:
        """Note that a stored post shows the images that this text names."""
        if self._offsets:
            urls = urls_in(text) & self._offsets.keys()
            self._claims.update((url, owner_id) for url in urls)
            self._claimed_urls.update(urls)

    def is_shown(self, url: str) -> bool:
        return url in self._claimed_urls or bool(stored_image_path(url))

    def count_new(self) -> int:
        return sum(not stored_image_path(url) for url in self._claimed_urls)

    def save(self) -> None:
        for url, owner_id in self._claims:
            self._spool.seek(self._offsets[url])
            save_image(pickle.load(self._spool), User(pk=owner_id) if owner_id else None)
        copies = ((address, url) for address, url in self._fetched.items() if url)
        insert_rows(CopiedImage, ["address", "url"], copies)

    @cached_property
    def _copied(self) -> dict[str, str]:
        return dict(CopiedImage.objects.order_by("pk").values_list("address", "url"))

    def _copy(self, address: str) -> str | None:
        if (earlier := self._copied.get(address)) and stored_image_path(earlier):
            return earlier
        if self._downloader and address not in self._fetched:
            try:
                content = self._downloader.fetch(address.replace("&amp;", "&"))
                self._fetched[address] = self._prepare(content, address)
            except NotFetched as error:
                self._fetched[address] = None
                self._report.remark(Remark.UNFETCHED_IMAGE, f"{address[:120]}: {error}")
        return self._fetched.get(address)

    def _prepare(self, content: bytes, name: str) -> str | None:
        try:
            prepared = prepare_image(content)
        except ValidationError as error:
            self._report.remark(Remark.REFUSED_IMAGE, f"{name}: {error.messages[0]}")
            return None
        self._offsets[url := prepared.url] = self._spool.tell()
        pickle.dump(prepared, self._spool)
        return url
