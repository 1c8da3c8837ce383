"""Turning uploaded bytes into an image that is safe to serve, and keeping it on disk.

Everything is stored as WebP under the hash of its bytes, so a URL never changes its meaning.
"""

import hashlib
import io
import re
import tempfile
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import Image, ImageOps, ImageSequence

MAX_BYTES = 20 * 2**20
# Over all frames of an animation.
MAX_PIXELS = 64_000_000
MAX_FRAMES = 1000
# The height is WebP's own limit, so that long screenshots stay readable.
POST_BOX = (2000, 16383)
AVATAR_SIDE = 256
URL_LENGTH = 100

_FORMATS = ["JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP"]
_PICTURE_CHUNKS = {b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP"}
_NAME = re.compile(r"[0-9a-f]{2}/[0-9a-f]{30}\.webp")
# A small file can take 600 MB to decode, so a process's threads take turns at large ones.
_LARGE_PIXELS, _decoding_large = 16_000_000, threading.Lock()


@dataclass(frozen=True)
class Prepared:
    data: bytes
    width: int
    height: int

    @property
    def url(self) -> str:
        digest = hashlib.blake2b(self.data, digest_size=16).hexdigest()
        return f"{settings.MEDIA_URL}{digest[:2]}/{digest[2:]}.webp"


def prepare_image(data: bytes, *, square: int | None = None, also: Sequence[str] = ()) -> Prepared:
    """Check, strip and shrink an image, or raise a ValidationError. Nothing is written.

    With `square`, the middle is cut out at that size. Preparing a result again changes nothing.
    `also` names further formats to accept.
    """
    if len(data) > MAX_BYTES:
        raise ValidationError(_("An image can be up to %d MB.") % (MAX_BYTES // 2**20))
    try:
        with Image.open(io.BytesIO(data), formats=[*_FORMATS, *also]) as image:
            if (pixels := image.width * image.height * _frame_count(image)) > MAX_PIXELS:
                raise Image.DecompressionBombError
            if _frame_count(image) > MAX_FRAMES:
                raise ValidationError(_("An animation can have up to %d frames.") % MAX_FRAMES)
            with _decoding_large if pixels > _LARGE_PIXELS else nullcontext():
                if _fits(image, square) and _is_bare_webp(data):
                    image.load()
                    return Prepared(data, *image.size)
                return _encode(image, square)
    except Image.DecompressionBombError:
        message = _("An image can have up to %d million pixels, counting every frame.")
        raise ValidationError(message % (MAX_PIXELS // 10**6)) from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError, RuntimeError):
        message = _("This is not a whole JPEG, PNG, GIF, WebP, AVIF or BMP image.")
        raise ValidationError(message) from None


def write_image(prepared: Prepared) -> None:
    path = settings.MEDIA_ROOT / prepared.url.removeprefix(settings.MEDIA_URL)
    if not path.exists():
        write_whole(path, prepared.data)


def write_whole(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # Browsers keep these files, so half of one must never be served.
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as partial:
        partial.write(data)
    Path(partial.name).chmod(0o644)
    Path(partial.name).replace(path)


def stored_image_path(url: str) -> Path | None:
    name = url.removeprefix(settings.MEDIA_URL)
    if name == url or not _NAME.fullmatch(name):
        return None
    path = Path(settings.MEDIA_ROOT, name)
    return path if path.is_file() else None


def urls_in(text: str) -> set[str]:
    """The stored images that a text names, also within a full address."""
    return set(re.findall(re.escape(settings.MEDIA_URL) + _NAME.pattern, text))


def validate_stored_image(url: str) -> None:
    if not stored_image_path(url):
        raise ValidationError(_("Use an image that was uploaded to this site."))


def _frame_count(image: Image.Image) -> int:
    # A phone's JPEG may carry previews and depth maps as further frames.
    return 1 if image.format == "MPO" else getattr(image, "n_frames", 1)


def _fits(image: Image.Image, square: int | None) -> bool:
    return image.size == (square, square) if square else image.width <= POST_BOX[0]


def _is_bare_webp(data: bytes) -> bool:
    """Whether the file holds a picture and nothing else. Pillow reports only chunks it knows."""
    position = 12
    while data[position : position + 4] in _PICTURE_CHUNKS:
        size = int.from_bytes(data[position + 4 : position + 8], "little")
        position += 8 + size + size % 2
    return data[8:12] == b"WEBP" and position == len(data)


def _encode(image: Image.Image, square: int | None) -> Prepared:
    options: dict[str, Any] = {"quality": 85, "method": 2}
    if image.mode in ("RGB", "RGBA", "P"):
        options["icc_profile"] = image.info.get("icc_profile")
    if square or _frame_count(image) == 1:
        frames = [_shrunk(image, square)]
        # Screenshots and diagrams have few colors, and lossy coding would blur their text.
        if image.format in ("PNG", "GIF", "BMP") and frames[0].getcolors(2**13):
            options |= {"lossless": True, "quality": 25}
    else:
        frames, durations = [], []
        for frame in ImageSequence.Iterator(image):
            frames.append(_shrunk(frame.copy(), None))
            durations.append(frame.info.get("duration") or 100)
        options |= {"save_all": True, "append_images": frames[1:], "duration": durations}
        options |= {"loop": image.info.get("loop", 1), "background": (0, 0, 0, 0), "method": 0}
    encoded = io.BytesIO()
    frames[0].save(encoded, "WEBP", **options)
    return Prepared(encoded.getvalue(), *frames[0].size)


def _shrunk(image: Image.Image, square: int | None) -> Image.Image:
    # A JPEG can be decoded at a fraction of its size, in a fraction of the memory.
    image.draft(None, (square or POST_BOX[0],) * 2)
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode == "I;16":
        image = image.point(lambda value: value / 256)
    if image.mode != (mode := "RGBA" if image.has_transparency_data else "RGB"):
        image = image.convert(mode)
    if square:
        return ImageOps.fit(image, (square, square), Image.Resampling.LANCZOS)
    image.thumbnail(POST_BOX, Image.Resampling.LANCZOS)
    return image
