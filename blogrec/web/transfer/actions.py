"""What the pages and the API share: who may move posts, and the files that carry them."""

import tempfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.http import FileResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from blogrec.accounts.models import User, Viewer
from blogrec.blog.models import Post
from blogrec.core.files import BadInput
from blogrec.transfer.exporting import export_posts
from blogrec.transfer.importing import import_posts
from blogrec.transfer.report import Report

MAX_UPLOAD_BYTES = 250 * 2**20


def may_import(viewer: Viewer) -> bool:
    """An import writes under any author's name, so it takes what the admin site asks for that."""
    return viewer.is_staff and viewer.has_perms(["blog.add_post", "blog.change_post"])


def may_export_site(viewer: Viewer) -> bool:
    return viewer.is_staff and any(map(viewer.has_perm, ["blog.view_post", "blog.change_post"]))


def import_upload(file: UploadedFile, **options: Any) -> Report:
    """Raises a ValidationError that names the file and the cause."""
    if (file.size or 0) > MAX_UPLOAD_BYTES:
        message = _("A file can be up to %d MB. Import a larger one with the command.")
        raise ValidationError({"file": message % (MAX_UPLOAD_BYTES // 2**20)})
    with tempfile.TemporaryDirectory(dir=settings.HOME) as folder:
        # A Markdown file's name may give its date and slug. Django has removed any folders.
        path = Path(folder, str(file.name).encode()[-255:].decode(errors="ignore"))
        with path.open("wb") as copy:
            copy.writelines(file.chunks())
        try:
            return import_posts(path, **options)
        except BadInput as error:
            error.path = (error.path or path).relative_to(folder)
            raise ValidationError({"file": [str(error), _("Nothing was stored.")]}) from None


def download(owner: User | None) -> FileResponse:
    """The archive of one user's posts or, with None, of the whole site."""
    # The response closes the file, which removes it.
    file = tempfile.TemporaryFile(dir=settings.HOME)  # noqa: SIM115
    export_posts(file, owner.posts.all() if owner else Post.objects.all(), held_comments=not owner)
    file.seek(0)
    name = f"{'my-posts' if owner else 'site'}-{timezone.localdate()}.zip"
    headers = {"Cache-Control": "private, no-store"}
    return FileResponse(file, as_attachment=True, filename=name, headers=headers)
