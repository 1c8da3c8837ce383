import contextlib
import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from blogrec.blog import uploads
from blogrec.core import images
from tests.blog.pictures import picture, upload
from tests.factories import make_user


def opened(data, **options):
    return Image.open(io.BytesIO(images.prepare_image(data, **options).data))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_loses_its_location_and_stands_upright(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "my home"}
    original = picture((40, 30), kind, exif=exif, xmp=b"<gps>my home</gps>")
    assert b"my home" in original
    prepared = images.prepare_image(original)
    assert b"my home" not in prepared.data
    assert (prepared.width, prepared.height) == (30, 40)
    assert images.prepare_image(prepared.data) == prepared


def test_bytes_after_the_picture_are_dropped():
    assert b"script" not in images.prepare_image(picture(kind="WEBP") + b"<script>").data


def test_wide_images_shrink_and_avatars_are_square():
    assert opened(picture((4000, 100), "JPEG")).size == (2000, 50)
    assert opened(picture((100, 3000))).size == (100, 3000)
    assert opened(picture((600, 300)), square=256).size == (256, 256)


def test_large_images_take_turns_and_small_ones_pass_them(monkeypatch):
    encode, widths, began, may_end = images._encode, [], threading.Event(), threading.Event()

    def encode_slowly(image, square):
        widths.append(image.width)
        if image.width == 50:
            began.set()
            may_end.wait(60)
        return encode(image, square)

    monkeypatch.setattr(images, "_LARGE_PIXELS", 1000)
    monkeypatch.setattr(images, "_encode", encode_slowly)
    with ThreadPoolExecutor(3) as pool:
        pool.submit(opened, picture((50, 50)))
        began.wait(60)
        large, small = (pool.submit(opened, picture((side, side))) for side in (60, 10))
        small.result(60)
        meanwhile = widths.copy()
        may_end.set()
    assert (meanwhile, large.result().width) == ([50, 10], 60)


def test_transparency_depth_and_animation_survive():
    assert opened(picture(mode="RGBA", color=(1, 2, 3, 128))).getpixel((0, 0)) == (1, 2, 3, 128)
    assert opened(picture(mode="I;16", color=32768)).getpixel((0, 0)) == (128, 128, 128)
    blue = Image.new("RGB", (40, 30), "blue")
    assert opened(picture(kind="GIF", save_all=True, append_images=[blue])).n_frames == 2


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a whole"),
        (lambda: picture((400, 400), "JPEG")[:900], "not a whole"),
        (lambda: picture((8001, 8000), mode="1", color=0), "64 million pixels"),
        (lambda: picture() + bytes(images.MAX_BYTES), "20 MB"),
    ],
)
def test_refusals_name_their_cause(data, cause):
    with pytest.raises(ValidationError, match=cause):
        images.prepare_image(data())


@given(st.sampled_from(["PNG", "GIF", "JPEG", "WEBP"]), st.integers(0, 999), st.binary(max_size=3))
def test_a_damaged_file_is_refused_or_becomes_webp(kind, position, damage):
    data = picture(kind=kind)
    position %= len(data)
    with contextlib.suppress(ValidationError):
        assert opened(data[:position] + damage + data[position + 1 :]).format == "WEBP"


def test_a_file_is_served_until_its_last_owner_leaves(client, transactional_db):
    first, second = make_user("first"), make_user("second")
    (url,) = {uploads.upload_image(user, upload()).url for user in (first, second)}
    first.delete()
    client.force_login(second)
    response = client.get(url)
    assert response["Content-Type"] == "image/webp"
    assert Image.open(io.BytesIO(response.getvalue())).size == (40, 30)
    second.delete()
    assert client.get(url).status_code == 404
    assert client.get("/media/../secret-key").status_code == 404


def test_a_full_account_is_refused(db, monkeypatch):
    monkeypatch.setattr(uploads, "QUOTA_BYTES", 10)
    uploads.upload_image(user := make_user(), upload())
    with pytest.raises(ValidationError, match="already take up"):
        uploads.upload_image(user, upload())
