"""An uploaded blog, kept from its plan until it is imported."""

import secrets
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from django.conf import settings
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from blogrec.accounts.models import User

MAX_BYTES = 250 * 2**20
TOKEN = r"\A[0-9a-f]{32}\Z"
_KEPT_SECONDS = 24 * 3600


def _waiting() -> Path:
    return settings.HOME / "waiting-imports"


@dataclass(frozen=True)
class WaitingUpload:
    owner: User
    token: str

    @classmethod
    def keep(cls, owner: User, file: UploadedFile) -> Self:
        if (file.size or 0) > MAX_BYTES:
            message = _("A file can be up to %d MB. Import a larger one with the command.")
            raise ValidationError({"file": message % (MAX_BYTES // 2**20)})
        for folder in _waiting().glob("[0-9]*-*"):
            if int(folder.name.partition("-")[0]) < time.time() - _KEPT_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
        upload = cls(owner, secrets.token_hex(16))
        folder = _waiting() / f"{int(time.time())}-{owner.pk}-{upload.token}"
        folder.mkdir(mode=0o700, parents=True)
        # A Markdown file's name may give its date and slug. Django has removed any folders.
        with (folder / str(file.name).encode()[-255:].decode(errors="ignore")).open("wb") as copy:
            copy.writelines(file.chunks())
        return upload

    @property
    def path(self) -> Path:
        if not (path := next(_waiting().glob(f"*-{self.owner.pk}-{self.token}/*"), None)):
            raise ValidationError(_("This upload was imported already, or has expired."))
        return path

    def discard(self) -> None:
        for folder in _waiting().glob(f"*-{self.owner.pk}-{self.token}"):
            shutil.rmtree(folder, ignore_errors=True)

    def posts_read(self) -> int:
        return int(cache.get(self._progress_key, 0))

    def note_progress(self, posts_read: int) -> None:
        cache.set(self._progress_key, posts_read, 3600)

    @property
    def _progress_key(self) -> str:
        return f"import:{self.owner.pk}:{self.token}"
