"""Narrower copies of stored images. Each is made when first asked for, and can be made again."""

import io
import threading
from pathlib import Path

from django.conf import settings
from PIL import Image

from blogrec.core import disk
from blogrec.core.images import write_whole

WIDTHS = (360, 720, 1080, 1440)
MAX_PIXELS = 16_000_000
_WAIT_SECONDS = 2
# One at a time bounds the memory, and leaves the other cores to pages.
_resizing = threading.Lock()


def widths_for(width: int, height: int) -> list[int]:
    """Those that are enough narrower to be worth a copy."""
    return [each for each in WIDTHS if each <= 0.85 * width and width * height <= MAX_PIXELS]


def at_width(original: Path, width: int) -> Path | None:
    """The copy, or the original if that serves better. None while no copy can be made."""
    copy = _copy_of(original, width)
    if not copy.exists() and not disk.is_full() and _resizing.acquire(timeout=_WAIT_SECONDS):
        try:
            _make(original, width)
        finally:
            _resizing.release()
    try:
        return copy if copy.stat().st_size else original
    except FileNotFoundError:
        return None


def remove_with_copies(original: Path) -> None:
    for path in (original, *(_copy_of(original, width) for width in WIDTHS)):
        path.unlink(missing_ok=True)


def _copy_of(original: Path, width: int) -> Path:
    return Path(settings.IMAGE_COPIES, original.parent.name, f"{original.stem}-{width}.webp")


@disk.if_there_is_room
def _make(original: Path, width: int) -> None:
    if not (copy := _copy_of(original, width)).exists():
        write_whole(copy, _narrowed(original, width))
    if not original.exists():
        remove_with_copies(original)


def _narrowed(original: Path, width: int) -> bytes:
    """Empty unless the bytes shrink as much as the width, which also bounds the room for copies."""
    encoded = io.BytesIO()
    try:
        with Image.open(original, formats=["WEBP"]) as image:
            if width not in widths_for(*image.size) or getattr(image, "is_animated", False):
                return b""
            share, profile = width / image.width, image.info.get("icc_profile")
            size = width, max(1, round(image.height * share))
            narrow = image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2)
            narrow.save(encoded, "WEBP", quality=82, method=2, icc_profile=profile)
        return encoded.getvalue() if encoded.tell() <= share * original.stat().st_size else b""
    except (OSError, ValueError):
        return b""
