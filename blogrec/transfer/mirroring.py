"""Noting where the posts of an import stay published, and hiding those that no longer are."""

from urllib.parse import quote

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from blogrec.blog.importing import reload_lists_on_commit
from blogrec.blog.models import Post
from blogrec.core.bulk import batches
from blogrec.core.files import BadInput
from blogrec.mirror.actions import note_originals
from blogrec.mirror.models import Original
from blogrec.transfer.changes import Change, note_as_draft
from blogrec.transfer.models import ImportedPost
from blogrec.transfer.report import Remark, Report, Total


class Mirror:
    def __init__(self, blog: str, report: Report) -> None:
        self._blog, self._report = blog, report
        # By the key of each post in the import. Empty where the blog has no known page for it.
        self._urls: dict[str, str] = {}
        # Only then does a post's absence say that the blog dropped it.
        self.is_whole = False

    def note(self, changes: list[Change]) -> None:
        for change in changes:
            if (address := change.record.address) is None:
                raise BadInput(_("a mirror needs a Hugo or Hexo folder with its configuration."))
            base = "" if address.startswith(("http://", "https://")) else self._blog
            self._urls[change.key] = address and base + quote(address, safe="/:@+,;=!$&'()*")
            if not address and change.record.status == Post.Status.PUBLISHED:
                self._report.remark(Remark.NO_ADDRESS, change.record.title)

    def store(self) -> None:
        self._report.totals[Total.MIRRORED] = sum(map(bool, self._urls.values()))
        stored = Original.objects.filter(blog=self._blog).values_list("post__key", "url")
        absent = {key: url for key, url in stored if self.is_whole and key not in self._urls}
        # As in a ZIP of the newest posts, or a checkout without its submodule.
        is_a_part = len(absent) > len(self._urls)
        for url in absent.values():
            self._report.remark(Remark.LEFT_OUT if is_a_part else Remark.UNMIRRORED, url)
        gone = [] if is_a_part else list(absent)
        for keys in batches(gone):
            _make_drafts(keys)
        note_originals(self._blog, self._urls | dict.fromkeys(gone, ""))


def _make_drafts(keys: list[str]) -> None:
    """A file that comes back publishes its post again."""
    public = Post.objects.filter(key__in=keys, status=Post.Status.PUBLISHED)
    for origin in ImportedPost.objects.filter(post__in=public):
        note_as_draft(Post.objects.get(pk=origin.pk), origin)
    public.update(status=Post.Status.DRAFT, revision=F("revision") + 1, updated_at=timezone.now())
    reload_lists_on_commit()
