"""What the pages and the API share: who may move posts, and the files that carry them."""

import tempfile
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import FileResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from blogrec.accounts.models import User, Viewer, may_change_any_post
from blogrec.blog.models import Post
from blogrec.core.files import BadInput
from blogrec.transfer.exporting import export_posts
from blogrec.transfer.importing import import_posts
from blogrec.transfer.report import Report
from blogrec.transfer.web.uploads import WaitingUpload


def may_import(viewer: Viewer) -> bool:
    """An import writes under any author's name, so it takes what the admin site asks for that."""
    return may_change_any_post(viewer) and viewer.has_perm("blog.add_post")


def may_export_site(viewer: Viewer) -> bool:
    return may_change_any_post(viewer) or (viewer.is_staff and viewer.has_perm("blog.view_post"))


def import_upload(upload: WaitingUpload, **options: Any) -> Report:
    """Raises a ValidationError that names the file and the cause."""
    path = upload.path
    upload.note_progress(0)
    try:
        report = import_posts(
            path, importer=upload.owner.username, on_progress=upload.note_progress, **options
        )
    except BadInput as error:
        error.path = (error.path or path).relative_to(path.parent)
        raise ValidationError({"file": [str(error), _("Nothing was stored.")]}) from None
    if report.dry_run:
        upload.note_progress(0)
    else:
        upload.discard()
    return report


def download(owner: User | None) -> FileResponse:
    """The archive of one user's posts or, with None, of the whole site."""
    # The response closes the file, which removes it.
    file = tempfile.TemporaryFile(dir=settings.HOME)  # noqa: SIM115
    export_posts(file, owner.posts.all() if owner else Post.objects.all(), held_comments=not owner)
    file.seek(0)
    name = f"{'my-posts' if owner else 'site'}-{timezone.localdate()}.zip"
    headers = {"Cache-Control": "private, no-store"}
    return FileResponse(file, as_attachment=True, filename=name, headers=headers)
