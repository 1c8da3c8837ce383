"""Noting where the posts of an import stay published."""

from urllib.parse import quote

from django.utils.translation import gettext as _

from blogrec.blog.models import Post
from blogrec.core.files import BadInput
from blogrec.mirror.actions import note_originals
from blogrec.transfer.changes import Change
from blogrec.transfer.report import Remark, Report, Total


class Mirror:
    def __init__(self, blog: str, report: Report) -> None:
        self._blog, self._report = blog, report
        self._urls: dict[str, str] = {}
        # Only then does a post's absence say that the blog dropped it.
        self.is_whole = False

    def note(self, changes: list[Change]) -> None:
        for change in changes:
            if (address := change.record.address) is None:
                raise BadInput(_("a mirror needs a Hugo or Hexo folder with its configuration."))
            if address:
                base = "" if address.startswith(("http://", "https://")) else self._blog
                self._urls[change.key] = base + quote(address, safe="/:@+,;=!$&'()*")
            elif change.record.status == Post.Status.PUBLISHED:
                self._report.remark(Remark.NO_ADDRESS, change.record.title)

    def store(self) -> None:
        self._report.totals[Total.MIRRORED] = len(self._urls)
        for url in note_originals(self._blog, self._urls, is_whole=self.is_whole):
            self._report.remark(Remark.UNMIRRORED, url)
