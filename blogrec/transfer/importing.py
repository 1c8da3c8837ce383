"""One import, from a path of any supported kind: all of it is stored, or none."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from django.utils.translation import gettext as _

from blogrec.accounts.queries import meant_username
from blogrec.core.files import BadInput
from blogrec.core.times import TimeReader
from blogrec.transfer import jsonl, sources
from blogrec.transfer.authors import Authors
from blogrec.transfer.context import Context
from blogrec.transfer.folders import DiskFolder, Folder, ZipFolder
from blogrec.transfer.images import Images
from blogrec.transfer.markdown import posts as markdown
from blogrec.transfer.markdown.site import MARKDOWN, SourceSite
from blogrec.transfer.mirroring import Mirror
from blogrec.transfer.records import Person, PostRecord
from blogrec.transfer.report import Report
from blogrec.transfer.store import store_posts
from blogrec.transfer.wordpress.posts import Export


def import_posts(
    path: Path,
    *,
    author: str = "",
    accounts: Mapping[str, str] | None = None,
    importer: str = "",
    source: str = "",
    mirror: str = "",
    date_order: str | None = None,
    dry_run: bool = False,
    copy_images: bool = False,
    on_progress: Callable[[int], None] | None = None,
) -> Report:
    """`accounts` maps authors to usernames, and `mirror` is a `blog_address`.

    Raises BadInput, with the file and the cause.
    """
    report = Report(dry_run)
    author = author and meant_username(author)
    accounts = {old: meant_username(typed) for old, typed in (accounts or {}).items()}
    name = path.resolve().name.encode(errors="replace").decode()[:255]
    try:
        with Images(report, download=copy_images and not dry_run) as images:
            originals = Mirror(mirror, report) if mirror else None
            context = Context(TimeReader(date_order), images, report, author, originals)
            records = _records(path, context)
            if source:
                records = (replace(record, source=sources.named(source)) for record in records)
            if on_progress:
                records = _counted(records, on_progress)
            authors = Authors(accounts, {author, importer})
            store_posts(records, report, images, authors, name, context.places, originals)
    except BadInput as error:
        error.path = error.path or path
        raise
    return report


def _counted(records: Iterable[PostRecord], tell: Callable[[int], None]) -> Iterator[PostRecord]:
    for count, record in enumerate(records, 1):
        yield record
        if count % 20 == 0:
            tell(count)


def _records(path: Path, context: Context) -> Iterator[PostRecord]:
    if path.is_dir():
        yield from _folder_records(SourceSite.at(path), context)
        return
    if path.suffix.lower() in MARKDOWN:
        yield from markdown.read_posts(SourceSite.at(path), context)
        return
    with path.open("rb") as file:
        # A pipe can be read only once, and holds JSON Lines.
        start = file.read(1000) if path.is_file() else b""
        if start.startswith(b"PK") or path.suffix.lower() == ".zip":
            yield from _folder_records(SourceSite(ZipFolder(path, file)), context)
        elif start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") or path.suffix == ".xml":
            yield from Export(DiskFolder(path.parent, path.name), [path.name], context).read_posts()
        else:
            yield from _with_author(jsonl.read_posts(path, context.times), context.author)


def _folder_records(site: SourceSite, context: Context) -> Iterable[PostRecord]:
    folder = site.folder
    exports = [name for name in folder.names() if _is_wordpress_export(folder, name)]
    # A generator's folder may keep the export that its posts once came from.
    if exports and not (site.generator and site.entries):
        return Export(folder, exports, context).read_posts()
    if not site.entries:
        raise BadInput(_("it holds no Markdown posts and no WordPress export."))
    return markdown.read_posts(site, context)


def _is_wordpress_export(folder: Folder, name: str) -> bool:
    if not name.lower().endswith(".xml"):
        return False
    with folder.open(name) as file:
        return b"wordpress.org/export/" in file.read(10_000)


def _with_author(records: Iterable[PostRecord], author: str) -> Iterator[PostRecord]:
    for record in records:
        yield replace(record, author=Person(author)) if author and not record.author else record
